// What an input holds, for `-f info` and for the message that says why there is nothing to draw.
#ifndef FLAMEC_READ_JFR_CONTENTS_H
#define FLAMEC_READ_JFR_CONTENTS_H

#include "read/java/jfr/plan.h"
#include "read/reader.h"

// Starts zeroed.
struct jfr_contents {
    uint64_t chunk_count;
    struct dictionary versions;
    uint64_t metric_counts[JFR_METRIC_COUNT]; // of their events
    struct dictionary types;                  // those that have events with stacks
    uint64_t *type_counts;
    size_t type_capacity;
    bool asked_type_lacks_stacks;
};

void jfr_contents_destroy(struct jfr_contents *contents);

// `asked` is the metric that is wanted, or NULL. Returns false when memory has run out.
bool jfr_contents_add(struct jfr_contents *contents, const struct jfr_chunk *chunk,
                      const struct jfr_plan *plan, const char *asked);

void jfr_contents_describe(const struct jfr_contents *contents, struct reading *reading);

// Fails the reading because the input has no events for that metric.
bool jfr_fail_absent(const struct jfr_contents *contents, struct reading *reading, const char *asked);

#endif
