#include "layout/outline.h"

#include "layout/chart.h"
#include "layout/siblings.h"

// From the last node to the first: by a node's turn, all its children have added themselves to it.
static void link_frames(struct outline *outline) {
    enum {
        LOOK_AHEAD = 32
    };
    const struct node *nodes = outline->nodes;
    struct links *links = outline->links;
    uint64_t *widths = outline->totals[AFTER];
    size_t sibling_count = 0, column_count = outline->column_count;
    for (uint32_t frame = (uint32_t)outline->node_count - 1; frame > ROOT; frame--) {
        uint32_t parent = nodes[frame].parent,
                 soon = nodes[frame > LOOK_AHEAD ? frame - LOOK_AHEAD : ROOT].parent;
        __builtin_prefetch(&links[soon]);
        __builtin_prefetch(&widths[soon]);
        sibling_count += links[frame].child_count > 1 ? links[frame].child_count : 0;
        uint64_t any_weight = widths[frame];
        widths[parent] += widths[frame];
        for (size_t column = AFTER + 1; column < column_count; column++) {
            any_weight |= outline->totals[column][frame];
            outline->totals[column][parent] += outline->totals[column][frame];
        }
        if (any_weight) {
            links[frame].next_sibling = links[parent].first_child;
            links[parent].first_child = frame;
            links[parent].child_count++;
            links[parent].descendants += links[frame].descendants + 1;
        }
    }
    outline->sibling_count = sibling_count + (links[ROOT].child_count > 1 ? links[ROOT].child_count : 0);
    outline->frame_count = (size_t)links[ROOT].descendants + 1;
}

const char *outline_init(struct outline *outline, const struct profile *profile, enum order order,
                         unsigned jobs) {
    const struct tree *tree = &profile->tree;
    *outline = (struct outline){.names = &profile->names, .column_count = tree->column_count, .order = order};
    if (order == ORDER_TIME) {
        chart_unroll(outline, tree);
        tree = &outline->own_nodes;
    }
    if (tree->fault)
        return tree->fault;
    outline->nodes = tree->nodes;
    outline->self_weights = tree->ordered ? NULL : tree->weights;
    outline->node_count = tree->node_count;
    for (unsigned column = 0; column < tree->column_count; column++) {
        uint64_t *totals = outline->totals[column] = array_new(tree->node_count, sizeof *totals);
        if (!totals)
            return OUT_OF_MEMORY;
        for (size_t stack = 0; stack < tree->stack_count; stack++)
            totals[tree->stack_nodes[stack]] += tree->weights[column][stack];
    }
    outline->links = array_new(tree->node_count, sizeof *outline->links);
    if (!outline->links)
        return OUT_OF_MEMORY;
    link_frames(outline);
    bool sorts = order == ORDER_WIDTH || order == ORDER_NAME;
    return !sorts || sort_siblings(outline, order == ORDER_WIDTH, jobs) ? NULL : OUT_OF_MEMORY;
}

void outline_destroy(struct outline *outline) {
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        free(outline->totals[column]);
    free(outline->links);
    free(outline->gaps);
    tree_destroy(&outline->own_nodes);
}
