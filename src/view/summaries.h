// Sums of a choice's samples that take no tree: by a label's values, and over time.
#ifndef FLAMEC_VIEW_SUMMARIES_H
#define FLAMEC_VIEW_SUMMARIES_H

#include "view/choice.h"

// Starts zeroed.
struct label_weights {
    flamec_label_weight *items; // heaviest first, with ties by value
    size_t count, capacity;
    struct dictionary values; // holds their text
};

void label_weights_destroy(struct label_weights *weights);

// Sums the after side by the values of one key. Samples without it count for nothing. Returns false when
// memory has run out.
bool sum_by_label(struct label_weights *weights, const struct choice *choice, const struct profile *profile,
                  struct span key);

// Sums the after side in `count` equal parts of a span of time, whatever the choice's own range.
void sum_over_time(uint64_t *sums, size_t count, const struct choice *whole, struct window span);

#endif
