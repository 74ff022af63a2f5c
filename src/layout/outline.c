#include "layout/outline.h"

#include "layout/chart.h"
#include "layout/siblings.h"

enum { LOOK_AHEAD = 16 };

static bool has_weight(const struct strand *strand) {
    return strand->child_count || strand->stack_plus_one;
}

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

// From the last strand to the first: by a strand's turn, all its children have added themselves to it. One
// that has weight is left with its parent as its `place`. Returns how long `families` must be.
static size_t sum_strands(const struct outline outline) {
    struct strand *strands = outline.strands;
    uint32_t count = strand_count(&outline);
    for (uint32_t strand = ROOT + 1; strand < count; strand++)
        strands[strand].place = strand_of(&outline, outline.nodes[strands[strand].first_frame].parent);
    size_t places = 1;
    for (uint32_t strand = count; strand-- > 0;) {
        uint32_t soon = strands[strand > LOOK_AHEAD ? strand - LOOK_AHEAD : ROOT].place;
        __builtin_prefetch(&strands[soon]);
        __builtin_prefetch(&outline.totals[AFTER][soon]);
        struct strand *own = &strands[strand], *parent = &strands[own->place];
        own->frame_count += own[1].first_frame - own->first_frame;
        places += own->child_count + (own->child_count > 0);
        if (strand == ROOT || !has_weight(own))
            continue;
        for (unsigned column = 0; column < outline.column_count; column++)
            outline.totals[column][own->place] += outline.totals[column][strand];
        parent->child_count++;
        parent->frame_count += own->frame_count;
    }
    return places;
}

// From the first to the last, so a family has its room by the time that its members come, and counts them
// again.
static void list_families(const struct outline outline) {
    struct strand *strands = outline.strands;
    uint32_t count = strand_count(&outline), free_place = 1;
    for (uint32_t strand = ROOT; strand < count; strand++) {
        __builtin_prefetch(&strands[strands[strand + LOOK_AHEAD < count ? strand + LOOK_AHEAD : ROOT].place]);
        struct strand *own = &strands[strand], *parent = &strands[own->place];
        own->place =
            strand != ROOT && has_weight(own) ? parent->first_child_place + parent->child_count++ : 0;
        outline.families[own->place] = own->place ? strand : ROOT;
        own->first_child_place = own->child_count ? free_place : 0;
        free_place += own->child_count + (own->child_count > 0);
        own->child_count = 0;
    }
}

static bool link_frames(struct outline *outline) {
    if (!find_strands(outline) || !fill_strands(outline))
        return false;
    outline->families = array_new(sum_strands(*outline) + FAMILY_LOOK_AHEAD, sizeof *outline->families);
    if (!outline->families)
        return false;
    list_families(*outline);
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
    free(outline->families);
    ranked_set_destroy(&outline->first_frames);
    free(outline->gaps);
    if (outline->own_nodes.nodes)
        stacks_destroy(&outline->stacks);
    tree_destroy(&outline->own_nodes);
}
