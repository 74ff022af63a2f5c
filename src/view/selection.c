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
    free(selection->chart.nodes);
    free(selection->chart.lanes);
    for (enum side side = AFTER; side <= BEFORE; side++) {
        free(selection->self[side]);
        free(selection->chart.weights[side]);
    }
    free(selection->made_names.ids);
    free(selection->renamings.ids);
    evidence_destroy(&selection->evidence);
    buffer_destroy(&selection->matches);
    buffer_destroy(&selection->mismatch);
    *selection = (struct selection){0};
}

// `least` is what a row that is taken weighs at least.
static bool weigh_side(struct selection *selection, enum side side, const uint32_t *leaves, uint64_t least) {
    const struct choice *choice = &selection->choice;
    const struct series *series = choice->series[side];
    struct row_range rows = rows_near(series, choice->windows[side]);
    uint64_t *self = selection->self[side] = array_new(selection->node_count, sizeof *self);
    if (!self)
        return false;
    bool takes_weights = !choice_narrows(choice) && !choice->measure.shows_counts;
    for (size_t row = rows.first; row < rows.end; row++) {
        uint32_t leaf = leaves ? leaves[row - rows.first] : series->nodes[row];
        if (leaf == DROPPED)
            continue;
        uint64_t value = takes_weights ? series->weights[row] : choice_row_value(choice, side, series, row);
        self[leaf] += value > least ? value : least;
        selection->totals[side] += value;
    }
    return true;
}

// Returns NULL, or why it failed.
static const char *fill(struct selection *selection, struct profile *profile) {
    struct placing placing;
    const char *fault = place_rows(&placing, selection, profile);
    for (enum side side = AFTER; !fault && side < selection_side_count(selection); side++)
        fault = weigh_side(selection, side, placing.leaves[side], 0) ? NULL : OUT_OF_MEMORY;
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
    bool moved = places && !tree->fault;
    for (enum side side = AFTER; moved && side <= BEFORE; side++)
        moved = move_column(&selection->self[side], places, selection->node_count, tree->node_count) &&
                move_column(&evidence->counts[side], places, selection->node_count, tree->node_count);
    for (size_t run = 0; moved && run < evidence->run_count; run++)
        for (size_t row = 0; row < evidence->runs[run].row_count; row++)
            evidence->runs[run].rows[row].node = places[evidence->runs[run].rows[row].node];
    for (size_t sample = 0; moved && sample < selection->chart.count; sample++)
        selection->chart.nodes[sample] = places[selection->chart.nodes[sample]];
    tree_destroy(&selection->own_tree);
    selection->own_tree = *tree;
    selection->nodes = tree->nodes;
    selection->node_count = tree->node_count;
    return moved;
}

uint32_t *selection_place_facts(struct selection *selection) {
    struct placing placing;
    uint32_t *leaves = NULL;
    if (!place_rows(&placing, selection, NULL) && weigh_side(selection, AFTER, placing.leaves[AFTER], 1)) {
        leaves = placing.leaves[AFTER];
        placing.leaves[AFTER] = NULL;
    }
    placing_destroy(&placing);
    return leaves;
}
