#include "layout/outline.h"

#include "layout/chart.h"
#include "layout/siblings.h"

static inline bool has_weight(const struct outline *outline, uint32_t frame) {
    return outline->totals[AFTER][frame] || (outline->column_count > 1 && outline->totals[BEFORE][frame]);
}

static inline void pass_totals_up(const struct outline *outline, uint32_t frame, uint32_t parent) {
    outline->totals[AFTER][parent] += outline->totals[AFTER][frame];
    if (outline->column_count > 1)
        outline->totals[BEFORE][parent] += outline->totals[BEFORE][frame];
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
        if (!has_weight(&outline, frame))
            continue;
        // Until a frame has a child, its totals are its self weights.
        if (links[frame].child_count == 0)
            links[frame].has_self = true;
        if (frame == ROOT)
            break;
        if (links[parent].child_count == 0 && has_weight(&outline, parent))
            links[parent].has_self = true;
        pass_totals_up(&outline, frame, parent);
        links[frame].next_sibling = links[parent].first_child;
        if ((links[frame].next_sibling != ROOT || parent != frame - 1) && lists_families)
            id_list_push(&families.children, frame);
        links[parent].first_child = frame;
        links[parent].child_count++;
        links[parent].descendants += links[frame].descendants + 1;
    }
    return families;
}

// The totals start as the self weights, and link_frames adds the children's.
static void take_weights(struct outline *outline, struct selection *selection) {
    outline->nodes = selection->nodes;
    outline->node_count = selection->node_count;
    for (enum side side = AFTER; side <= BEFORE; side++) {
        outline->totals[side] = selection->self[side];
        selection->self[side] = NULL;
    }
}

static void free_weights(struct selection *selection) {
    for (enum side side = AFTER; side <= BEFORE; side++) {
        free(selection->self[side]);
        selection->self[side] = NULL;
    }
}

const char *outline_init(struct outline *outline, struct selection *selection, enum order order,
                         unsigned jobs) {
    *outline = (struct outline){
        .names = selection->names, .column_count = selection_side_count(selection), .order = order};
    if (order == ORDER_TIME) {
        free_weights(selection);
        chart_unroll(outline, selection);
    } else {
        take_weights(outline, selection);
    }
    if (outline->own_nodes.fault)
        return outline->own_nodes.fault;
    outline->links = array_new(outline->node_count, sizeof *outline->links);
    if (!outline->links)
        return OUT_OF_MEMORY;
    bool sorts = order == ORDER_WIDTH || order == ORDER_NAME;
    struct families families = link_frames(*outline, sorts);
    outline->frame_count = (size_t)outline->links[ROOT].descendants + 1;
    return sort_siblings(outline, &families, jobs) ? NULL : OUT_OF_MEMORY;
}

void outline_destroy(struct outline *outline) {
    for (unsigned column = 0; column < SIDES; column++)
        free(outline->totals[column]);
    free(outline->links);
    free(outline->gaps);
    tree_destroy(&outline->own_nodes);
}
