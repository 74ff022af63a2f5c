// The samples go into a series of their own first, which merges them in the file's buckets. Its rows are then
// sorted, so that the bytes do not depend on the threads that read them, and neighbours differ little.
#include "stored/encode_rows.h"

#include "base/sort.h"
#include "view/chart_order.h"

// Exact times cost about three bytes a sample more than buckets do.
enum { MOST_EXACT_SAMPLES = 50000, WIDEST_FIRST_BUCKET = 20000000, FEWEST_FIRST_BUCKETS = 1000 };

bool series_needs_rows(const struct series *series) {
    return series->labels || series->counts || series->some_have_time || series->merging == MERGE_NOTHING;
}

// ---- Gathering

// The viewer's heat map has rows of 20 ms. A short recording would get too few of those.
static int64_t first_bucket_width(struct window span) {
    int64_t width = next_bucket_width(0);
    while (width < WIDEST_FIRST_BUCKET &&
           next_bucket_width(width) <= (span.end - span.start) / FEWEST_FIRST_BUCKETS)
        width = next_bucket_width(width);
    return width;
}

static size_t count_taken(const struct stored_samples *samples, struct row_range rows) {
    size_t count = 0;
    for (size_t i = 0; i < rows.end - rows.first; i++)
        count += samples->nodes[i] != DROPPED;
    return count;
}

// A part of a wait is no longer its count times any period. A part of a batch of samples is.
static uint64_t period_to_store(const struct series *series) {
    bool holds = series->metric.is_sampled_time || !series->durations;
    return holds && series_period(series) <= INT64_MAX ? series_period(series) : 0;
}

static struct row_layout choose_layout(const struct stored_samples *samples, struct row_range rows) {
    const struct selection *selection = samples->selection;
    const struct series *series = selection->choice.series[AFTER];
    struct row_layout layout = {.timed = series_is_timed(series) && !selection->profile->mixes_clocks,
                                .ordered = (series->merging == MERGE_NOTHING || selection->view.chart) &&
                                           !series->bucket,
                                .period = period_to_store(series)};
    layout.exact = layout.timed && !series->bucket &&
                   (layout.ordered || count_taken(samples, rows) <= MOST_EXACT_SAMPLES);
    return layout;
}

// Buckets start with the recording, so that a range of whole seconds from there takes whole buckets.
static struct series series_for(const struct stored_samples *samples, const struct row_layout *layout) {
    const struct series *series = samples->selection->choice.series[AFTER];
    struct window span = samples->selection->profile->spans[AFTER];
    if (layout->ordered)
        return (struct series){.merging = MERGE_NOTHING, .most_rows = SIZE_MAX};
    if (layout->exact || !layout->timed)
        return (struct series){.bucket = 1, .most_rows = SIZE_MAX};
    if (series->bucket)
        return (struct series){.bucket = series->bucket,
                               .bucket_origin = series->bucket_origin,
                               .most_rows = samples->most_rows};
    struct window taken = window_overlap(span, samples->selection->choice.windows[AFTER]);
    return (struct series){
        .bucket = first_bucket_width(taken), .bucket_origin = span.start, .most_rows = samples->most_rows};
}

static void gather(struct series *stored, const struct stored_samples *samples, struct row_range rows,
                   const struct row_layout *layout) {
    const struct choice *choice = &samples->selection->choice;
    struct sample_batch batch = {.count = 0};
    for (size_t row = rows.first; row < rows.end; row++) {
        struct sample sample;
        uint32_t node = samples->nodes[row - rows.first];
        if (node == DROPPED || !choice_take(choice, AFTER, choice->series[AFTER], row, &sample))
            continue;
        sample.node = samples->leaf_numbers[node];
        sample.has_time = layout->timed;
        if (layout->period)
            sample.weight = sample.count * layout->period;
        sample_batch_add(&batch, stored, &sample);
    }
    series_add_batch(stored, &batch);
    series_drop_index(stored);
}

// ---- Order

static uint32_t set_number(const struct series *stored, const struct stored_samples *samples, size_t row) {
    return stored->labels ? samples->set_numbers[stored->labels[row]] : NO_LABELS;
}

static uint32_t *order_by_time(const struct series *stored, const struct stored_samples *samples) {
    size_t count = stored->row_count;
    uint32_t *order = order_new(count);
    uint64_t *keys = array_new(count, sizeof *keys);
    bool sorted = order && keys && (!stored->durations || order_sort(order, count, stored->durations));
    for (size_t row = 0; sorted && row < count; row++)
        keys[row] = (uint64_t)set_number(stored, samples, row) << 32 | stored->nodes[row];
    sorted = sorted && order_sort(order, count, keys);
    // Without durations all times are those of buckets, whose numbers have far fewer digits to sort by.
    uint64_t step = stored->durations ? 1 : (uint64_t)stored->bucket;
    for (size_t row = 0; sorted && stored->times && row < count; row++)
        keys[row] = (uint64_t)(stored->times[row] - (stored->span.start - stored->bucket)) / step;
    sorted = sorted && (!stored->times || order_sort(order, count, keys));
    free(keys);
    if (!sorted)
        free(order);
    return sorted ? order : NULL;
}

static uint32_t *order_for_chart(const struct series *stored, const struct stored_samples *samples) {
    uint32_t *lanes = number_lanes(&samples->selection->profile->labels);
    uint32_t *order = lanes ? order_rows_as_chart(stored, lanes) : NULL;
    free(lanes);
    return order;
}

// ---- Bytes

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void settle_layout(struct row_layout *layout, const struct series *stored, int64_t recording_start) {
    layout->count = stored->row_count;
    uint64_t grain = 0, tick = 0;
    for (size_t row = 0; row < stored->row_count && grain != 1; row++)
        grain = common_divisor(stored->weights[row], grain);
    layout->grain = grain && grain <= INT64_MAX ? grain : 1;
    if (!layout->timed)
        return;
    for (size_t row = 0; layout->exact && row < stored->row_count && tick != 1; row++)
        tick = common_divisor((uint64_t)llabs(series_row(stored, row).time - recording_start), tick);
    if (layout->exact) {
        layout->bucket = tick && tick <= LATEST_TIME ? (int64_t)tick : 1;
    } else {
        layout->bucket = stored->bucket;
        layout->origin = (stored->bucket_origin - recording_start) % stored->bucket;
        layout->origin -= layout->origin > 0 ? stored->bucket : 0;
    }
}

// The numbers before, for the sections that hold steps.
struct last_numbers {
    int64_t leaf, bucket;
};

static void add_time(struct encoded_rows *rows, struct last_numbers *last, int64_t since_origin,
                     uint64_t duration, bool has_durations) {
    int64_t bucket_start = floor_time(since_origin, rows->layout.bucket);
    buffer_add_step(&rows->sections[TIMES], &last->bucket, bucket_start / rows->layout.bucket);
    if (has_durations)
        buffer_add_varint(&rows->sections[DURATIONS], duration);
    if (duration)
        buffer_add_varint(&rows->sections[DURATIONS], (uint64_t)(since_origin - bucket_start));
}

// Which columns a series has may depend on the order in which samples came, and what is in them does not.
static void drop_if_zeros(struct buffer *section) {
    for (size_t i = 0; i < section->length; i++)
        if (section->data[i])
            return;
    buffer_clear(section);
}

static void add_rows(struct encoded_rows *rows, const struct series *stored, const uint32_t *order,
                     const struct stored_samples *samples) {
    int64_t origin = samples->selection->profile->spans[AFTER].start + rows->layout.origin;
    struct last_numbers last = {0, 0};
    for (size_t i = 0; i < stored->row_count; i++) {
        struct sample sample = series_row(stored, order[i]);
        buffer_add_step(&rows->sections[LEAVES], &last.leaf, sample.node);
        if (stored->labels)
            buffer_add_varint(&rows->sections[LABELS], samples->set_numbers[sample.labels]);
        if (rows->layout.timed)
            add_time(rows, &last, sample.time - origin, sample.duration, stored->durations);
        if (stored->counts)
            buffer_add_varint(&rows->sections[COUNTS], sample.count);
        if (!rows->layout.period)
            buffer_add_varint(&rows->sections[WEIGHTS], sample.weight / rows->layout.grain);
    }
    for (enum row_section section = 0; section < ROW_SECTION_COUNT; section++)
        drop_if_zeros(&rows->sections[section]);
}

const char *encode_samples(struct encoded_rows *rows, const struct stored_samples *samples) {
    const struct choice *choice = &samples->selection->choice;
    struct row_range range = choice_rows(choice, AFTER);
    rows->layout = choose_layout(samples, range);
    struct series stored = series_for(samples, &rows->layout);
    gather(&stored, samples, range, &rows->layout);
    uint32_t *order = NULL;
    if (!stored.fault)
        order = rows->layout.ordered ? order_for_chart(&stored, samples) : order_by_time(&stored, samples);
    const char *fault = stored.fault ? stored.fault : order ? NULL : OUT_OF_MEMORY;
    if (order) {
        settle_layout(&rows->layout, &stored, samples->selection->profile->spans[AFTER].start);
        add_rows(rows, &stored, order, samples);
    }
    free(order);
    series_destroy(&stored);
    return fault;
}

size_t encode_chart(struct encoded_rows *rows, const struct selection *selection,
                    const uint32_t *leaf_numbers) {
    const struct stacks *chart = &selection->chart;
    bool has_lanes = chart->count && selection->chart_lanes[0] != selection->chart_lanes[chart->count - 1];
    size_t lane_count = 0;
    int64_t last_leaf = 0;
    rows->layout = (struct row_layout){.count = chart->count, .ordered = true, .grain = 1};
    for (size_t sample = 0; sample < chart->count; sample++) {
        buffer_add_step(&rows->sections[LEAVES], &last_leaf, leaf_numbers[chart->leaves[sample]]);
        if (has_lanes) {
            lane_count += sample == 0 || selection->chart_lanes[sample] != selection->chart_lanes[sample - 1];
            buffer_add_varint(&rows->sections[LABELS], lane_count);
        }
        for (enum side side = AFTER; side < selection_side_count(selection); side++)
            buffer_add_varint(&rows->sections[WEIGHTS], chart->weights[side][sample]);
    }
    return lane_count;
}
