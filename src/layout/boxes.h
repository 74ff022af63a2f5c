// Places the frames that are wide enough to draw. Positions are in weight; writers turn them into pixels
// or columns.
#ifndef FLAMEC_LAYOUT_BOXES_H
#define FLAMEC_LAYOUT_BOXES_H

#include "layout/outline.h"
#include "view/reverse.h"

// Renderers give up on a picture much taller or fuller than this, and a browser takes seconds to open it.
enum { DEFAULT_MOST_ROWS = 2000, DEFAULT_MOST_BOXES = 1000000 };
#define MORE_ROWS_CAPTION "The deepest stacks go on past the last row. --fold-recursion may shorten them."

struct box {
    uint32_t frame, depth;
    uint64_t start;
};

struct boxes {
    struct box *items; // depth first
    size_t count, capacity;
    size_t rows;
    bool has_more_rows; // beyond the most that were asked for
};

// Depths and starts count from `top`, which always gets a box. Returns false when memory has run out. Either
// way, free `items`.
bool boxes_place_under(struct boxes *boxes, const struct outline *outline, uint32_t top,
                       struct shown_part part);

static inline bool boxes_place(struct boxes *boxes, const struct outline *outline, struct shown_part part) {
    return boxes_place_under(boxes, outline, ROOT, part);
}

#endif
