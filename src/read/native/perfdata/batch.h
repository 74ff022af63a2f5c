// Samples that wait for their names. Naming many locations at once lets the modules be read side by side, and
// gives a JIT that is being recorded through a pipe time to write its map.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_BATCH_H
#define FLAMEC_READ_NATIVE_PERFDATA_BATCH_H

#include "base/parallel.h"
#include "read/native/perf/off_cpu.h"
#include "read/native/perfdata/naming.h"
#include "read/native/perfdata/sample.h"

// A sample, a switch between threads, or both.
struct entry {
    uint64_t time, weight;
    uint32_t series; // NO_ITEM if it is only a switch
    uint32_t labels;
    uint32_t frame_count;
    uint32_t leaving_tid, coming_tid; // UNKNOWN_TASK if none does
    uint8_t switch_source;            // of the leaving
    bool is_not_blocked;
    bool has_time, is_off_cpu;
};

struct load {
    struct entry *entries;
    size_t count, capacity;
    struct id_list frames; // the locations of each entry in turn
};

// Set `naming` and `may_use_threads`, and leave the rest zeroed. While one load fills, a thread adds the one
// before to the profile.
struct batch {
    struct naming naming;
    struct load filling, leaving;
    pthread_t thread;
    bool may_use_threads, has_thread;
    uint64_t place; // of the next entry to leave
    struct off_cpu off_cpu;
    bool failed; // memory ran out
};

// The entry's frames are those that were pushed last on `filling.frames`.
void batch_add(struct batch *batch, const struct entry *entry);

// Waits for that thread. Call this before any change to the reading or its builder.
void batch_wait(struct batch *batch);

// Adds all entries to the profile.
void batch_finish(struct batch *batch);

// Leaves `off_cpu` to off_cpu_finish.
void batch_destroy(struct batch *batch);

#endif
