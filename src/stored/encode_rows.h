// Encodes the rows of one metric.
#ifndef FLAMEC_STORED_ENCODE_ROWS_H
#define FLAMEC_STORED_ENCODE_ROWS_H

#include "stored/format.h"
#include "stored/head.h"
#include "view/selection.h"

// Starts zeroed.
struct encoded_rows {
    struct row_layout layout;
    struct buffer sections[ROW_SECTION_COUNT];
};

// The samples that a selection takes, and the numbers that they go by in the file.
struct stored_samples {
    const struct selection *selection;
    const uint32_t *nodes;        // from selection_place_facts
    const uint32_t *leaf_numbers; // by the selection's node
    const uint32_t *set_numbers;  // by the profile's set of labels
    size_t most_rows;
};

// Whether a series has more to tell than one weight for each stack.
bool series_needs_rows(const struct series *series);

// Encodes the samples with their labels, times and counts. Returns NULL, or why it failed.
const char *encode_samples(struct encoded_rows *rows, const struct stored_samples *samples);

// Encodes only the order and the weights of a chart. If it has several lanes, set N stands for the Nth of
// them. Returns how many sets that takes.
size_t encode_chart(struct encoded_rows *rows, const struct selection *selection,
                    const uint32_t *leaf_numbers);

#endif
