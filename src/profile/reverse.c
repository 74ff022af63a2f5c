#include "profile/tree.h"

// A deep tree with weight at every level has quadratically many frames once reversed.
#define MAX_REVERSED_STEPS 2000000000U

enum { LOOK_AHEAD = 2 };

// Returns the sum of the depths of the distinct stacks, and marks the nodes that they end in.
static uint64_t mark_leaves(const struct tree *tree, uint32_t *depths) {
    uint64_t steps = 0;
    for (size_t stack = 0; stack < tree->stack_count; stack++) {
        uint32_t *depth = &depths[tree->stack_nodes[stack]];
        steps += *depth == DROPPED ? 0 : *depth;
        *depth = DROPPED;
    }
    return steps;
}

void tree_reverse(struct tree *into, const struct tree *from) {
    uint32_t *node_map = tree_depths(from);
    uint64_t steps = node_map ? mark_leaves(from, node_map) : 0;
    if (!tree_init(into, from->column_count, from->ordered) || !node_map)
        into->fault = OUT_OF_MEMORY;
    else if (steps > MAX_REVERSED_STEPS)
        into->fault = "too large to reverse: its distinct stacks hold more than 2,000,000,000 frames";
    else
        tree_expect_nodes(into, steps + 1);

    for (size_t stack = 0; stack < from->stack_count && !into->fault; stack++) {
        uint32_t leaf = from->stack_nodes[stack];
        tree_prefetch_stack(from, stack + LOOK_AHEAD);
        if (node_map[leaf] == DROPPED) {
            uint32_t place = ROOT;
            for (uint32_t node = leaf; node != ROOT; node = from->nodes[node].parent)
                place = tree_child(into, place, from->nodes[node].name);
            node_map[leaf] = place;
        }
        tree_copy_stack(into, node_map[leaf], from, stack, 0);
    }
    free(node_map);
}
