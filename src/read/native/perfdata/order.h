// Puts records in order of time. perf empties one CPU's buffer after another, so a sample may come before the
// mapping that it needs.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_ORDER_H
#define FLAMEC_READ_NATIVE_PERFDATA_ORDER_H

#include "read/native/perfdata/events.h"
#include "read/native/perfdata/stream.h"

// Records that follow each other in a block and in time.
struct run {
    uint64_t time;   // of the next
    uint64_t serial; // decides among equal times
    const char *next, *end;
    struct block *block;
};

struct order_input {
    struct stream stream;
    uint64_t latest; // the time of its last record
    bool has_ended;
};

// Set `events`, and leave the rest zeroed.
struct order {
    const struct events *events;
    struct block_pool pool;
    struct order_input *inputs;
    size_t input_count, input_capacity;
    struct order_input *current; // the one that was read last

    struct run *runs; // a heap, with the earliest on top
    size_t run_count, run_capacity;
    uint64_t run_serial;
    struct block *lent; // of a run that has ended, until its last record has been used

    uint64_t latest, latest_of_last_round;
    uint64_t safe_time; // no record up to this is still to come
    bool has_rounds, has_read_all;
    struct record own; // one of perf's own, which is due before more is read; type 0 if none
    bool failed;       // memory ran out
};

// Borrows the source. Add all before the first record is asked for.
void order_add_input(struct order *order, struct source *source, uint64_t bytes);

// Gives the next record, valid until the next call, or returns false. perf's own records have no time, and
// come as soon as they are read; the time of any other is set.
bool order_next(struct order *order, struct record *record, uint64_t *time);

void order_destroy(struct order *order);

#endif
