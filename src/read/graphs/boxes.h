// Rebuilds a tree from the boxes of a drawn flame graph, which come in any order and name no parent.
#ifndef FLAMEC_READ_GRAPHS_BOXES_H
#define FLAMEC_READ_GRAPHS_BOXES_H

#include "read/reader.h"

struct drawn_box {
    uint64_t left, right, y; // in any unit
    uint64_t weight;         // with all that stands on it
    uint32_t name;
    bool may_be_root; // it is called "all"
};

// Starts zeroed.
struct drawn_boxes {
    struct drawn_box *boxes;
    size_t count, capacity;
};

// Adds each box's own weight to the series. The graph may grow up or down. A box that is too thin to show
// which box it stands on is left to count as a caller's weight. Returns how many stand on no box at all.
size_t drawn_boxes_to_samples(const struct drawn_boxes *drawn, struct builder *builder, uint32_t series);

// Says on the graph what a drawing cannot tell.
void note_drawn_input(struct reading *reading, bool is_differential);

#endif
