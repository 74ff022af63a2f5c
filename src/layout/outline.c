#include "layout/outline.h"

#include "layout/chart.h"
#include "layout/siblings.h"

// Adds a frame's totals to its parent's. Returns whether it has any weight.
static inline bool pass_totals_up(const struct outline *outline, uint32_t frame, uint32_t parent) {
    uint64_t any_weight = outline->totals[AFTER][frame];
    outline->totals[AFTER][parent] += any_weight;
    for (size_t column = AFTER + 1; column < outline->column_count; column++) {
        any_weight |= outline->totals[column][frame];
        outline->totals[column][parent] += outline->totals[column][frame];
    }
    return any_weight;
}

// From the last node to the first: by a node's turn, all its children have added themselves to it.
static struct families link_frames(const struct outline outline, bool lists_families) {
    enum { LOOK_AHEAD = 48 };
    struct links *links = outline.links;
    struct families families = {0};
    for (uint32_t frame = (uint32_t)outline.node_count; frame-- > 0;) {
        uint32_t parent = outline.nodes[frame].parent;
        uint32_t soon = outline.nodes[frame > LOOK_AHEAD ? frame - LOOK_AHEAD : ROOT].parent;
        __builtin_prefetch(&links[soon]);
        __builtin_prefetch(&outline.totals[AFTER][soon]);
        if (links[frame].child_count > 1 && lists_families) {
            id_list_push(&families.parents, frame);
            families.child_count += links[frame].child_count;
        }
        if (frame == ROOT || !pass_totals_up(&outline, frame, parent))
            continue;
        links[frame].next_sibling = links[parent].first_child;
        if ((links[frame].next_sibling != ROOT || parent != frame - 1) && lists_families)
            id_list_push(&families.children, frame);
        links[parent].first_child = frame;
        links[parent].child_count++;
        links[parent].descendants += links[frame].descendants + 1;
    }
    return families;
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
    bool sorts = order == ORDER_WIDTH || order == ORDER_NAME;
    struct families families = link_frames(*outline, sorts);
    outline->frame_count = (size_t)outline->links[ROOT].descendants + 1;
    return sort_siblings(outline, &families, jobs) ? NULL : OUT_OF_MEMORY;
}

void outline_destroy(struct outline *outline) {
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        free(outline->totals[column]);
    free(outline->links);
    free(outline->gaps);
    tree_destroy(&outline->own_nodes);
}
