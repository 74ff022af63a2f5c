#include "reshape/reshape.h"

// Scaled weights get decimals, unless all are large, while the viewer's doubles can hold them exactly.
enum { USUAL_DECIMALS = 3, MOST_DECIMALS = 6, LARGE_WEIGHT = 100000, LEAST_WEIGHT = 100 };
#define LARGEST_EXACT_DOUBLE ((uint64_t)1 << 53)

struct ratio {
    uint64_t to, from;
};

static unsigned choose_decimals(const struct profile *profile, struct ratio ratio) {
    const uint64_t *weights = profile->tree.weights[BEFORE];
    uint64_t least = UINT64_MAX, total = ratio.to > ratio.from ? ratio.to : ratio.from;
    for (size_t stack = 0; stack < profile->tree.stack_count; stack++)
        least = weights[stack] && weights[stack] < least ? weights[stack] : least;
    unsigned decimals = profile->decimals;
    for (; decimals < MOST_DECIMALS && total < LARGEST_EXACT_DOUBLE / 10; decimals++, total *= 10) {
        if (multiply_divide(least, ratio.to, ratio.from) >=
            (decimals < USUAL_DECIMALS ? LARGE_WEIGHT : LEAST_WEIGHT))
            break;
        least = saturating_multiply(least, 10);
    }
    return decimals;
}

// What rounding a stack down took from it. Ties go by a hash of the stack, which no thread count changes.
struct remainder {
    uint64_t size, hash;
    uint32_t stack;
};

static int compare_remainders(const void *left, const void *right) {
    const struct remainder *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->hash != b->hash ? (a->hash > b->hash ? -1 : 1) : (a->stack > b->stack) - (a->stack < b->stack);
}

static uint64_t *hash_paths(const struct profile *profile) {
    const struct tree *tree = &profile->tree;
    uint64_t *hashes = array_new(tree->node_count, sizeof *hashes);
    for (size_t node = 1; hashes && node < tree->node_count; node++)
        hashes[node] = (hashes[tree->nodes[node].parent] + 1) * 0x9e3779b97f4a7c15U ^
                       stable_hash(name_text(&profile->names, tree->nodes[node].name));
    return hashes;
}

// Rounds down, and then up where that lost most, until the total is exact.
static void scale_before(struct profile *profile, struct ratio ratio) {
    struct tree *tree = &profile->tree;
    uint64_t *weights = tree->weights[BEFORE], *hashes = hash_paths(profile);
    struct remainder *remainders = hashes ? array_new(tree->stack_count, sizeof *remainders) : NULL;
    uint64_t missing = tree->totals[BEFORE] = multiply_divide(tree->totals[BEFORE], ratio.to, ratio.from);
    for (uint32_t stack = 0; remainders && stack < tree->stack_count; stack++) {
        uint64_t scaled = multiply_divide(weights[stack], ratio.to, ratio.from);
        // Exact, though the products wrap around.
        uint64_t lost = weights[stack] * ratio.to - scaled * ratio.from;
        remainders[stack] = (struct remainder){lost, hashes[tree->stack_nodes[stack]], stack};
        missing -= weights[stack] = scaled;
    }
    if (remainders) {
        qsort(remainders, tree->stack_count, sizeof *remainders, compare_remainders);
        for (size_t i = 0; i < missing; i++)
            weights[remainders[i].stack]++;
    } else {
        tree->fault = OUT_OF_MEMORY;
    }
    free(remainders);
    free(hashes);
}

static void normalize_before(struct profile *profile) {
    struct ratio ratio = {profile_unfiltered_total(profile, AFTER),
                          profile_unfiltered_total(profile, BEFORE)};
    if (ratio.from == 0 || ratio.to == 0 || ratio.from == ratio.to)
        return;
    struct buffer note = {0};
    buffer_add_string(&note, "The before side is scaled to the same total, from ");
    buffer_add_grouped(&note, ratio.from, profile->decimals);
    buffer_printf(&note, " %s.", profile->unit);
    profile_note(profile, buffer_span(&note));
    profile->notes.failed |= note.failed;
    buffer_destroy(&note);

    profile_set_decimals(profile, choose_decimals(profile, ratio));
    scale_before(profile, ratio);
    profile->filtered_out[BEFORE] = profile_unfiltered_total(profile, AFTER) - profile->tree.totals[BEFORE];
    tree_keep_columns(&profile->tree, 0, profile->tree.column_count);
}

static bool add_before(struct profile *profile, struct profile *before, struct report *report) {
    if (profile->differential || before->differential)
        return report_fail(report, "--diff compares two plain profiles, and one of these has two weights a "
                                   "stack; if its names end in numbers, give --from folded");
    if (profile->tree.ordered)
        return report_fail(
            report, "--diff cannot apply to a flame chart or to slices: two recordings share no clock");
    if (before->tree.stack_count == 0)
        report_warn(report, "--diff: the before side has no stacks");
    else if (!profile_check_measures(before, profile, "--diff", report))
        return false;
    profile_merge(profile, before, BEFORE);
    profile->differential = true;
    return true;
}

bool reshape_diff(struct profile *profile, struct profile *before, bool normalize, struct report *report) {
    if (before && !add_before(profile, before, report))
        return false;
    if (!profile->differential)
        return report_fail(report,
                           "--normalize needs two sides: give --diff BEFORE, or input with two weights");
    if (normalize && !profile_fault(profile))
        normalize_before(profile);
    return profile_check(profile, report);
}
