// The frames of a selection in drawing order, with their totals. Frames without weight are left out.
//
// Most frames are only children that follow their parent among the nodes, and have its totals. So links and
// totals are kept for *strands*: runs of nodes in which all but the last have just the next as their child,
// and no weight of their own.
#ifndef FLAMEC_LAYOUT_OUTLINE_H
#define FLAMEC_LAYOUT_OUTLINE_H

#include "view/selection.h"

enum order {
    ORDER_ANY,   // that of the nodes
    ORDER_WIDTH, // widest first, ties by name
    ORDER_NAME,
    ORDER_TIME // a chart: a frame continues only while each next sample has it too
};

// The root is strand 0 by itself.
struct strand {
    uint32_t first_frame;
    uint32_t place, first_child_place; // in `families`
    uint32_t child_count;
    uint32_t frame_count;    // its own and all its descendants'
    uint32_t stack_plus_one; // the one that ends in its last frame; 0 if none with weight does
};

// A frame is an index into `nodes`. Frame 0 is the root, and a parent comes before its children.
struct outline {
    const struct names *names;
    const struct node *nodes;
    size_t node_count;
    size_t frame_count; // the nodes that have weight
    struct stacks stacks;
    enum order order;
    unsigned column_count;

    struct ranked_set first_frames; // of the strands, and then `node_count`
    struct strand *strands;         // likewise with one more
    uint64_t *totals[SIDES];        // by strand
    uint32_t *families; // the children of each strand in turn. ROOT ends each family, and begins the array

    uint64_t *gaps;        // in a chart, the weight between a frame and what comes before it in its parent
    struct tree own_nodes; // holds `nodes` when they are not the selection's. Then `stacks` is its own too
};

// Borrows from the selection. Returns NULL, or why it failed. Either way, call outline_destroy.
const char *outline_init(struct outline *outline, const struct selection *selection, enum order order,
                         unsigned jobs);
void outline_destroy(struct outline *outline);

// The rest of outline_init, for an outline that has been given its names, order, columns and `own_nodes`. Its
// stacks are the sum of `parts`, as for stacks_sum. Returns false when memory has run out.
bool outline_link_own_nodes(struct outline *outline, const struct stacks *parts, const uint32_t *places);

static inline uint32_t strand_count(const struct outline *outline) {
    return (uint32_t)outline->first_frames.count - 1;
}

static inline uint32_t strand_of(const struct outline *outline, uint32_t frame) {
    return ranked_set_place(&outline->first_frames, frame);
}

static inline bool starts_strand(const struct outline *outline, uint32_t frame) {
    return ranked_set_has(&outline->first_frames, frame);
}

static inline uint32_t frame_name(const struct outline *outline, uint32_t frame) {
    return outline->nodes[frame].name;
}

static inline uint64_t frame_total(const struct outline *outline, uint32_t frame, unsigned column) {
    return outline->totals[column][strand_of(outline, frame)];
}

static inline uint64_t frame_width(const struct outline *outline, uint32_t frame) {
    return frame_total(outline, frame, AFTER);
}

static inline uint64_t frame_self(const struct outline *outline, uint32_t frame, unsigned column) {
    if (!starts_strand(outline, frame + 1))
        return 0;
    uint32_t stack_plus_one = outline->strands[strand_of(outline, frame)].stack_plus_one;
    return stack_plus_one ? outline->stacks.weights[column][stack_plus_one - 1] : 0;
}

enum { FAMILY_LOOK_AHEAD = 4 }; // `families` has that many more entries than it needs

static inline void prefetch_family(const struct outline *outline, uint32_t place) {
    __builtin_prefetch(&outline->strands[outline->families[place + 1]]);
    __builtin_prefetch(&outline->strands[outline->families[place + FAMILY_LOOK_AHEAD]]);
}

// The strand's largest total in any column.
static inline uint64_t strand_size(const struct outline *outline, uint32_t strand) {
    uint64_t after = outline->totals[AFTER][strand],
             before = outline->totals[outline->column_count - 1][strand];
    return after > before ? after : before;
}

static inline uint64_t frame_size(const struct outline *outline, uint32_t frame) {
    return strand_size(outline, strand_of(outline, frame));
}

// The first frame of the strand at a place in `families`. Walks come to its neighbours next, so those are
// asked for.
static inline uint32_t frame_at(const struct outline *outline, uint32_t place) {
    prefetch_family(outline, place);
    return outline->strands[outline->families[place]].first_frame;
}

// Both take a frame that has weight, and return ROOT if there is none.
static inline uint32_t frame_first_child(const struct outline *outline, uint32_t frame) {
    if (!starts_strand(outline, frame + 1))
        return frame + 1;
    return frame_at(outline, outline->strands[strand_of(outline, frame)].first_child_place);
}

static inline uint32_t frame_next_sibling(const struct outline *outline, uint32_t frame) {
    if (frame == ROOT || !starts_strand(outline, frame))
        return ROOT;
    return frame_at(outline, outline->strands[strand_of(outline, frame)].place + 1);
}

// Whether one child has all of a frame's weight, in every column. Never so for the root.
static inline bool frame_passes_all_on(const struct outline *outline, uint32_t frame) {
    uint32_t child = frame_first_child(outline, frame);
    for (unsigned column = 0; column < outline->column_count; column++)
        if (frame_total(outline, child, column) != frame_total(outline, frame, column))
            return false;
    return frame != ROOT && child != ROOT;
}

#define FOR_EACH_CHILD(child, outline, frame)                                                                \
    for (uint32_t child = frame_first_child(outline, frame); (child) != ROOT;                                \
         (child) = frame_next_sibling(outline, child))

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
    if (!walk->leaving) {
        uint32_t child = frame_first_child(outline, walk->frame);
        *walk = child != ROOT ? (struct walk){child, walk->depth + 1, false}
                              : (struct walk){walk->frame, walk->depth, true};
        return true;
    }
    if (walk->frame == ROOT)
        return false;
    uint32_t sibling = frame_next_sibling(outline, walk->frame);
    *walk = sibling != ROOT ? (struct walk){sibling, walk->depth, false}
                            : (struct walk){outline->nodes[walk->frame].parent, walk->depth - 1, true};
    return true;
}

#endif
