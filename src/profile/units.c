#include "profile/units.h"

// A total that is too large for nine decimals may be rounded to this many, and no fewer.
enum { LEAST_DECIMALS = 6 };

static void multiply_weights(struct series *series, uint64_t factor) {
    for (size_t row = 0; row < series->row_count; row++)
        series->weights[row] *= factor;
    series->total.weight = saturating_multiply(series->total.weight, factor);
    series->removed.weight = saturating_multiply(series->removed.weight, factor);
    series->metric.waiting = saturating_multiply(series->metric.waiting, factor);
    series->period = saturating_multiply(series->period, factor);
}

void series_match_decimals(struct series *a, struct series *b) {
    struct series *coarse = a->metric.decimals < b->metric.decimals ? a : b, *fine = coarse == a ? b : a;
    uint64_t factor = power_of_ten(fine->metric.decimals - coarse->metric.decimals);
    if (factor == 1)
        return;
    multiply_weights(coarse, factor);
    if (coarse->removed_rows)
        multiply_weights(coarse->removed_rows, factor);
    coarse->metric.decimals = fine->metric.decimals;
}

static struct decimal row_value(const struct series *series, size_t row) {
    return (struct decimal){series->weights[row], series->billionths[row]};
}

// The fewest that lose nothing or, if the total would not fit with those, as many as do.
static unsigned choose_decimals(const struct series *series) {
    unsigned most = DECIMAL_PLACES - series->metric.decimals, decimals = 0;
    struct decimal total = {series->total.weight, 0};
    for (size_t row = 0; row < series->row_count; row++)
        while (decimals < most && series->billionths[row] % power_of_ten(DECIMAL_PLACES - decimals))
            decimals++;
    while (decimals > LEAST_DECIMALS && decimal_scaled(total, decimals) > MAX_WEIGHT / 2)
        decimals--;
    return decimals;
}

void series_join_fractions(struct series *series) {
    if (!series->billionths)
        return;
    unsigned decimals = choose_decimals(series);
    uint64_t total = series->total.weight > MAX_WEIGHT ? UINT64_MAX : 0;
    for (size_t row = 0; row < series->row_count; row++) {
        series->weights[row] = decimal_scaled(row_value(series, row), decimals);
        total = saturating_add(total, series->weights[row]);
    }
    series->total.weight = total;
    series->metric.waiting = saturating_multiply(series->metric.waiting, power_of_ten(decimals));
    series->metric.decimals += decimals;
    free(series->billionths);
    series->billionths = NULL;
}

static void copy_counts_to_weights(struct series *series) {
    for (size_t row = 0; row < series->row_count; row++)
        series->weights[row] = series->counts ? series->counts[row] : 0;
    series->total.weight = series->total.count;
    series->removed.weight = series->removed.count;
}

void series_weigh_by_count(struct series *series) {
    struct metric *metric = &series->metric;
    metric->waiting = series_period(series) ? metric->waiting / series_period(series) : 0;
    metric->unit = metric->count_unit;
    metric->title = metric->count_title[0] ? metric->count_title : metric->title;
    metric->decimals = 0;
    metric->is_sampled_time = false;
    series->period = 1;
    series->period_varies = false;
    copy_counts_to_weights(series);
    if (series->removed_rows)
        copy_counts_to_weights(series->removed_rows);
}
