#include "layout/outline.h"

#include "layout/chart.h"
#include "layout/siblings.h"

// A strand ends where a stack does, where the next node is no child, and at the parent of any such node.
static bool find_strands(struct outline *outline) {
    struct ranked_set firsts;
    if (!ranked_set_init(&firsts, outline->node_count))
        return false;
    const struct node *nodes = outline->nodes;
    uint32_t node_count = (uint32_t)outline->node_count;
    ranked_set_add(&firsts, ROOT);
    ranked_set_add(&firsts, ROOT + 1);
    ranked_set_add(&firsts, node_count);
    for (uint32_t node = ROOT + 1; node < node_count; node++)
        if (nodes[node].parent != node - 1) {
            ranked_set_add(&firsts, node);
            ranked_set_add(&firsts, nodes[node].parent + 1);
        }
    for (size_t stack = 0; stack < outline->stacks.count; stack++)
        ranked_set_add(&firsts, outline->stacks.leaves[stack] + 1);
    ranked_set_finish(&firsts);
    outline->first_frames = firsts;
    return true;
}

// The totals start as the self weights.
static bool fill_strands(struct outline *outline) {
    size_t count = outline->first_frames.count;
    struct strand *strands = outline->strands = array_new(count, sizeof *strands);
    bool ready = strands;
    for (unsigned column = 0; ready && column < outline->column_count; column++)
        ready = (outline->totals[column] = array_new(count, sizeof *outline->totals[column])) != NULL;
    if (!ready)
        return false;
    const struct stacks *stacks = &outline->stacks;
    uint32_t frame = ROOT, stack = 0;
    for (size_t strand = 0; strand + 1 < count; strand++) {
        strands[strand + 1].first_frame = frame = ranked_set_next(&outline->first_frames, frame + 1);
        if (stack == stacks->count || stacks->leaves[stack] != frame - 1)
            continue;
        for (unsigned column = 0; column < outline->column_count; column++)
            outline->totals[column][strand] = stacks->weights[column][stack];
        strands[strand].stack_plus_one = stack_has_weight(stacks, stack) ? stack + 1 : 0;
        stack++;
    }
    return true;
}

static inline uint32_t parent_strand(const struct outline *outline, uint32_t strand) {
    return strand_of(outline, outline->nodes[outline->strands[strand].first_frame].parent);
}

// From the last strand to the first: by a strand's turn, all its children have added themselves to it.
static void link_strands(const struct outline outline) {
    enum { LOOK_AHEAD = 16 };
    struct strand *strands = outline.strands;
    for (uint32_t strand = (uint32_t)outline.first_frames.count - 1; strand-- > 0;) {
        if (strand >= 2 * LOOK_AHEAD) {
            __builtin_prefetch(&outline.nodes[strands[strand - 2 * LOOK_AHEAD].first_frame]);
            uint32_t soon = parent_strand(&outline, strand - LOOK_AHEAD);
            __builtin_prefetch(&strands[soon]);
            __builtin_prefetch(&outline.totals[AFTER][soon]);
        }
        struct strand *own = &strands[strand];
        own->frame_count += own[1].first_frame - own->first_frame;
        if (strand == ROOT || (!own->child_count && !own->stack_plus_one))
            continue;
        uint32_t parent = parent_strand(&outline, strand);
        for (unsigned column = 0; column < outline.column_count; column++)
            outline.totals[column][parent] += outline.totals[column][strand];
        own->next_sibling = strands[parent].first_child;
        strands[parent].first_child = strand;
        strands[parent].child_count++;
        strands[parent].frame_count += own->frame_count;
    }
}

static bool link_frames(struct outline *outline) {
    if (!find_strands(outline) || !fill_strands(outline))
        return false;
    link_strands(*outline);
    outline->frame_count = outline->strands[ROOT].frame_count;
    return true;
}

bool outline_link_own_nodes(struct outline *outline, const struct stacks *parts, const uint32_t *places) {
    outline->nodes = outline->own_nodes.nodes;
    outline->node_count = outline->own_nodes.node_count;
    return stacks_sum(&outline->stacks, parts, places, outline->node_count) && link_frames(outline);
}

const char *outline_init(struct outline *outline, const struct selection *selection, enum order order,
                         unsigned jobs) {
    *outline = (struct outline){
        .names = selection->names, .column_count = selection_side_count(selection), .order = order};
    if (order == ORDER_TIME)
        return chart_unroll(outline, selection);
    outline->nodes = selection->nodes;
    outline->node_count = selection->node_count;
    outline->stacks = selection->stacks;
    return link_frames(outline) && (order == ORDER_ANY || sort_siblings(outline, jobs)) ? NULL
                                                                                        : OUT_OF_MEMORY;
}

void outline_destroy(struct outline *outline) {
    for (unsigned column = 0; column < SIDES; column++)
        free(outline->totals[column]);
    free(outline->strands);
    ranked_set_destroy(&outline->first_frames);
    free(outline->gaps);
    if (outline->own_nodes.nodes)
        stacks_destroy(&outline->stacks);
    tree_destroy(&outline->own_nodes);
}
