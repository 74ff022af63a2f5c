#include "stored/pool.h"

// A frame's rank rises with its size, in steps of an eighth, and among equals falls with its depth. So a
// child never outranks its parent, and the frames from some rank up form a tree.
enum { STEP_BITS = 3, DEPTHS = 256, RANKS = (64 << STEP_BITS) * DEPTHS };

static uint32_t rank_of(const struct outline *outline, uint32_t frame, uint32_t depth) {
    uint64_t size = frame_size(outline, frame);
    int zeros = __builtin_clzll(size | 1);
    uint32_t step = (uint32_t)(63 - zeros) << STEP_BITS | (uint32_t)(size << zeros << 1 >> (64 - STEP_BITS));
    return step * DEPTHS + (depth < DEPTHS ? DEPTHS - 1 - depth : 0);
}

// changes[r] is how many more frames, pools included, there are with r as the least rank than with r + 1.
static void count_children(const struct outline *outline, struct walk walk, int64_t *changes) {
    uint32_t own = walk.frame == ROOT ? RANKS - 1 : rank_of(outline, walk.frame, walk.depth),
             no_pool_yet = own;
    FOR_EACH_CHILD (child, outline, walk.frame) {
        uint32_t rank = rank_of(outline, child, walk.depth + 1);
        changes[rank]++;
        if (rank < no_pool_yet) { // with a least rank between these two, the child starts a pool
            changes[no_pool_yet]++;
            changes[rank]--;
        }
        no_pool_yet = rank < no_pool_yet ? rank : no_pool_yet;
    }
}

static bool find_least_rank(const struct outline *outline, size_t most_frames, uint32_t *least) {
    int64_t *changes = array_new(RANKS, sizeof *changes);
    if (!changes)
        return false;
    struct walk walk = {0};
    do
        if (!walk.leaving)
            count_children(outline, walk, changes);
    while (walk_next(&walk, outline));
    int64_t frames = 1;
    for (*least = RANKS; *least > 0 && (frames += changes[*least - 1]) <= (int64_t)most_frames;)
        --*least;
    free(changes);
    return true;
}

struct pooling {
    struct outline *pooled;
    const struct outline *outline;
    uint32_t *origins; // for each new frame, the old one; DROPPED for a pool
    uint32_t *places;  // for each old frame, the new one
    uint32_t pool_name, least_rank;
};

static uint32_t add_frame(struct pooling *pooling, uint32_t parent, uint32_t name, uint32_t origin) {
    uint32_t frame = tree_append(&pooling->pooled->own_nodes, parent, name);
    pooling->origins[frame] = origin;
    return frame;
}

static void copy_children(struct pooling *pooling, uint32_t parent, uint32_t depth) {
    const struct outline *outline = pooling->outline;
    uint32_t pool = ROOT;
    FOR_EACH_CHILD (child, outline, pooling->origins[parent]) {
        bool kept = rank_of(outline, child, depth + 1) >= pooling->least_rank;
        if (!kept && pool == ROOT)
            pool = add_frame(pooling, parent, pooling->pool_name, DROPPED);
        pooling->places[child] = kept ? add_frame(pooling, parent, frame_name(outline, child), child) : pool;
    }
}

// Depth first, so that only children stay next to their parents in memory.
static void copy_frames(struct pooling *pooling) {
    struct tree *tree = &pooling->pooled->own_nodes;
    struct id_list pending = {0}; // in pairs: a depth, and a new frame
    for (uint32_t frame = ROOT, depth = 0;;) {
        uint32_t child = (uint32_t)tree->node_count;
        copy_children(pooling, frame, depth);
        for (; child < tree->node_count; child++)
            if (pooling->origins[child] != DROPPED) {
                id_list_push(&pending, depth + 1);
                id_list_push(&pending, child);
            }
        if (pending.count == 0 || pending.failed || tree->fault)
            break;
        frame = pending.ids[--pending.count];
        depth = pending.ids[--pending.count];
    }
    tree->fault = pending.failed ? OUT_OF_MEMORY : tree->fault;
    free(pending.ids);
}

// What lay below a frame that was pooled is in the same pool.
static void place_the_rest(const struct outline *outline, uint32_t *places) {
    for (size_t frame = ROOT + 1; frame < outline->node_count; frame++)
        if (places[frame] == ROOT)
            places[frame] = places[outline->nodes[frame].parent];
}

uint32_t *outline_pool(struct outline *pooled, const struct outline *outline, uint32_t pool_name,
                       size_t most_frames) {
    *pooled = (struct outline){.names = outline->names, .column_count = outline->column_count};
    struct pooling pooling = {.pooled = pooled,
                              .outline = outline,
                              .origins = array_new(most_frames, sizeof *pooling.origins),
                              .places = array_new(outline->node_count, sizeof *pooling.places),
                              .pool_name = pool_name};
    bool ready = pooling.origins && pooling.places && tree_init(&pooled->own_nodes) &&
                 find_least_rank(outline, most_frames, &pooling.least_rank);
    if (ready) {
        copy_frames(&pooling);
        place_the_rest(outline, pooling.places);
    }
    free(pooling.origins);
    if (ready && !pooled->own_nodes.fault && outline_link_own_nodes(pooled, &outline->stacks, pooling.places))
        return pooling.places;
    free(pooling.places);
    return NULL;
}
