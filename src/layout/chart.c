#include "layout/chart.h"

enum { LOOK_AHEAD = 2 };

// A frame of the latest sample.
struct open_frame {
    uint32_t node;  // in the selection
    uint32_t frame; // in the chart
    uint64_t gap;   // its self weight since its last child
};

struct unrolling {
    struct outline *outline;
    const struct selection *selection;
    uint32_t *depths;
    uint32_t *leaves;        // for each sample, the frame that it ends in
    struct open_frame *open; // by depth
    size_t open_count, open_capacity, gap_capacity;
};

// Makes the sample's stack the open one. Frames of another thread never continue.
static bool open_stack(struct unrolling *unrolling, uint32_t node, bool same_lane) {
    const struct node *nodes = unrolling->selection->nodes;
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
    const struct stacks *samples = &unrolling->selection->chart;
    const uint32_t *lanes = unrolling->selection->chart_lanes;
    struct tree *chart = &unrolling->outline->own_nodes;
    if (!unrolling->depths || !unrolling->leaves ||
        !ARRAY_RESERVE(unrolling->open, unrolling->open_capacity, 1))
        return false;
    uint64_t most_frames = 1;
    for (size_t sample = 0; sample < samples->count; sample++)
        most_frames += unrolling->depths[samples->leaves[sample]];
    tree_expect_nodes(chart, most_frames);
    if (!ARRAY_RESERVE(unrolling->outline->gaps, unrolling->gap_capacity, chart->node_capacity))
        return false;
    unrolling->open[unrolling->open_count++] = (struct open_frame){ROOT, ROOT, 0};
    for (size_t sample = 0; sample < samples->count && !chart->fault; sample++) {
        if (sample + LOOK_AHEAD < samples->count)
            prefetch_stack(unrolling->selection->nodes, samples->leaves[sample + LOOK_AHEAD]);
        bool same_lane = sample > 0 && lanes[sample] == lanes[sample - 1];
        if (!open_stack(unrolling, samples->leaves[sample], same_lane))
            return false;
        struct open_frame *leaf = &unrolling->open[unrolling->open_count - 1];
        leaf->gap += samples->weights[AFTER][sample];
        unrolling->leaves[sample] = leaf->frame;
    }
    return true;
}

const char *chart_unroll(struct outline *outline, const struct selection *selection) {
    struct unrolling unrolling = {.outline = outline,
                                  .selection = selection,
                                  .depths = node_depths(selection->nodes, selection->node_count),
                                  .leaves = array_new(selection->chart.count, sizeof *unrolling.leaves)};
    bool unrolled = tree_init(&outline->own_nodes) && unroll(&unrolling) && !outline->own_nodes.fault;
    free(unrolling.depths);
    free(unrolling.open);
    struct stacks samples = selection->chart;
    samples.leaves = unrolling.leaves;
    bool linked = unrolled && outline_link_own_nodes(outline, &samples, NULL);
    free(unrolling.leaves);
    return linked ? NULL : outline->own_nodes.fault ? outline->own_nodes.fault : OUT_OF_MEMORY;
}
