#include "stored/pool.h"

// A frame's rank rises with its size, in steps of an eighth, and among equals falls with its depth. So a
// child never outranks its parent, and the frames from some rank up form a tree.
enum { STEP_BITS = 3, DEPTHS = 256, RANKS = (64 << STEP_BITS) * DEPTHS };

static uint32_t size_step(const struct outline *outline, uint32_t strand) {
    uint64_t size = strand_size(outline, strand);
    int zeros = __builtin_clzll(size | 1);
    return (uint32_t)(63 - zeros) << STEP_BITS | (uint32_t)(size << zeros << 1 >> (64 - STEP_BITS));
}

// A child of the root has depth 1.
static uint32_t rank_of(uint32_t step, uint32_t depth) {
    return step * DEPTHS + (depth < DEPTHS ? DEPTHS - 1 - depth : 0);
}

// changes[r] is how many more frames, pools included, there are with r as the least rank than with r + 1. A
// frame has a pool while the least rank is above its lowest child's, and not above its own.
static void count_pool(int64_t *changes, uint32_t own_rank, uint32_t lowest_child_rank) {
    changes[own_rank]++;
    changes[lowest_child_rank]--;
}

// Counts all frames of a strand that has weight, and the pools under them. `depths` has that of its first
// frame, and gets its children's.
static void count_strand(const struct outline *outline, uint32_t number, uint32_t *depths, int64_t *changes) {
    const struct strand *strand = &outline->strands[number];
    uint32_t step = size_step(outline, number), depth = depths[number];
    uint32_t rank = number == ROOT ? RANKS - 1 : rank_of(step, depth);
    changes[rank] += number != ROOT;
    for (uint32_t frame = strand->first_frame + 1; frame < strand[1].first_frame; frame++) {
        uint32_t next_rank = rank_of(step, ++depth);
        count_pool(changes, rank, next_rank);
        changes[next_rank]++;
        rank = next_rank;
    }
    uint32_t lowest = rank;
    for (uint32_t i = 0; i < strand->child_count; i++) {
        uint32_t child = outline->families[strand->first_child_place + i];
        depths[child] = depth + 1;
        uint32_t child_rank = rank_of(size_step(outline, child), depth + 1);
        lowest = child_rank < lowest ? child_rank : lowest;
    }
    count_pool(changes, rank, lowest);
}

static bool find_least_rank(const struct outline *outline, size_t most_frames, uint32_t *least) {
    int64_t *changes = array_new(RANKS, sizeof *changes);
    uint32_t *depths = changes ? array_new(strand_count(outline), sizeof *depths) : NULL;
    if (!depths) {
        free(changes);
        return false;
    }
    for (uint32_t strand = ROOT; strand < strand_count(outline); strand++)
        if (strand == ROOT || depths[strand])
            count_strand(outline, strand, depths, changes);
    free(depths);
    int64_t frames = 1;
    for (*least = RANKS; *least > 0 && (frames += changes[*least - 1]) <= (int64_t)most_frames;)
        --*least;
    free(changes);
    return true;
}

// A family whose members are being copied.
struct open_family {
    uint32_t place;  // of the next
    uint32_t parent; // among the new frames
    uint32_t depth;
    uint32_t pool; // ROOT until one is needed
};

struct pooling {
    struct tree *tree;
    const struct outline *outline;
    uint32_t *places; // for each old frame, the new one
    uint32_t pool_name, least_rank;
};

// Copies the frames of a strand as far as they are kept. Returns the last one's copy, or ROOT if that is
// pooled.
static uint32_t copy_strand(struct pooling *pooling, uint32_t number, struct open_family *family) {
    const struct outline *outline = pooling->outline;
    uint32_t first = outline->strands[number].first_frame, step = size_step(outline, number),
             copy = family->parent;
    for (uint32_t frame = first; frame < outline->strands[number + 1].first_frame; frame++) {
        if (rank_of(step, family->depth + frame - first) < pooling->least_rank) {
            // A first frame shares a pool with its siblings. The others have none.
            uint32_t lone_pool = ROOT, *pool = frame == first ? &family->pool : &lone_pool;
            if (*pool == ROOT)
                *pool = tree_append(pooling->tree, copy, pooling->pool_name);
            pooling->places[frame] = *pool;
            return ROOT;
        }
        copy = pooling->places[frame] = tree_append(pooling->tree, copy, frame_name(outline, frame));
    }
    return copy;
}

// Depth first, so that siblings keep their order. Returns false when memory has run out.
static bool copy_frames(struct pooling *pooling) {
    const struct outline *outline = pooling->outline;
    struct open_family *open = NULL;
    size_t count = 0, capacity = 0;
    bool ready = ARRAY_RESERVE(open, capacity, 1);
    if (ready)
        open[count++] = (struct open_family){outline->strands[ROOT].first_child_place, ROOT, 1, ROOT};
    while (ready && count > 0) {
        struct open_family *family = &open[count - 1];
        prefetch_family(outline, family->place);
        uint32_t number = outline->families[family->place++];
        if (number == ROOT) {
            count--;
            continue;
        }
        const struct strand *strand = &outline->strands[number];
        uint32_t copy = copy_strand(pooling, number, family);
        uint32_t depth = family->depth + strand[1].first_frame - strand->first_frame;
        ready = ARRAY_RESERVE(open, capacity, count + 1);
        if (ready && copy != ROOT)
            open[count++] = (struct open_family){strand->first_child_place, copy, depth, ROOT};
    }
    free(open);
    return ready && !pooling->tree->fault;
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
    struct pooling pooling = {.tree = &pooled->own_nodes,
                              .outline = outline,
                              .places = array_new(outline->node_count, sizeof *pooling.places),
                              .pool_name = pool_name};
    bool ready = pooling.places && tree_init(pooling.tree) &&
                 find_least_rank(outline, most_frames, &pooling.least_rank);
    if (ready)
        tree_expect_nodes(pooling.tree, most_frames);
    ready = ready && copy_frames(&pooling);
    if (ready)
        place_the_rest(outline, pooling.places);
    if (ready && outline_link_own_nodes(pooled, &outline->stacks, pooling.places))
        return pooling.places;
    free(pooling.places);
    return NULL;
}
