#include "view/evidence.h"

#include "profile/runs.h"
#include "view/selection.h"

size_t side_run_count(const struct selection *selection, enum side side) {
    // Where one input gives both sides, by two weights a stack or by two ranges, they have the same runs.
    const size_t *counts = selection->profile->run_counts;
    size_t count = counts[selection->profile->has_separate_sides ? side : AFTER];
    return selection->view.runs && count ? count : 1;
}

void evidence_destroy(struct evidence *evidence) {
    free(evidence->counts[AFTER]);
    free(evidence->counts[BEFORE]);
    for (size_t i = 0; i < evidence->run_count; i++)
        free(evidence->runs[i].rows);
    free(evidence->runs);
}

// Calls that were all counted, or the objects in a heap, are not drawn by chance, and have no sampling error.
static bool counts_samples(const struct series *series) {
    struct span unit = span_of(series->metric.count_unit);
    return series->counts && (span_is(unit, "samples") || span_is(unit, "events") || span_is(unit, "waits"));
}

// Returns the run of each set of labels, or NULL when memory has run out.
static uint32_t *number_runs(const struct label_sets *sets, size_t run_count) {
    uint32_t *runs = array_new(label_sets_count(sets), sizeof *runs);
    for (uint32_t set = 0; runs && run_count > 1 && set < label_sets_count(sets); set++) {
        size_t run = run_of_set(sets, set);
        runs[set] = run < run_count ? (uint32_t)run : 0; // such a set is the other side's
    }
    return runs;
}

static bool add_run_row(struct run *run, uint32_t node, uint64_t weight) {
    if (!ARRAY_RESERVE(run->rows, run->row_capacity, run->row_count + 1))
        return false;
    run->rows[run->row_count++] = (struct run_row){node, weight};
    run->unfiltered += weight;
    return true;
}

// --normalize takes each run by its own total, so that what slows a whole run adds nothing to the spread.
static void set_scales(struct run *runs, size_t count, bool normalizes) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)runs[i].unfiltered;
    for (size_t i = 0; i < count; i++)
        runs[i].scale = normalizes && runs[i].unfiltered ? sum / (double)runs[i].unfiltered : (double)count;
}

static bool gather_side(struct selection *selection, enum side side, const uint32_t *leaves,
                        struct run *runs) {
    const struct choice *choice = &selection->choice;
    const struct series *series = choice->series[side], *removed = series->removed_rows;
    uint64_t *counts = selection->evidence.counts[side];
    size_t run_count = side_run_count(selection, side);
    uint32_t *run_of = number_runs(&selection->profile->labels, run_count);
    struct row_range rows = choice_rows(choice, side);
    bool gathered = run_of;
    for (size_t row = rows.first; gathered && row < rows.end; row++) {
        uint32_t leaf = leaves ? leaves[row - rows.first] : series->nodes[row];
        struct sample sample;
        if (leaf == DROPPED || !choice_take(choice, side, series, row, &sample))
            continue;
        uint64_t weight = choice_value(choice, (struct amount){sample.weight, sample.count});
        if (weight && counts)
            counts[leaf] += sample.count;
        if (weight && runs)
            gathered = add_run_row(&runs[run_of[sample.labels]], leaf, weight);
    }
    for (size_t row = 0; gathered && runs && removed && row < removed->row_count; row++)
        runs[run_of[series_row(removed, row).labels]].unfiltered +=
            choice_row_value(choice, side, removed, row);
    for (size_t i = 0; runs && i < run_count; i++)
        runs[i].side = side;
    if (runs)
        set_scales(runs, run_count, selection->view.normalize);
    free(run_of);
    return gathered;
}

bool gather_evidence(struct selection *selection, uint32_t *const leaves[SIDES]) {
    struct evidence *evidence = &selection->evidence;
    const struct choice *choice = &selection->choice;
    bool has_counts = counts_samples(choice->series[AFTER]) && counts_samples(choice->series[BEFORE]);
    size_t after_runs = side_run_count(selection, AFTER);
    size_t run_count = after_runs + side_run_count(selection, BEFORE);
    if (selection->view.chart || (!has_counts && run_count == SIDES))
        return true;
    for (enum side side = AFTER; has_counts && side <= BEFORE; side++) {
        evidence->counts[side] = array_new(selection->node_count, sizeof *evidence->counts[side]);
        if (!evidence->counts[side])
            return false;
    }
    if (run_count > SIDES) {
        evidence->runs = array_new(run_count, sizeof *evidence->runs);
        if (!evidence->runs)
            return false;
        evidence->run_count = run_count;
    }
    return gather_side(selection, AFTER, leaves[AFTER], evidence->runs) &&
           gather_side(selection, BEFORE, leaves[BEFORE],
                       evidence->runs ? evidence->runs + after_runs : NULL);
}
