#include "layout/chart.h"

enum { LOOK_AHEAD = 2 };

// A frame of the latest sample.
struct open_frame {
    uint32_t node;  // in the tree of samples
    uint32_t frame; // in the chart
    uint64_t gap;   // its self weight since its last child
};

struct unrolling {
    struct outline *outline;
    const struct tree *samples;
    uint32_t *depths;
    struct open_frame *open; // by depth
    size_t open_count, open_capacity, gap_capacity;
};

// Makes the sample's stack the open one. Frames of another thread never continue.
static bool open_stack(struct unrolling *unrolling, uint32_t node, bool same_lane) {
    const struct node *nodes = unrolling->samples->nodes;
    struct outline *outline = unrolling->outline;
    size_t count = (size_t)unrolling->depths[node] + 1, shared = same_lane ? unrolling->open_count : 1;
    if (!ARRAY_RESERVE(unrolling->open, unrolling->open_capacity, count) ||
        !ARRAY_RESERVE(outline->gaps, unrolling->gap_capacity, outline->own_nodes.node_count + count))
        return false;
    struct open_frame *open = unrolling->open;
    size_t depth = count - 1;
    for (; depth >= shared || open[depth].node != node; depth--, node = nodes[node].parent)
        open[depth] = (struct open_frame){.node = node};
    for (; depth + 1 < count; depth++) {
        uint32_t frame =
            tree_append(&outline->own_nodes, open[depth].frame, nodes[open[depth + 1].node].name);
        outline->gaps[frame] = open[depth].gap;
        open[depth].gap = 0;
        open[depth + 1].frame = frame;
    }
    unrolling->open_count = count;
    return true;
}

static bool unroll(struct unrolling *unrolling) {
    const struct tree *samples = unrolling->samples;
    struct tree *chart = &unrolling->outline->own_nodes;
    if (!unrolling->depths || !ARRAY_RESERVE(unrolling->open, unrolling->open_capacity, 1))
        return false;
    uint64_t most_frames = 1;
    for (size_t sample = 0; sample < samples->stack_count; sample++)
        most_frames += unrolling->depths[samples->stack_nodes[sample]];
    tree_expect_nodes(chart, most_frames);
    if (!ARRAY_RESERVE(unrolling->outline->gaps, unrolling->gap_capacity, chart->node_capacity))
        return false;
    unrolling->open[unrolling->open_count++] = (struct open_frame){ROOT, ROOT, 0};
    for (size_t sample = 0; sample < samples->stack_count && !chart->fault; sample++) {
        tree_prefetch_stack(samples, sample + LOOK_AHEAD);
        bool same_lane = sample > 0 && samples->moments[sample].lane == samples->moments[sample - 1].lane;
        if (!open_stack(unrolling, samples->stack_nodes[sample], same_lane))
            return false;
        struct open_frame *leaf = &unrolling->open[unrolling->open_count - 1];
        leaf->gap += samples->weights[AFTER][sample];
        tree_copy_stack(chart, leaf->frame, samples, sample, 0);
    }
    return true;
}

void chart_unroll(struct outline *outline, const struct tree *samples) {
    struct unrolling unrolling = {.outline = outline, .samples = samples, .depths = tree_depths(samples)};
    if (tree_init(&outline->own_nodes, samples->column_count, false) && !unroll(&unrolling))
        outline->own_nodes.fault = OUT_OF_MEMORY;
    free(unrolling.depths);
    free(unrolling.open);
}
