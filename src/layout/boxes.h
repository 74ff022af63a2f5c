// Places the frames that are wide enough to draw. Positions are in weight; writers turn them into pixels
// or columns.
#ifndef FLAMEC_LAYOUT_BOXES_H
#define FLAMEC_LAYOUT_BOXES_H

#include "layout/outline.h"

struct box {
    uint32_t frame, depth;
    uint64_t start;
};

struct boxes {
    struct box *items; // depth first
    size_t count, capacity;
    size_t rows;
};

// The root always gets a box. Returns NULL, or why it failed. Either way, free `items`.
const char *boxes_place(struct boxes *boxes, const struct outline *outline, double least_width);

#endif
