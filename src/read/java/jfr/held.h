// Samples of one series that are held back, because later events decide what they weigh.
#ifndef FLAMEC_READ_JFR_HELD_H
#define FLAMEC_READ_JFR_HELD_H

#include "base/id_map.h"
#include "profile/builder.h"

// Starts zeroed. When memory runs out, the builder gets the fault.
struct jfr_held {
    uint32_t series;
    struct sample *samples;
    size_t count, capacity;
    struct id_map places; // for those that are held by a key
};

void jfr_hold(struct jfr_held *held, struct builder *builder, uint32_t series, struct sample sample);

// The same for a key that is not held yet.
void jfr_hold_by_key(struct jfr_held *held, struct builder *builder, uint32_t series, uint64_t key,
                     struct sample sample);

// Returns the sample that is held by that key, or NULL.
static inline struct sample *jfr_held_find(const struct jfr_held *held, uint64_t key) {
    const struct id_map_entry *known = id_map_find(&held->places, key);
    return known ? &held->samples[known->value] : NULL;
}

// Adds the samples that still have a count, and leaves `held` zeroed.
void jfr_release(struct jfr_held *held, struct builder *builder);

// For qsort: by time, and then by place in the input. The items start with a sample.
static inline int jfr_compare_times(const void *left, const void *right) {
    const struct sample *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

// Adds the flags and the lost samples of `caveats` to what is stated of a series.
void jfr_restate(struct builder *builder, uint32_t series, struct metric caveats);

// Gives the series a note with a number in it.
void jfr_note_amount(struct builder *builder, uint32_t series, const char *before, uint64_t amount,
                     const char *after);

#endif
