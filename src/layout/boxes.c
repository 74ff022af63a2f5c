#include "layout/boxes.h"

bool boxes_place_under(struct boxes *boxes, const struct outline *outline, uint32_t top,
                       struct shown_part part) {
    *boxes = (struct boxes){0};
    uint64_t *next_start = NULL; // by depth
    size_t capacity = 0;
    bool placed = true;
    struct walk walk = {.frame = top};
    do {
        if (walk.leaving)
            continue;
        placed = ARRAY_RESERVE(next_start, capacity, (size_t)walk.depth + 2) &&
                 ARRAY_RESERVE(boxes->items, boxes->capacity, boxes->count + 1);
        if (!placed)
            break;
        uint64_t width = frame_width(outline, walk.frame), start = 0;
        if (walk.frame != top)
            start = next_start[walk.depth] + (outline->gaps ? outline->gaps[walk.frame] : 0);
        next_start[walk.depth] = start + width;
        next_start[walk.depth + 1] = start;
        walk.leaving = walk.frame != top && (width == 0 || (double)width < part.least_weight);
        bool is_too_deep = part.most_rows && walk.depth == part.most_rows;
        boxes->has_more_rows |= !walk.leaving && is_too_deep;
        walk.leaving |= is_too_deep;
        if (walk.leaving && outline->order == ORDER_WIDTH) // the siblings to come are no wider
            walk = (struct walk){outline->nodes[walk.frame].parent, walk.depth - 1, true};
        if (walk.leaving)
            continue;
        boxes->items[boxes->count++] = (struct box){walk.frame, walk.depth, start};
        boxes->rows = walk.depth >= boxes->rows ? (size_t)walk.depth + 1 : boxes->rows;
    } while (!(walk.leaving && walk.frame == top) && walk_next(&walk, outline));
    free(next_start);
    return placed;
}
