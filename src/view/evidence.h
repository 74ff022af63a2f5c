// What a differential knows of its own noise: how many samples lie behind each weight, and what each of
// several runs had by itself.
#ifndef FLAMEC_VIEW_EVIDENCE_H
#define FLAMEC_VIEW_EVIDENCE_H

#include "view/choice.h"

struct run_row {
    uint32_t node;
    uint64_t weight; // as it was read
};

struct run {
    enum side side;
    struct run_row *rows;
    size_t row_count, row_capacity;
    uint64_t unfiltered; // its weight before filters
    double scale;        // makes a row's weight comparable with the side's mean, as that is shown
};

// Zeroed, nothing is known.
struct evidence {
    uint64_t *counts[SIDES]; // by node, in all runs together; NULL unless both sides have true counts
    struct run *runs;        // the after side's first; NULL unless some side has several
    size_t run_count;
};

struct selection;

// How many runs a side of the selection is the mean of.
size_t side_run_count(const struct selection *selection, enum side side);

// Fills the evidence of a differential whose rows have been placed. `leaves` is as in struct placing. Returns
// false when memory has run out.
bool gather_evidence(struct selection *selection, uint32_t *const leaves[SIDES]);
void evidence_destroy(struct evidence *evidence);

#endif
