#include "reshape/reshape.h"

// Scaled weights get decimals, so that no stack is rounded away, while the viewer's doubles stay exact.
enum { NORMALIZED_DECIMALS = 6 };
#define LARGEST_EXACT_DOUBLE ((uint64_t)1 << 53)

static uint64_t unfiltered_total(const struct profile *profile, unsigned column) {
    return profile->tree.totals[column] + profile->filtered_out[column];
}

static uint64_t scale_rounded(uint64_t weight, uint64_t to, uint64_t from) {
    uint64_t quotient = multiply_divide(weight, to, from);
    uint64_t remainder = weight * to - quotient * from; // exact, though the products wrap around
    return quotient + (remainder >= from - remainder);
}

static void normalize_before(struct profile *profile) {
    uint64_t to = unfiltered_total(profile, AFTER), from = unfiltered_total(profile, BEFORE);
    if (from == 0 || to == 0 || from == to)
        return;
    struct buffer note = {0};
    buffer_add_string(&note, "The before side is scaled to the same total, from ");
    buffer_add_grouped(&note, from, profile->decimals);
    buffer_printf(&note, " %s.", profile->unit);
    profile_note(profile, buffer_span(&note));
    buffer_destroy(&note);

    unsigned decimals = profile->decimals;
    for (uint64_t total = to > from ? to : from;
         decimals < NORMALIZED_DECIMALS && total < LARGEST_EXACT_DOUBLE / 10; total *= 10)
        decimals++;
    profile_set_decimals(profile, decimals);

    struct tree *tree = &profile->tree;
    tree->totals[BEFORE] = 0;
    for (size_t stack = 0; stack < tree->stack_count; stack++) {
        tree->weights[BEFORE][stack] = scale_rounded(tree->weights[BEFORE][stack], to, from);
        tree->totals[BEFORE] += tree->weights[BEFORE][stack];
    }
    profile->filtered_out[BEFORE] = scale_rounded(profile->filtered_out[BEFORE], to, from);
    tree_keep_columns(tree, 0, tree->column_count);
}

static bool add_before(struct profile *profile, struct profile *before, struct report *report) {
    if (profile->differential || before->differential)
        return report_fail(report, "--diff compares two plain profiles, and one of these has two weights a "
                                   "stack; if its names end in numbers, give --from folded");
    if (profile->tree.ordered)
        return report_fail(
            report, "--diff cannot apply to a flame chart or to slices: two recordings share no clock");
    if (profile->unit[0] && before->unit[0] && strcmp(profile->unit, before->unit) != 0)
        return report_fail(report,
                           "--diff cannot compare different units: %s before and %s after. Folded input "
                           "is in samples unless --countname says otherwise",
                           before->unit, profile->unit);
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
    return !profile_fault(profile) || report_fail(report, "%s", profile_fault(profile));
}
