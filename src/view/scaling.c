#include "view/scaling.h"

#include "view/range.h"

// Scaled weights get decimals, unless all are large, while the viewer's doubles can hold them exactly.
enum { USUAL_DECIMALS = 3, MOST_DECIMALS = 6, LARGE_WEIGHT = 100000, LEAST_WEIGHT = 100 };
#define LARGEST_EXACT_DOUBLE ((uint64_t)1 << 53)

struct ratio {
    uint64_t to, from;
};

// The weights to scale: those of the nodes or, in a chart, of the samples.
struct stacks {
    uint64_t *weights;
    const uint32_t *nodes; // NULL if they go by node
    size_t count;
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

static struct ratio choose_ratio(const struct selection *selection) {
    if (selection->view.normalize)
        return (struct ratio){unfiltered_total(selection, AFTER), unfiltered_total(selection, BEFORE)};
    if (selection->choice.series[BEFORE] == selection->choice.series[AFTER])
        return (struct ratio){shown_length(selection, AFTER), shown_length(selection, BEFORE)};
    return (struct ratio){1, 1};
}

static unsigned choose_decimals(const struct selection *selection, struct stacks stacks, struct ratio ratio) {
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < stacks.count; i++)
        if (stacks.weights[i] && stacks.weights[i] < least)
            least = stacks.weights[i];
    uint64_t largest = multiply_divide(selection->totals[BEFORE], ratio.to, ratio.from);
    for (enum side side = AFTER; side <= BEFORE; side++)
        largest = selection->whole[side] > largest ? selection->whole[side] : largest;

    unsigned decimals = selection->decimals;
    for (; decimals < MOST_DECIMALS && largest < LARGEST_EXACT_DOUBLE / 10; decimals++) {
        uint64_t fine_enough = decimals < USUAL_DECIMALS ? LARGE_WEIGHT : LEAST_WEIGHT;
        if (multiply_divide(least, ratio.to, ratio.from) >= fine_enough)
            break;
        least = saturating_multiply(least, 10);
        largest *= 10;
    }
    return decimals;
}

static void set_decimals(struct selection *selection, unsigned decimals) {
    uint64_t factor = power_of_ten(decimals - selection->decimals);
    for (enum side side = AFTER; side <= BEFORE; side++) {
        for (size_t node = 0; node < selection->node_count; node++)
            selection->self[side][node] *= factor;
        for (size_t sample = 0; sample < selection->chart.count; sample++)
            selection->chart.weights[side][sample] *= factor;
        selection->totals[side] *= factor;
        selection->whole[side] *= factor;
    }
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

// Rounds down, and then up where that lost most, until the weights add up to `total`.
static bool scale_stacks(const struct selection *selection, struct stacks stacks, struct ratio ratio,
                         uint64_t total) {
    uint64_t *hashes = hash_paths(selection);
    struct remainder *remainders = NULL;
    size_t count = 0, capacity = 0;
    bool scaled = hashes;
    for (size_t i = 0; scaled && i < stacks.count; i++) {
        uint64_t weight = stacks.weights[i];
        stacks.weights[i] = multiply_divide(weight, ratio.to, ratio.from);
        total -= stacks.weights[i];
        uint64_t lost = weight * ratio.to - stacks.weights[i] * ratio.from; // exact, though the products wrap
        scaled = !lost || ARRAY_RESERVE(remainders, capacity, count + 1);
        if (lost && scaled)
            remainders[count++] = (struct remainder){lost, hashes[stacks.nodes ? stacks.nodes[i] : i], i};
    }
    if (scaled && count) {
        qsort(remainders, count, sizeof *remainders, compare_remainders);
        for (size_t i = 0; i < total; i++)
            stacks.weights[remainders[i].stack]++;
    }
    free(remainders);
    free(hashes);
    return scaled;
}

static void sum_chart_again(struct selection *selection) {
    const struct chart_samples *chart = &selection->chart;
    memset(selection->self[BEFORE], 0, selection->node_count * sizeof(uint64_t));
    for (size_t sample = 0; sample < chart->count; sample++)
        selection->self[BEFORE][chart->nodes[sample]] += chart->weights[BEFORE][sample];
}

const char *scale_before(struct selection *selection) {
    struct ratio ratio = choose_ratio(selection);
    if (ratio.from == 0 || ratio.to == 0 || ratio.from == ratio.to)
        return NULL;
    if (multiply_divide(selection->totals[BEFORE], ratio.to, ratio.from) > MAX_WEIGHT)
        return "the before side is too large once it is scaled";
    struct chart_samples *chart = &selection->chart;
    struct stacks stacks = selection->view.chart
                               ? (struct stacks){chart->weights[BEFORE], chart->nodes, chart->count}
                               : (struct stacks){selection->self[BEFORE], NULL, selection->node_count};
    selection->before_scaled = selection->view.normalize ? ratio.from : selection->totals[BEFORE];
    set_decimals(selection, choose_decimals(selection, stacks, ratio));
    selection->totals[BEFORE] = multiply_divide(selection->totals[BEFORE], ratio.to, ratio.from);
    selection->whole[BEFORE] = multiply_divide(selection->whole[BEFORE], ratio.to, ratio.from);
    if (!scale_stacks(selection, stacks, ratio, selection->totals[BEFORE]))
        return OUT_OF_MEMORY;
    if (selection->view.chart)
        sum_chart_again(selection);
    return NULL;
}
