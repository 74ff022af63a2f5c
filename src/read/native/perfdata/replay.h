// Goes through the kernel's records in order of time, and turns the samples among them into the profile's.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_REPLAY_H
#define FLAMEC_READ_NATIVE_PERFDATA_REPLAY_H

#include "read/native/perf/perf_tasks.h"
#include "read/native/perfdata/batch.h"

// What could not be used, or not wholly.
struct shortfalls {
    uint64_t damaged_records, records_of_no_event, unknown_records;
    uint64_t lost;         // records for which the kernel had no room
    uint64_t late_records; // a mapping or name that came after samples which needed it
    uint64_t stacks_cut_short, stacks_not_unwound;
    bool has_deferred_stacks, has_foreign_stacks; // nothing can be made of either
};

struct replay {
    struct reading *reading;
    struct header *header;
    struct tasks tasks;
    struct modules modules;
    struct locations locations;
    struct batch batch;
    struct perf_tasks labels;
    struct id_map counters; // from a counter's id to its last value
    uint64_t sample_count, latest_time;
    struct shortfalls shortfalls;
};

// Borrows its arguments. Returns NULL when memory has run out.
struct replay *replay_new(struct reading *reading, struct header *header, struct symbols *symbols);
void replay_free(struct replay *replay);

void replay_record(struct replay *replay, const struct record *record, uint64_t time);

// Whether memory has run out.
bool replay_failed(const struct replay *replay);

// Hands over what is left. This may fail the reading.
void replay_finish(struct replay *replay);

#endif
