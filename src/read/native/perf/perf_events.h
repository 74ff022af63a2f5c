// The events in `perf script` output, and the choice of the one to draw.
#ifndef FLAMEC_READ_NATIVE_PERF_EVENTS_H
#define FLAMEC_READ_NATIVE_PERF_EVENTS_H

#include "read/reader.h"

struct perf_event {
    struct span name;
    uint64_t first; // the place of its first sample in the input
    uint64_t samples;
    bool has_period;
};

// Starts zeroed.
struct perf_events {
    struct dictionary names; // in step with `items`
    struct perf_event *items;
    size_t capacity;
};

void perf_events_destroy(struct perf_events *events);

// Appends the name that an event goes by: on a hybrid CPU, cpu_core/cycles/ and cpu_atom/cycles/ are one.
void perf_add_event_name(struct buffer *out, struct span printed);

// Adds to an event's tally. Returns false when memory has run out.
bool perf_events_add(struct perf_events *events, struct perf_event event);

// Keeps the stacks of the event asked for, or else of the first that measures CPU, or else of the first.
// Sets the unit to match.
bool perf_events_choose(struct perf_events *events, struct reading *reading);

#endif
