#include "view/selection.h"

#include "view/chart_order.h"
#include "view/placing.h"
#include "view/roots.h"
#include "view/scaling.h"

bool selection_choose(struct selection *selection, const struct profile *profile, const flamec_view *view,
                      struct report *report) {
    *selection = (struct selection){.profile = profile, .names = &profile->names, .view = *view};
    struct choice *choice = &selection->choice;
    if (!profile_check(profile, report) || !choice_init(choice, profile, view, report))
        return false;
    selection->unit = choice->measure.unit;
    selection->decimals = choice->measure.decimals;
    selection->differential = choice->series[BEFORE];
    for (enum side side = AFTER; side < choice_side_count(choice); side++)
        selection->whole[side] = choice_value(choice, choice->series[side]->total) +
                                 choice_value(choice, choice->series[side]->removed);
    return true;
}

void selection_destroy(struct selection *selection) {
    choice_destroy(&selection->choice);
    tree_destroy(&selection->own_tree);
    stacks_destroy(&selection->stacks);
    stacks_destroy(&selection->chart);
    free(selection->chart_lanes);
    free(selection->made_names.ids);
    free(selection->renamings.ids);
    evidence_destroy(&selection->evidence);
    buffer_destroy(&selection->matches);
    buffer_destroy(&selection->mismatch);
    *selection = (struct selection){0};
}

// The node of each row that rows_near gives.
static const uint32_t *leaves_of_rows(const struct selection *selection, const struct placing *placing,
                                      enum side side) {
    const uint32_t *own = selection->choice.series[side]->nodes; // NULL without rows
    if (placing->leaves[side] || !own)
        return placing->leaves[side];
    return own + choice_rows(&selection->choice, side).first;
}

static void mark_leaves(struct ranked_set *marks, const uint32_t *leaves, struct row_range rows) {
    for (size_t i = 0; i < rows.end - rows.first; i++)
        if (leaves[i] != DROPPED)
            ranked_set_add(marks, leaves[i]);
}

static void weigh_side(struct selection *selection, enum side side, const uint32_t *leaves,
                       const struct ranked_set *marks, uint64_t least) {
    const struct choice *choice = &selection->choice;
    const struct series *series = choice->series[side];
    struct row_range rows = choice_rows(choice, side);
    uint64_t *weights = selection->stacks.weights[side], total = 0;
    bool takes_weights = !choice_narrows(choice) && !choice->measure.shows_counts;
    for (size_t row = rows.first; row < rows.end; row++) {
        uint32_t leaf = leaves[row - rows.first];
        if (leaf == DROPPED)
            continue;
        uint64_t value = takes_weights ? series->weights[row] : choice_row_value(choice, side, series, row);
        weights[ranked_set_place(marks, leaf)] += value > least ? value : least;
        total += value;
    }
    selection->totals[side] = total;
}

// `least` is what a row that is taken weighs at least.
static bool weigh_stacks(struct selection *selection, const struct placing *placing, uint64_t least) {
    unsigned side_count = selection_side_count(selection);
    struct ranked_set marks;
    if (!ranked_set_init(&marks, selection->node_count))
        return false;
    for (enum side side = AFTER; side < side_count; side++)
        mark_leaves(&marks, leaves_of_rows(selection, placing, side), choice_rows(&selection->choice, side));
    ranked_set_finish(&marks);
    bool ready = stacks_init(&selection->stacks, &marks, side_count);
    for (enum side side = AFTER; ready && side < side_count; side++)
        weigh_side(selection, side, leaves_of_rows(selection, placing, side), &marks, least);
    ranked_set_destroy(&marks);
    return ready;
}

// Returns NULL, or why it failed.
static const char *fill(struct selection *selection, struct profile *profile) {
    struct placing placing;
    const char *fault = place_rows(&placing, selection, profile);
    if (!fault && !weigh_stacks(selection, &placing, 0))
        fault = OUT_OF_MEMORY;
    if (!fault && selection->view.chart && !order_chart(selection, &placing))
        fault = OUT_OF_MEMORY;
    if (!fault && selection->differential && !gather_evidence(selection, placing.leaves))
        fault = OUT_OF_MEMORY;
    placing_destroy(&placing);
    if (!fault && selection->differential)
        fault = scale_sides(selection);
    return fault ? fault : profile_fault(profile);
}

bool selection_init(struct selection *selection, struct profile *profile, const flamec_view *view,
                    struct report *report) {
    if (!selection_choose(selection, profile, view, report) || !check_grouping(view, profile, report))
        return false;
    const char *fault = fill(selection, profile);
    return !fault || report_fail(report, "%s", fault);
}

// A column that is NULL stays so.
static bool move_column(uint64_t **column, const uint32_t *places, size_t count, size_t new_count) {
    uint64_t *old = *column, *moved = old ? array_new(new_count, sizeof *moved) : NULL;
    if (!moved)
        return !old;
    for (size_t node = 0; node < count; node++)
        if (old[node])
            moved[places[node]] += old[node];
    free(old);
    *column = moved;
    return true;
}

bool selection_move(struct selection *selection, struct tree *tree, const uint32_t *places) {
    struct evidence *evidence = &selection->evidence;
    struct stacks old = selection->stacks;
    selection->stacks = (struct stacks){0};
    bool moved = places && !tree->fault && stacks_sum(&selection->stacks, &old, places, tree->node_count);
    stacks_destroy(&old);
    for (enum side side = AFTER; moved && side <= BEFORE; side++)
        moved = move_column(&evidence->counts[side], places, selection->node_count, tree->node_count);
    for (size_t run = 0; moved && run < evidence->run_count; run++)
        for (size_t row = 0; row < evidence->runs[run].row_count; row++)
            evidence->runs[run].rows[row].node = places[evidence->runs[run].rows[row].node];
    for (size_t sample = 0; moved && sample < selection->chart.count; sample++)
        selection->chart.leaves[sample] = places[selection->chart.leaves[sample]];
    tree_destroy(&selection->own_tree);
    selection->own_tree = *tree;
    selection->nodes = tree->nodes;
    selection->node_count = tree->node_count;
    return moved;
}

uint32_t *selection_place_facts(struct selection *selection) {
    struct placing placing;
    uint32_t *leaves = NULL;
    if (!place_rows(&placing, selection, NULL) && weigh_stacks(selection, &placing, 1)) {
        leaves = placing.leaves[AFTER];
        placing.leaves[AFTER] = NULL;
    }
    placing_destroy(&placing);
    return leaves;
}
