// What goes into a series: totals, rows and buckets. rows.c finds and stores the rows.
#include "profile/series.h"

#include "base/sort.h"
#include "profile/rows.h"

#define MILLISECOND ((int64_t)1000000)
#define SECOND ((int64_t)BILLION)
#define FIRST_BUCKET (20 * MILLISECOND)

// A timeline of few buckets shows little, so from there on a series may have twice its rows. If even one or
// two buckets have more, it is the stacks and labels that are too many.
enum { FEW_BUCKETS = 48, FEWEST_BUCKETS = 2 };

void series_destroy(struct series *series) {
    if (series->removed_rows)
        rows_free_columns(series->removed_rows);
    free(series->removed_rows);
    rows_free_columns(series);
    buffer_destroy(&series->notes);
}

// ---- Buckets

int64_t next_bucket_width(int64_t width) {
    static const int64_t widths[] = {1000,          10000,        100000,      MILLISECOND,  10 * MILLISECOND,
                                     FIRST_BUCKET,  SECOND / 10,  SECOND / 5,  SECOND,       2 * SECOND,
                                     10 * SECOND,   20 * SECOND,  60 * SECOND, 120 * SECOND, 600 * SECOND,
                                     1200 * SECOND, 3600 * SECOND};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (widths[i] > width)
            return widths[i];
    return 2 * width;
}

// The sample's time is no longer its own, unless it lasts into the next bucket.
static void move_to_bucket(const struct series *series, struct sample *sample) {
    int64_t start = series->bucket_origin + floor_time(sample->time - series->bucket_origin, series->bucket);
    if (window_of(sample->time, sample->duration).end - start <= series->bucket) {
        sample->time = clamp_time(start);
        sample->duration = 0;
    }
}

static void put_row(struct series *series, struct sample sample) {
    if (series->bucket && series->some_have_time)
        move_to_bucket(series, &sample);
    rows_put(series, &sample);
}

static void expect_batch(const struct series *series, const struct sample_batch *batch) {
    struct sample moved[SAMPLES_A_BATCH];
    if (!series->bucket || !series->some_have_time || batch->count == 0)
        return;
    for (size_t i = 0; i < batch->count; i++) {
        moved[i] = batch->samples[i];
        moved[i].time = clamp_time(moved[i].time);
        if (moved[i].duration < (uint64_t)series->bucket)
            move_to_bucket(series, &moved[i]);
    }
    rows_prefetch(series, moved, batch->count);
}

// These tests can only turn true as samples come, so the final width does not depend on their order, nor on
// how threads shared them out.
static bool needs_wider_buckets(const struct series *series) {
    if (series->row_count <= series->most_rows || series->merging != MERGE_IN_BUCKETS ||
        !series->some_have_time || series->fault)
        return false;
    if (!series->bucket)
        return true;
    int64_t buckets = (series->span.end - series->span.start) / series->bucket;
    return buckets > (series->row_count / 2 > series->most_rows ? FEWEST_BUCKETS : FEW_BUCKETS);
}

// A row is put back at or before the place where it was read, so this needs no second copy.
static void set_bucket(struct series *series, int64_t width) {
    size_t count = series->row_count;
    series->bucket = width;
    series->row_count = 0;
    series_drop_index(series);
    for (size_t first = 0; first < count; first += SAMPLES_A_BATCH) {
        struct sample_batch batch;
        for (batch.count = 0; batch.count < SAMPLES_A_BATCH && first + batch.count < count; batch.count++)
            batch.samples[batch.count] = series_row(series, first + batch.count);
        expect_batch(series, &batch);
        for (size_t i = 0; i < batch.count; i++)
            put_row(series, batch.samples[i]);
    }
}

void series_use_buckets(struct series *series, int64_t least_width) {
    if (least_width > series->bucket)
        set_bucket(series, least_width);
    while (needs_wider_buckets(series))
        set_bucket(series, series->bucket ? next_bucket_width(series->bucket) : FIRST_BUCKET);
}

// ---- Adding

static void add_amount(struct amount *sum, uint64_t weight, uint64_t count) {
    sum->weight = saturating_add(sum->weight, weight);
    sum->count = saturating_add(sum->count, count);
}

static void track_period(struct series *series, const struct sample *sample) {
    if (!series->period && sample->count)
        series->period = sample->weight / sample->count;
    series->period_varies = !series->period || sample->billionths ||
                            sample->weight != saturating_multiply(series->period, sample->count);
}

// Rounding what comes before each end, and not the part itself, makes neighbouring parts add up exactly.
static uint64_t part_rounded_down(uint64_t amount, uint64_t from, uint64_t to, uint64_t whole) {
    return multiply_divide(amount, to, whole) - multiply_divide(amount, from, whole);
}

bool sample_clip(struct sample *sample, struct window window) {
    struct window inside = window_overlap(window, window_of(sample->time, sample->duration));
    if (window_is_empty(inside))
        return false;
    uint64_t whole = sample->duration;
    if (whole == 0)
        return true;
    uint64_t from = (uint64_t)(inside.start - sample->time), to = (uint64_t)(inside.end - sample->time);
    sample->weight = part_rounded_down(sample->weight, from, to, whole);
    // Counted from the other end, it is rounded up, so one event counts where it starts.
    sample->count = part_rounded_down(sample->count, whole - to, whole - from, whole);
    sample->time = inside.start;
    sample->duration = to - from;
    return sample->weight || sample->count;
}

// What is left of a batch of samples is still so many times their period.
static bool keep_part_in_cut(struct series *series, struct sample *sample) {
    struct amount whole = {sample->weight, sample->count};
    if (!sample_clip(sample, series->cut))
        sample->weight = sample->count = 0;
    if (series->metric.is_sampled_time && series_period(series))
        sample->weight = sample->count * series->period;
    series->total.weight -= whole.weight - sample->weight;
    series->total.count -= whole.count - sample->count;
    add_amount(&series->removed, whole.weight - sample->weight, whole.count - sample->count);
    return sample->weight || sample->count;
}

// Returns false if nothing is left of the sample.
static bool track_time(struct series *series, struct sample *sample) {
    sample->time = clamp_time(sample->time);
    if (sample->duration > (uint64_t)(LATEST_TIME - sample->time))
        sample->duration = (uint64_t)(LATEST_TIME - sample->time);
    if (!series->some_have_time)
        series_drop_index(series);
    series->some_have_time = true;
    series->is_sorted = false;
    if (series->is_cut && !keep_part_in_cut(series, sample))
        return false;
    series->span = window_union(series->span, window_of(sample->time, sample->duration));
    if (sample->duration > series->longest)
        series->longest = sample->duration;
    return true;
}

void series_cut(struct series *series, struct window window) {
    size_t count = series->row_count;
    series->is_cut = true;
    series->cut = window;
    series->merging = MERGE_IN_BUCKETS;
    series->bucket_origin = window.start == INT64_MIN ? 0 : clamp_time(window.start);
    series->row_count = 0;
    series->span = (struct window){0, 0};
    for (size_t row = 0; row < count; row++) {
        struct sample sample = series_row(series, row);
        if (keep_part_in_cut(series, &sample)) {
            series->span = window_union(series->span, window_of(sample.time, sample.duration));
            rows_put(series, &sample);
        }
    }
    series_use_buckets(series, 0);
}

void series_add(struct series *series, const struct sample *given) {
    if (!given->weight && !given->count && !given->billionths)
        return;
    struct sample sample = *given;
    add_amount(&series->total, sample.weight, sample.count);
    if (!series->period_varies)
        track_period(series, &sample);
    if (sample.has_time) {
        if (!track_time(series, &sample))
            return;
    } else {
        series->some_lack_time = true;
        sample.time = 0;
        sample.duration = 0;
    }
    if (series->merging != MERGE_NOTHING)
        sample.place = 0;
    put_row(series, sample);
    if (series->row_count > series->most_rows)
        series_use_buckets(series, 0);
}

void series_add_batch(struct series *series, struct sample_batch *batch) {
    expect_batch(series, batch);
    for (size_t i = 0; i < batch->count; i++)
        series_add(series, &batch->samples[i]);
    batch->count = 0;
}

static struct sample mapped_row(const struct series *series, size_t row, const struct row_map *map) {
    struct sample sample = series_row(series, row);
    if (map->nodes)
        sample.node = map->nodes[sample.node];
    if (map->labels)
        sample.labels = map->labels[sample.labels];
    sample.place += map->first_place;
    return sample;
}

static void remove_sample(struct series *series, struct sample sample) {
    add_amount(&series->removed, sample.weight, sample.count);
    if (!sample.labels && !sample.has_time)
        return;
    if (!series->removed_rows) {
        series->removed_rows = malloc(sizeof *series->removed_rows);
        if (!series->removed_rows) {
            series->fault = OUT_OF_MEMORY;
            return;
        }
        *series->removed_rows = (struct series){.merging = MERGE_UNTIMED_ONLY, .most_rows = SIZE_MAX};
    }
    sample.node = ROOT;
    series_add(series->removed_rows, &sample);
    if (series->removed_rows->fault)
        series->fault = series->removed_rows->fault;
}

void series_add_all(struct series *into, const struct series *from, const struct row_map *map) {
    if (from->is_cut && !into->is_cut)
        series_cut(into, from->cut);
    if (from->is_cut && (from->cut.start != into->cut.start || from->cut.end != into->cut.end))
        into->fault = RANGE_HAS_MOVED;
    if (from->bucket > into->bucket) {
        into->bucket_origin = into->bucket ? into->bucket_origin : from->bucket_origin;
        series_use_buckets(into, from->bucket);
    }
    struct sample_batch batch = {.count = 0};
    for (size_t row = 0; row < from->row_count; row++) {
        struct sample sample = mapped_row(from, row, map);
        if (sample.node == DROPPED)
            remove_sample(into, sample);
        else
            sample_batch_add(&batch, into, &sample);
        if (sample.node < into->nodes_indexed)
            __builtin_prefetch(&into->row_of_node[sample.node]);
    }
    series_add_batch(into, &batch);
    // The rest is what rows cannot tell once samples share them.
    add_amount(&into->removed, from->removed.weight, from->removed.count);
    into->period_varies |= from->period_varies;
    into->span = window_union(into->span, from->span);
    if (from->total.weight > MAX_WEIGHT) // a row's weight may have wrapped around
        into->total.weight = UINT64_MAX;
    if (from->fault)
        into->fault = from->fault;
    series_use_buckets(into, 0);
}

void series_remap(struct series *series, const struct row_map *map) {
    size_t count = series->row_count;
    series->row_count = 0;
    series_drop_index(series);
    for (size_t row = 0; row < count; row++) {
        struct sample sample = mapped_row(series, row, map);
        if (sample.node == DROPPED) {
            series->total.weight -= sample.weight;
            series->total.count -= sample.count;
            remove_sample(series, sample);
        } else {
            rows_put(series, &sample);
        }
    }
}

void series_sort_by_time(struct series *series) {
    if (series->is_sorted || !series->times)
        return;
    uint32_t *order = order_new(series->row_count);
    uint64_t *keys = array_new(series->row_count, sizeof *keys);
    for (size_t row = 0; keys && row < series->row_count; row++)
        keys[row] = (uint64_t)(series->times[row] + LATEST_TIME);
    series->is_sorted =
        order && keys && order_sort(order, series->row_count, keys) && rows_reorder(series, order);
    if (!series->is_sorted)
        series->fault = OUT_OF_MEMORY;
    free(order);
    free(keys);
}
