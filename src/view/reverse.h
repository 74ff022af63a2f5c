// Turns a selection over, so that the leaves of its stacks are the roots.
//
// A deep tree with weight at every level has quadratically many frames once reversed. So this builds row by
// row, and only what will be shown.
#ifndef FLAMEC_VIEW_REVERSE_H
#define FLAMEC_VIEW_REVERSE_H

#include "view/selection.h"

// Zeroed, it is all.
struct shown_part {
    double least_weight; // a frame with less has no children, and all their weight as its own
    size_t most_rows;
    size_t most_frames; // no row is begun past this many
};

// Returns NULL, or why it failed.
const char *selection_reverse(struct selection *selection, struct shown_part part);

#endif
