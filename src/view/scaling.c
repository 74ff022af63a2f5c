#include "view/scaling.h"

#include "view/range.h"

#include <math.h>

// Scaled weights get decimals, unless all are large, while the viewer's doubles can hold them exactly.
enum { USUAL_DECIMALS = 3, MOST_DECIMALS = 6, LARGE_WEIGHT = 100000, LEAST_WEIGHT = 100 };
#define LARGEST_EXACT_DOUBLE ((uint64_t)1 << 53)

// Units of work. Past the last, their fraction is too small to matter.
#define LEAST_WORK 1e-3
#define MOST_WORK 1e12
#define MOST_FRACTIONAL_WORK 1e7

struct ratio {
    uint64_t to, from;
};

// What the side's range and conditions held before any filter.
static uint64_t unfiltered_total(const struct selection *selection, enum side side) {
    const struct choice *choice = &selection->choice;
    const struct series *removed = choice->series[side]->removed_rows;
    if (!choice_narrows(choice))
        return selection->whole[side];
    uint64_t total = selection->totals[side];
    for (size_t row = 0; removed && row < removed->row_count; row++)
        total += choice_row_value(choice, side, removed, row);
    return total;
}

static uint64_t shown_length(const struct selection *selection, enum side side) {
    struct window span = choice_shown_span(&selection->choice, selection->profile, side);
    return window_is_empty(span) ? 0 : (uint64_t)(span.end - span.start);
}

bool check_scaling(const flamec_view *view, struct report *report) {
    if (view->per_before == 0 && view->per_after == 0)
        return true;
    if (!(view->per_before >= LEAST_WORK && view->per_before <= MOST_WORK && view->per_after >= LEAST_WORK &&
          view->per_after <= MOST_WORK))
        return report_fail(report, "--per needs two numbers from 0.001 to 1e12");
    return !view->normalize ||
           report_fail(report, "--per and --normalize both say how to scale the sides; give one");
}

static bool changes_weights(struct ratio ratio) {
    return ratio.from != 0 && ratio.to != 0 && ratio.from != ratio.to;
}

// From the sum of a side's runs to their mean, for a unit of work.
static struct ratio mean_ratio(const struct selection *selection, enum side side) {
    enum { WORK_PLACES = 6 };
    double work = side == BEFORE ? selection->view.per_before : selection->view.per_after;
    unsigned places = work == floor(work) || work >= MOST_FRACTIONAL_WORK ? 0 : WORK_PLACES;
    return (struct ratio){
        power_of_ten(places),
        saturating_multiply(work != 0 ? round_scaled(work, places) : 1, side_run_count(selection, side))};
}

// From the before side's sum to the after side's, by total or by time. Zeroed if neither applies.
static struct ratio levelling_ratio(const struct selection *selection) {
    if (selection->view.normalize)
        return (struct ratio){unfiltered_total(selection, AFTER), unfiltered_total(selection, BEFORE)};
    if (selection->choice.series[BEFORE] == selection->choice.series[AFTER] && selection->view.per_after == 0)
        return (struct ratio){shown_length(selection, AFTER), shown_length(selection, BEFORE)};
    return (struct ratio){0, 0};
}

// What there is to scale.
static const struct stacks *stacks_of(const struct selection *selection) {
    return selection->view.chart ? &selection->chart : &selection->stacks;
}

static unsigned decimals_for_side(const struct selection *selection, enum side side, struct ratio ratio,
                                  uint64_t largest) {
    const uint64_t *weights = stacks_of(selection)->weights[side];
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < stacks_of(selection)->count; i++)
        if (weights[i] && weights[i] < least)
            least = weights[i];
    unsigned decimals = selection->decimals,
             most = selection->view.per_after != 0 ? DECIMAL_PLACES : MOST_DECIMALS;
    for (; decimals < most && largest < LARGEST_EXACT_DOUBLE / 10; decimals++) {
        uint64_t fine_enough = decimals < USUAL_DECIMALS ? LARGE_WEIGHT : LEAST_WEIGHT;
        if (multiply_divide(least, ratio.to, ratio.from) >= fine_enough)
            break;
        least = saturating_multiply(least, 10);
        largest *= 10;
    }
    return decimals;
}

// The largest weight that there is before scaling, or after it.
static uint64_t largest_weight(const struct selection *selection, const struct ratio ratios[SIDES]) {
    uint64_t largest = 0;
    for (enum side side = AFTER; side <= BEFORE; side++) {
        uint64_t scaled = multiply_divide(selection->totals[side], ratios[side].to, ratios[side].from);
        largest = scaled > largest ? scaled : largest;
        largest = selection->whole[side] > largest ? selection->whole[side] : largest;
    }
    return largest;
}

static void set_decimals(struct selection *selection, unsigned decimals) {
    uint64_t factor = power_of_ten(decimals - selection->decimals);
    for (enum side side = AFTER; side <= BEFORE; side++) {
        for (size_t stack = 0; stack < selection->stacks.count; stack++)
            selection->stacks.weights[side][stack] *= factor;
        for (size_t sample = 0; sample < selection->chart.count; sample++)
            selection->chart.weights[side][sample] *= factor;
        selection->totals[side] *= factor;
        selection->whole[side] *= factor;
    }
    for (size_t run = 0; run < selection->evidence.run_count; run++)
        selection->evidence.runs[run].scale *= (double)factor;
    selection->before_scaled *= factor;
    selection->decimals = decimals;
}

// What rounding a stack down took from it. Ties go by a hash of the stack, which no thread count changes.
struct remainder {
    uint64_t size, hash;
    size_t stack;
};

static int compare_remainders(const void *left, const void *right) {
    const struct remainder *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->hash != b->hash)
        return a->hash > b->hash ? -1 : 1;
    return (a->stack > b->stack) - (a->stack < b->stack);
}

static uint64_t *hash_paths(const struct selection *selection) {
    const struct node *nodes = selection->nodes;
    uint64_t *hashes = array_new(selection->node_count, sizeof *hashes);
    for (size_t node = 1; hashes && node < selection->node_count; node++)
        hashes[node] = (hashes[nodes[node].parent] + 1) * 0x9e3779b97f4a7c15U ^
                       stable_hash(name_text(selection->names, nodes[node].name));
    return hashes;
}

// Rounds down, and then up where that lost most, until the weights add up to the side's total.
static bool scale_stacks(const struct selection *selection, enum side side, struct ratio ratio) {
    const struct stacks *stacks = stacks_of(selection);
    uint64_t *weights = stacks->weights[side], total = selection->totals[side];
    struct remainder *remainders = NULL;
    size_t count = 0, capacity = 0;
    bool scaled = true;
    for (size_t i = 0; scaled && i < stacks->count; i++) {
        uint64_t weight = weights[i];
        if (weight == 0)
            continue;
        weights[i] = multiply_divide(weight, ratio.to, ratio.from);
        total -= weights[i];
        uint64_t lost = weight * ratio.to - weights[i] * ratio.from; // exact, though the products wrap
        scaled = !lost || ARRAY_RESERVE(remainders, capacity, count + 1);
        if (lost && scaled)
            remainders[count++] = (struct remainder){.size = lost, .stack = i};
    }
    uint64_t *hashes = scaled && count ? hash_paths(selection) : NULL;
    if (hashes) {
        for (size_t i = 0; i < count; i++)
            remainders[i].hash = hashes[stacks->leaves[remainders[i].stack]];
        qsort(remainders, count, sizeof *remainders, compare_remainders);
        for (size_t i = 0; i < total; i++)
            weights[remainders[i].stack]++;
    }
    scaled = scaled && (hashes || count == 0);
    free(remainders);
    free(hashes);
    return scaled;
}

static bool sum_chart_again(struct selection *selection) {
    stacks_destroy(&selection->stacks);
    return stacks_sum(&selection->stacks, &selection->chart, NULL, selection->node_count);
}

static bool scale_side(struct selection *selection, enum side side, struct ratio ratio) {
    selection->totals[side] = multiply_divide(selection->totals[side], ratio.to, ratio.from);
    selection->whole[side] = multiply_divide(selection->whole[side], ratio.to, ratio.from);
    for (size_t run = 0; run < selection->evidence.run_count; run++)
        if (selection->evidence.runs[run].side == side)
            selection->evidence.runs[run].scale *= (double)ratio.to / (double)ratio.from;
    return scale_stacks(selection, side, ratio) && (!selection->view.chart || sum_chart_again(selection));
}

const char *scale_sides(struct selection *selection) {
    struct ratio ratios[SIDES] = {mean_ratio(selection, AFTER), mean_ratio(selection, BEFORE)};
    struct ratio levelling = levelling_ratio(selection);
    if (levelling.to && levelling.from)
        ratios[BEFORE] =
            (struct ratio){levelling.to, saturating_multiply(levelling.from, ratios[AFTER].from)};
    if (!changes_weights(ratios[AFTER]) && !changes_weights(ratios[BEFORE]))
        return NULL;
    uint64_t largest = largest_weight(selection, ratios);
    if (largest > MAX_WEIGHT)
        return "a side is too large once it is scaled";
    if (changes_weights(levelling))
        selection->before_scaled = selection->view.normalize ? levelling.from : selection->totals[BEFORE];

    unsigned decimals = selection->decimals;
    for (enum side side = AFTER; side <= BEFORE; side++) {
        unsigned needed =
            changes_weights(ratios[side]) ? decimals_for_side(selection, side, ratios[side], largest) : 0;
        decimals = needed > decimals ? needed : decimals;
    }
    set_decimals(selection, decimals);
    selection->before_scaled /= side_run_count(selection, BEFORE);
    for (enum side side = AFTER; side <= BEFORE; side++)
        if (changes_weights(ratios[side]) && !scale_side(selection, side, ratios[side]))
            return OUT_OF_MEMORY;
    return NULL;
}
