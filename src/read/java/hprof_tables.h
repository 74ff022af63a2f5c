// The tables of hprof's text, whose rows give the weights of its traces. A file may hold several dumps. Their
// tables start from zero and are added up, but each SITES table describes the whole heap, so only the last of
// a run counts.
#ifndef FLAMEC_READ_JAVA_HPROF_TABLES_H
#define FLAMEC_READ_JAVA_HPROF_TABLES_H

#include "base/id_map.h"
#include "read/java/java_frames.h"

enum hprof_table { NO_TABLE, CPU_SAMPLES, CPU_TIME, SITES, MONITOR_TIME, TABLE_KINDS };

// How much the tables of one kind say there is, and how much of that their rows list.
struct coverage {
    bool is_present;
    uint64_t total, listed;
    uint32_t series, second_series;
};

// Starts zeroed, but for the reading.
struct hprof_tables {
    struct reading *reading;
    struct java_frames frames;
    struct id_map traces; // from their id to pack_trace

    enum hprof_table open;
    uint64_t open_total;
    struct coverage kinds[TABLE_KINDS];
    struct site *sites;
    size_t site_count, site_capacity;

    // The table that gives a run its main metric, to tell when joined runs measure different things.
    enum hprof_table main_of_run, main_of_first_run;
    bool runs_differ;
};

static inline uint64_t pack_trace(uint32_t node, uint32_t labels) {
    return (uint64_t)labels << 32 | node;
}

static inline bool take_integer(struct span *text, uint64_t *value) {
    span_take(text, is_space);
    return integer_parse(span_take(text, is_digit), value);
}

// Returns whether the line starts a table.
bool hprof_start_table(struct hprof_tables *tables, struct span line);

// Takes a line of the open table.
void hprof_read_row(struct hprof_tables *tables, struct span line);

// For the start of another JVM's output.
void hprof_end_run(struct hprof_tables *tables);

// Fails if there was no table.
bool hprof_finish_tables(struct hprof_tables *tables);

void hprof_tables_destroy(struct hprof_tables *tables);

#endif
