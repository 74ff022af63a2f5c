#include "profile/builder.h"

#include "profile/units.h"

bool builder_init(struct builder *builder, struct wants wants) {
    *builder = (struct builder){.wants = wants};
    return profile_init(&builder->profile);
}

void builder_destroy(struct builder *builder) {
    profile_destroy(&builder->profile);
    buffer_destroy(&builder->uses);
}

void builder_fail(struct builder *builder, const char *fault) {
    profile_fail(&builder->profile, fault);
}

void builder_note(struct builder *builder, struct span note) {
    notes_add(&builder->profile.notes, note);
}

// ---- Metrics

static struct series *series_of(const struct builder *builder, uint32_t series) {
    return series < builder->uses.length ? &builder->profile.series[series] : NULL;
}

static void add_batch(struct builder *builder) {
    if (builder->batch.count)
        series_add_batch(&builder->profile.series[builder->batch_series], &builder->batch);
}

static uint32_t find_series(const struct builder *builder, const char *name, enum side side) {
    for (uint32_t id = 0; id < builder->uses.length; id++) {
        const struct series *series = series_of(builder, id);
        if (series->side == side && strcmp(series->metric.name, name) == 0)
            return id;
    }
    return NO_ITEM;
}

static uint32_t declare(struct builder *builder, const struct metric *metric, enum side side) {
    // The name that is kept has been cleaned, so the one given may have to be before it is found.
    uint32_t known = find_series(builder, metric->name ? metric->name : "", side);
    if (known == NO_ITEM)
        known = find_series(builder, profile_keep_text(&builder->profile, metric->name), side);
    if (known != NO_ITEM)
        return known;
    if (!buffer_reserve(&builder->uses, 1)) {
        builder_fail(builder, OUT_OF_MEMORY);
        return NO_ITEM;
    }
    const struct series *series = profile_add_series(&builder->profile, metric, side, builder->wants.merging);
    if (!series)
        return NO_ITEM;
    bool wanted = !builder->wants.metric || metric_goes_by(&series->metric, builder->wants.metric);
    buffer_add_byte(&builder->uses, wanted ? SERIES_WANTED : SERIES_UNWANTED);
    return (uint32_t)builder->uses.length - 1;
}

uint32_t builder_metric(struct builder *builder, const struct metric *metric) {
    return declare(builder, metric, AFTER);
}

uint32_t builder_metric_before(struct builder *builder, const struct metric *metric) {
    return declare(builder, metric, BEFORE);
}

void builder_restate(struct builder *builder, uint32_t series_id, const struct metric *metric) {
    struct series *series = series_of(builder, series_id);
    if (!series)
        return;
    struct metric restated = profile_keep_metric(&builder->profile, metric);
    metric_add_caveats(&restated, &series->metric);
    series->metric = restated;
}

struct metric builder_stated(const struct builder *builder, uint32_t series_id) {
    const struct series *series = series_of(builder, series_id);
    struct metric metric = series ? series->metric : (struct metric)BLANK_METRIC;
    metric.lost_samples = metric.waiting = 0;
    return metric;
}

void builder_withdraw(struct builder *builder, uint32_t series) {
    if (series_of(builder, series))
        builder->uses.data[series] = SERIES_WITHDRAWN;
}

void builder_metric_note(struct builder *builder, uint32_t series_id, struct span note) {
    struct series *series = series_of(builder, series_id);
    if (series)
        notes_add(&series->notes, note);
}

void builder_waiting(struct builder *builder, uint32_t series_id, uint64_t weight) {
    struct series *series = series_of(builder, series_id);
    if (series)
        series->metric.waiting = saturating_add(series->metric.waiting, weight);
}

// ---- Labels, frames and samples

uint32_t builder_labels(struct builder *builder, const struct label *labels, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (builder->wants.labels || labels[i].is_root)
            labels_add(&builder->profile.labels, labels[i]);
    return labels_end_set(&builder->profile.labels);
}

uint32_t builder_descend_leaf_first(struct builder *builder, uint32_t node, const struct id_list *names) {
    for (size_t i = names->count; i-- > 0;)
        node = builder_child(builder, node, names->ids[i]);
    return node;
}

static bool has_root_label(const struct builder *builder, uint32_t set) {
    struct span text = labels_text(&builder->profile.labels, set);
    for (struct label label; labels_next(&text, &label);)
        if (label.is_root)
            return true;
    return false;
}

static bool may_get_stored_root(const struct builder *builder) {
    const struct stored_view *view = &builder->profile.stored_view;
    return view->group_by || view->pid || view->tid || view->chart;
}

static void note_sampled_time(struct builder *builder, struct window taken) {
    bool is_earliest = window_is_empty(builder->sampled_span) || taken.start < builder->sampled_span.start;
    if (is_earliest && builder->wants.cutting)
        cutting_note_start(&builder->wants.cutting->sampled_start, taken.start);
    builder->sampled_span = window_union(builder->sampled_span, taken);
}

void builder_sample(struct builder *builder, uint32_t series, struct sample sample) {
    if (sample.has_time)
        note_sampled_time(builder, window_of_any(sample.time, sample.duration));
    if (!builder_wants(builder, series))
        return;
    if (sample.node == ROOT && !has_root_label(builder, sample.labels) && !may_get_stored_root(builder))
        sample.node = builder_child(builder, ROOT, builder_name(builder, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    sample.has_time &= builder->wants.times;
    if (sample.place >= builder->profile.place_count)
        builder->profile.place_count = sample.place + 1;
    struct series *into = &builder->profile.series[series];
    if (into->bucket && into->merging != MERGE_NOTHING) {
        if (series != builder->batch_series)
            add_batch(builder);
        builder->batch_series = series;
        sample_batch_add(&builder->batch, into, &sample);
        return;
    }
    series_add(into, &sample);
    if (builder->wants.cutting)
        series_cut_if_large(into, builder->wants.cutting);
}

// ---- Time

static struct window clamp_window(struct window window) {
    return (struct window){clamp_time(window.start), clamp_time(window.end)};
}

void builder_span(struct builder *builder, struct window span) {
    builder->stated_span = window_union(builder->stated_span, clamp_window(span));
    if (builder->wants.cutting && !window_is_empty(builder->stated_span))
        cutting_note_start(&builder->wants.cutting->stated_start, builder->stated_span.start);
}

void builder_pause(struct builder *builder, struct window pause) {
    if (builder->wants.times && !window_is_empty(clamp_window(pause)))
        profile_add_pause(&builder->profile, clamp_window(pause));
}

// ---- Stored input

void builder_stored_span(struct builder *builder, struct window span) {
    builder->profile.stored_spans[AFTER] = span;
}

void builder_stored_view(struct builder *builder, const struct stored_view *view) {
    struct stored_view *kept = &builder->profile.stored_view;
    *kept = *view;
    kept->group_by = view->group_by ? profile_keep_text(&builder->profile, view->group_by) : NULL;
    builder->wants.labels |= view->group_by || view->pid || view->tid || view->chart;
    builder->wants.times |= view->chart;
    if (view->chart)
        builder->wants.merging = MERGE_NOTHING;
}

void builder_stored_rows(struct builder *builder, uint32_t series_id, struct stored_rows rows) {
    struct series *series = series_of(builder, series_id);
    if (!series)
        return;
    series->period_varies = rows.period_varies;
    if (!rows.in_order && series->merging == MERGE_NOTHING)
        series->merging = MERGE_UNTIMED_ONLY;
    if (rows.bucket && builder->wants.times) {
        series->bucket = rows.bucket;
        series->bucket_origin = rows.bucket_origin % rows.bucket;
    }
}

void builder_whole(struct builder *builder, uint32_t series_id, struct amount whole) {
    struct series *series = series_of(builder, series_id);
    if (!series)
        return;
    add_batch(builder);
    series->removed.weight = whole.weight > series->total.weight ? whole.weight - series->total.weight : 0;
    series->removed.count = whole.count > series->total.count ? whole.count - series->total.count : 0;
}

// ---- Several threads

static void merge_series(struct builder *into, const struct builder *from, uint32_t id,
                         const struct row_map *map) {
    const struct series *theirs = series_of(from, id);
    struct metric measure = theirs->metric;
    measure.lost_samples = measure.waiting = 0;
    uint32_t own_id = declare(into, &measure, theirs->side);
    struct series *own = series_of(into, own_id);
    if (!own)
        return;
    if (theirs->metric.rank < own->metric.rank)
        own->metric.rank = theirs->metric.rank;
    if (from->uses.data[id] == SERIES_WITHDRAWN)
        builder_withdraw(into, own_id);
    series_absorb(own, theirs, map);
    if (into->wants.cutting)
        series_cut_if_large(own, into->wants.cutting);
}

void builder_merge(struct builder *into, struct builder *from, struct merged_ids *kept) {
    add_batch(into);
    add_batch(from);
    profile_drop_indexes(&from->profile); // memory is at its peak here
    struct merged_ids ids = profile_import_ids(&into->profile, &from->profile);
    struct row_map map = {ids.nodes, ids.labels, 0};
    for (uint32_t id = 0; ids.nodes && id < from->uses.length; id++)
        merge_series(into, from, id, &map);
    for (size_t i = 0; i < from->profile.pause_count; i++)
        profile_add_pause(&into->profile, from->profile.pauses[i]);
    profile_import_remarks(&into->profile, &from->profile);
    into->stated_span = window_union(into->stated_span, from->stated_span);
    into->sampled_span = window_union(into->sampled_span, from->sampled_span);
    if (from->profile.place_count > into->profile.place_count)
        into->profile.place_count = from->profile.place_count;
    if (kept)
        *kept = ids;
    else
        merged_ids_destroy(&ids);
}

// ---- The end

static int compare_series(const void *left, const void *right) {
    const struct series *a = left, *b = right;
    if (a->side != b->side)
        return a->side == AFTER ? -1 : 1;
    if (a->metric.rank != b->metric.rank)
        return a->metric.rank < b->metric.rank ? -1 : 1;
    return strcmp(a->metric.name, b->metric.name);
}

// A wait may have begun before the recording, and does not move the start that the format states.
static struct window recording_span(const struct builder *builder) {
    struct window span = window_union(builder->stated_span, builder->sampled_span);
    if (!window_is_empty(builder->stated_span))
        span.start = builder->stated_span.start;
    return span;
}

void builder_finish(struct builder *builder) {
    struct profile *profile = &builder->profile;
    add_batch(builder);
    for (size_t id = builder->uses.length; id-- > 0;)
        if (builder->uses.data[id] == SERIES_WITHDRAWN)
            profile_remove_series(profile, &profile->series[id]);
    buffer_clear(&builder->uses);
    if (profile->series_count > 1)
        qsort(profile->series, profile->series_count, sizeof *profile->series, compare_series);
    for (size_t i = 0; i < profile->series_count; i++) {
        struct series *series = &profile->series[i];
        series_join_fractions(series);
        struct series *after = profile_find_series(profile, series->metric.name, AFTER);
        if (series->side == BEFORE && after)
            series_match_decimals(series, after);
    }
    profile->spans[AFTER] = recording_span(builder);
}
