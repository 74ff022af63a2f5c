#include "compare/noise.h"

#include "base/id_map.h"
#include "compare/quantiles.h"

#include <math.h>

// The chance that any of a comparison's tests takes noise for change.
#define FALSE_ALARMS 0.05

// Input whose least weight is more than its total divided by this is not taken to be made of such samples.
enum { FEWEST_SAMPLES = 1000 };

static unsigned size_class(const struct noise *noise, const uint64_t weights[SIDES]) {
    double size = (double)weights[AFTER] + (double)weights[BEFORE];
    unsigned level = 0;
    for (; level + 1 < SIZE_CLASSES && size < noise->whole; level++)
        size *= 2;
    return level;
}

// Each test gets a part of FALSE_ALARMS in proportion to its size, so that thousands of tiny functions do not
// hide a change in a large one. A function and its only callee have equal weights, and are one test. Returns
// 0 when memory has run out.
static double count_tests(const struct noise *noise, const struct functions *functions) {
    struct id_map seen = {0};
    double tests = 1; // the whole
    for (size_t i = 0; i < 2 * functions->count; i++) {
        const uint64_t *weights = i % 2 ? functions->items[i / 2].self : functions->items[i / 2].total;
        unsigned level = size_class(noise, weights);
        if (level == 0 || !(weights[AFTER] || weights[BEFORE]))
            continue;
        const struct id_map_entry *first =
            id_map_insert(&seen, weights[AFTER] * 0x9e3779b97f4a7c15U + weights[BEFORE], i);
        if (first && first->value == i)
            tests += ldexp(1, -(int)level);
    }
    tests = seen.failed ? 0 : tests;
    id_map_destroy(&seen);
    return tests;
}

static double weight_of_sample(const struct selection *selection, enum side side) {
    uint64_t count = 0;
    for (size_t node = 0; node < selection->node_count; node++)
        count += selection->evidence.counts[side][node];
    return count ? (double)selection->totals[side] / (double)count : 0;
}

// A rare function can have 1 in every run of one side and 0 in every run of the other, by chance. Those runs
// agree only because weights come in steps.
static double least_step(const struct selection *selection) {
    const struct evidence *evidence = &selection->evidence;
    double least = (double)selection_size(selection) / FEWEST_SAMPLES;
    for (const struct run *run = evidence->runs; run < evidence->runs + evidence->run_count; run++)
        for (size_t row = 0; row < run->row_count; row++) {
            double weight = (double)run->rows[row].weight * run->scale;
            least = weight < least ? weight : least;
        }
    return least;
}

bool noise_init(struct noise *noise, const struct selection *selection, const struct functions *functions) {
    *noise = (struct noise){.has_counts = selection->evidence.counts[AFTER],
                            .has_runs = selection->evidence.runs,
                            .runs = {side_run_count(selection, AFTER), side_run_count(selection, BEFORE)},
                            .whole = (double)selection->totals[AFTER] + (double)selection->totals[BEFORE],
                            .sample_ratio = 1};
    if (!noise_is_known(noise))
        return true;
    if (noise->has_counts) {
        double after = weight_of_sample(selection, AFTER), before = weight_of_sample(selection, BEFORE);
        noise->sample_ratio = after > 0 && before > 0 ? before / after : 1;
    } else {
        noise->least_spread = least_step(selection);
    }
    double tests = count_tests(noise, functions);
    if (tests == 0)
        return false;
    double chance = FALSE_ALARMS / tests;
    for (int level = 0; level < SIZE_CLASSES; level++) {
        noise->sampling_limits[level] = normal_limit(ldexp(chance, -level));
        if (noise->has_runs)
            noise->spread_limits[level] =
                student_limit(ldexp(chance, -level), selection->evidence.run_count - 2);
    }
    return true;
}

double margin_of(const struct noise *noise, struct scatter scatter, const uint64_t weights[SIDES]) {
    if (weights[AFTER] == 0 && weights[BEFORE] == 0)
        return 0;
    unsigned level = size_class(noise, weights);
    // If nothing changed, each side's samples also tell of the other's variance. That matters where a side
    // has few because its samples are heavy.
    double after = scatter.variances[AFTER], before = scatter.variances[BEFORE];
    double variance = fmax(after + before, after * noise->sample_ratio + before / noise->sample_ratio);
    double margin = noise->sampling_limits[level] * sqrt(variance);
    if (!noise->has_runs)
        return margin;
    double after_runs = (double)noise->runs[AFTER], before_runs = (double)noise->runs[BEFORE];
    double spread = fmax(sqrt(scatter.squares / (after_runs + before_runs - 2)), noise->least_spread);
    return fmax(margin, noise->spread_limits[level] * spread * sqrt(1 / after_runs + 1 / before_runs));
}
