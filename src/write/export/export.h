// What the writers of other tools' profiles share. They write samples, not a picture: those of every metric
// that the view's range, conditions and filters leave.
#ifndef FLAMEC_WRITE_EXPORT_EXPORT_H
#define FLAMEC_WRITE_EXPORT_EXPORT_H

#include "write/writer.h"

struct export {
    struct writing *writing;
    struct selection *metrics; // the one shown comes first; only their choices are made
    size_t metric_count;
    bool has_roots; // labels become root frames, as in the picture

    uint32_t *renamed; // each name at the view's granularity, or ROOT_NAME until it is needed; may be NULL
    uint32_t *node_ranks, *label_ranks; // for rows.c
    struct id_list stack;               // names, root first
    struct buffer key;
};

// Either way, call export_finish.
bool export_init(struct export *export, struct writing *writing, const char *format, bool has_roots);

// Returns whether all went well, and reports a lack of memory: its own, or the writer's.
bool export_finish(struct export *export, bool lacked_memory);

// Lists the rows that a metric's choice takes: by their stacks or, given each label set's lane, in a chart's
// order. Returns false when memory has run out.
bool export_list_rows(struct export *export, const struct choice *choice, const uint32_t *lanes,
                      struct id_list *rows);

// Fills `stack`. The profile may gain names.
void export_find_stack(struct export *export, const struct sample *sample);

// The function that a frame is in, as a key that is valid until the next call. Frames that differ only in
// their line or module have the same.
struct span export_function_key(struct export *export, uint32_t name);

// Never empty.
const char *export_metric_name(const struct metric *metric);

// The nanoseconds that a weight of 1 stands for; 0 if it is no time, or finer than that.
uint64_t export_nanoseconds(const struct metric *metric);

#endif
