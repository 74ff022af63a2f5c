// The frames of a selection in drawing order, with their totals. Frames without weight are left out.
#ifndef FLAMEC_LAYOUT_OUTLINE_H
#define FLAMEC_LAYOUT_OUTLINE_H

#include "view/selection.h"

enum order {
    ORDER_ANY,
    ORDER_WIDTH, // widest first, ties by name
    ORDER_NAME,
    ORDER_TIME // a chart: a frame continues only while each next sample has it too
};

struct links {
    uint32_t first_child, next_sibling; // ROOT for none
    uint32_t child_count;
    uint32_t descendants : 31;
    uint32_t has_self : 1; // some stack ends in the frame
};

// A frame is an index into these arrays. Frame 0 is the root, and a parent comes before its children.
struct outline {
    const struct names *names;
    const struct node *nodes;
    size_t node_count;
    size_t frame_count; // the nodes that have weight
    enum order order;
    struct links *links;
    unsigned column_count;
    uint64_t *totals[SIDES];
    uint64_t *gaps;        // in a chart, the weight between a frame and what comes before it in its parent
    struct tree own_nodes; // holds `nodes` when they are not the selection's
};

// Takes over the selection's `self`. Returns NULL, or why it failed. Either way, call outline_destroy.
const char *outline_init(struct outline *outline, struct selection *selection, enum order order,
                         unsigned jobs);
void outline_destroy(struct outline *outline);

static inline uint32_t frame_name(const struct outline *outline, uint32_t frame) {
    return outline->nodes[frame].name;
}

static inline uint64_t frame_width(const struct outline *outline, uint32_t frame) {
    return outline->totals[AFTER][frame];
}

#define FOR_EACH_CHILD(child, outline, frame)                                                                \
    for (uint32_t child = (outline)->links[frame].first_child; (child) != ROOT;                              \
         (child) = (outline)->links[child].next_sibling)

static inline uint64_t frame_self(const struct outline *outline, uint32_t frame, unsigned column) {
    uint64_t self = outline->totals[column][frame];
    FOR_EACH_CHILD (child, outline, frame)
        self -= outline->totals[column][child];
    return self;
}

// The frame's largest total in any column.
static inline uint64_t frame_size(const struct outline *outline, uint32_t frame) {
    uint64_t size = 0;
    for (unsigned column = 0; column < outline->column_count; column++)
        size = outline->totals[column][frame] > size ? outline->totals[column][frame] : size;
    return size;
}

// A frame's only callees tend to follow it in memory, so this asks for a few lines from there on.
static inline void prefetch_frame(const struct outline *outline, uint32_t frame) {
    enum { LINES = 3 };
    for (size_t line = 0; line < LINES && frame + line * NODES_A_LINE < outline->node_count; line++) {
        __builtin_prefetch(&outline->nodes[frame + line * NODES_A_LINE]);
        __builtin_prefetch(&outline->links[frame + line * NODES_A_LINE]);
    }
}

// A depth-first walk that stops at each frame twice, entering and leaving. Zeroed, it is entering the root:
//
//     struct walk walk = {0};
//     do { ... } while (walk_next(&walk, outline));
//
// To pass over a frame's children, set `leaving` while entering it.
struct walk {
    uint32_t frame, depth;
    bool leaving;
};

static inline bool walk_next(struct walk *walk, const struct outline *outline) {
    struct links links = outline->links[walk->frame];
    if (!walk->leaving && links.next_sibling != ROOT)
        prefetch_frame(outline, links.next_sibling);
    if (!walk->leaving && links.first_child != ROOT)
        *walk = (struct walk){links.first_child, walk->depth + 1, false};
    else if (!walk->leaving)
        walk->leaving = true;
    else if (walk->frame == ROOT)
        return false;
    else if (links.next_sibling != ROOT)
        *walk = (struct walk){links.next_sibling, walk->depth, false};
    else
        *walk = (struct walk){outline->nodes[walk->frame].parent, walk->depth - 1, true};
    return true;
}

#endif
