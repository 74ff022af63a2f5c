// The events of a recording. Each lays its samples out in its own way, and an id in a record says whose it
// is.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_EVENTS_H
#define FLAMEC_READ_NATIVE_PERFDATA_EVENTS_H

#include "base/buffer.h"
#include "base/id_map.h"
#include "read/native/perfdata/record.h"
#include "symbols/unwind.h"

// perf opens one for each tracepoint at most, and a kernel has a few thousand.
enum { MOST_EVENTS = 1 << 14 };

struct event {
    struct perf_event_attr attributes;
    struct buffer name; // empty unless the recording states it
    size_t time_word;   // where a sample has its time, and where other records do, counted from their end
    size_t time_word_from_end;

    // What has been found of it, once it has had a sample.
    enum { EVENT_UNSEEN, EVENT_PLAIN, EVENT_OFF_CPU, EVENT_SWITCH_COUNTER, EVENT_SWITCH_TRACEPOINT } use;
    uint32_t series;
    bool has_period, is_wanted, wants_inlines;
    enum architecture architecture;

    // The kernel tells of lost records as it goes, and perf 6.1 and later sums the samples among them up
    // again.
    uint64_t lost_records, lost_samples;
    bool was_throttled;
};

// Starts zeroed.
struct events {
    struct event *items;
    size_t count, capacity;
    struct id_map by_id;
    size_t id_word, id_word_from_end; // the same for all events; NOT_FOUND if records have no id
    bool failed;                      // memory ran out, or there are too many
};

void events_destroy(struct events *events);

// `ids` are words.
void events_add(struct events *events, struct span attributes, struct span ids);

// Both return NULL if the recording has no such event.
struct event *events_with_id(const struct events *events, uint64_t id);
struct event *events_owner(const struct events *events, const struct record *record);

// The time of one of the kernel's records; 0 if it has none, as what perf makes up at the start has not.
uint64_t event_time_of(const struct event *event, const struct record *record);

// The thread that a record other than a sample is about. Returns false if the event does not record that.
bool event_task_of(const struct event *event, const struct record *record, uint32_t *pid, uint32_t *tid);

// The name as `perf script` prints it. If the recorder died before it wrote the names, one is made up.
struct span event_name(struct event *event);

#endif
