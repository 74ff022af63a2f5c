#include "view/summaries.h"

void label_weights_destroy(struct label_weights *weights) {
    free(weights->items);
    dictionary_destroy(&weights->values);
    *weights = (struct label_weights){0};
}

static bool add_to_value(struct label_weights *weights, struct span value, uint64_t weight) {
    uint32_t entry = dictionary_find(&weights->values, value);
    if (entry == NO_ITEM) {
        if (!ARRAY_RESERVE(weights->items, weights->capacity, weights->count + 1))
            return false;
        entry = dictionary_add(&weights->values, value, 0);
        if (entry == NO_ITEM)
            return false;
        weights->items[weights->count++] = (flamec_label_weight){weights->values.entries[entry].text, 0};
    }
    weights->items[entry].weight += weight;
    return true;
}

static int compare_weights(const void *left, const void *right) {
    const flamec_label_weight *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return strcmp(a->value, b->value);
}

bool sum_by_label(struct label_weights *weights, const struct choice *choice, const struct profile *profile,
                  struct span key) {
    const struct series *series = choice->series[AFTER];
    size_t set_count = label_sets_count(&profile->labels);
    uint64_t *by_set = array_new(set_count, sizeof *by_set);
    bool summed = by_set;
    for (size_t row = 0; summed && series->labels && row < series->row_count; row++)
        by_set[series->labels[row]] += choice_row_value(choice, AFTER, series, row);
    for (uint32_t set = 0; summed && set < set_count; set++) {
        struct span value = labels_value(labels_text(&profile->labels, set), key);
        summed = !by_set[set] || !value.length || add_to_value(weights, value, by_set[set]);
    }
    if (weights->count > 1)
        qsort(weights->items, weights->count, sizeof *weights->items, compare_weights);
    free(by_set);
    return summed;
}

struct parts {
    struct window span;
    uint64_t length, count;
};

static int64_t start_of_part(const struct parts *parts, uint64_t part) {
    return parts->span.start + (int64_t)multiply_divide(parts->length, part, parts->count);
}

static struct window window_of_part(const struct parts *parts, uint64_t part) {
    return (struct window){start_of_part(parts, part), start_of_part(parts, part + 1)};
}

// The part that holds a time within the span, or the one before it.
static uint64_t part_near(const struct parts *parts, int64_t time) {
    return multiply_divide((uint64_t)(time - parts->span.start), parts->count, parts->length);
}

void sum_over_time(uint64_t *sums, size_t count, const struct choice *whole, struct window span) {
    memset(sums, 0, count * sizeof *sums);
    if (window_is_empty(span) || count == 0)
        return;
    struct parts parts = {span, (uint64_t)(span.end - span.start), count};
    struct choice choice = *whole;
    const struct series *series = choice.series[AFTER];
    uint64_t part = 0;
    choice.windows[AFTER] = window_of_part(&parts, part);
    for (size_t row = 0; row < series->row_count; row++) {
        struct window lasts =
            window_of(series->times ? series->times[row] : 0, series->durations ? series->durations[row] : 0);
        lasts = window_overlap(lasts, span);
        if (window_is_empty(lasts))
            continue;
        // Rows come nearly in order of time, so most lie in the same part as the one before.
        if (lasts.start < choice.windows[AFTER].start || lasts.start >= choice.windows[AFTER].end) {
            part = part_near(&parts, lasts.start);
            choice.windows[AFTER] = window_of_part(&parts, part);
        }
        sums[part] += choice_row_value(&choice, AFTER, series, row);
        while (choice.windows[AFTER].end < lasts.end) {
            choice.windows[AFTER] = window_of_part(&parts, ++part);
            sums[part] += choice_row_value(&choice, AFTER, series, row);
        }
    }
}
