#include "profile/profile.h"

#include "base/kept_text.h"
#include "base/text.h"

// Two million rows take about 100 MB, and are still quick to select from.
enum { MOST_ROWS = 2000000, MAX_SERIES = 1000, LONGEST_TEXT = 255 };

bool profile_init(struct profile *profile) {
    *profile = (struct profile){0};
    return names_init(&profile->names) && tree_init(&profile->tree);
}

void profile_destroy(struct profile *profile) {
    names_destroy(&profile->names);
    tree_destroy(&profile->tree);
    label_sets_destroy(&profile->labels);
    for (size_t i = 0; i < profile->series_count; i++)
        series_destroy(&profile->series[i]);
    free(profile->series);
    free(profile->pauses);
    buffer_destroy(&profile->notes);
    buffer_destroy(&profile->info);
    dictionary_destroy(&profile->texts);
    *profile = (struct profile){0};
}

void profile_fail(struct profile *profile, const char *fault) {
    if (!profile->tree.fault)
        profile->tree.fault = fault;
}

const char *profile_build_fault(const struct profile *profile) {
    if (profile->tree.fault)
        return profile->tree.fault;
    if (profile->names.clean.failed || profile->labels.sets.failed || profile->texts.failed ||
        profile->notes.failed || profile->info.failed)
        return OUT_OF_MEMORY;
    for (size_t i = 0; i < profile->series_count; i++)
        if (profile->series[i].fault || profile->series[i].notes.failed)
            return profile->series[i].fault ? profile->series[i].fault : OUT_OF_MEMORY;
    return NULL;
}

static bool is_too_large(const struct series *series) {
    return saturating_add(series->total.weight, series->removed.weight) > MAX_WEIGHT ||
           saturating_add(series->total.count, series->removed.count) > MAX_WEIGHT;
}

const char *profile_fault(const struct profile *profile) {
    const char *fault = profile_build_fault(profile);
    for (size_t i = 0; !fault && i < profile->series_count; i++)
        if (is_too_large(&profile->series[i]))
            fault = "the sum of the weights is too large: the limit is 2^63 of their last decimal place";
    return fault;
}

bool profile_check(const struct profile *profile, struct report *report) {
    const char *fault = profile_fault(profile);
    return !fault || report_fail(report, "%s", fault);
}

void profile_drop_indexes(struct profile *profile) {
    hash_index_clear(&profile->names.clean.index);
    tree_drop_index(&profile->tree);
    for (size_t i = 0; i < profile->series_count; i++)
        series_drop_index(&profile->series[i]);
}

void profile_restore_name_index(struct profile *profile) {
    if (profile->names.clean.index.count == 0)
        dictionary_reindex(&profile->names.clean);
}

const char *profile_keep_text(struct profile *profile, const char *text) {
    if (!text || !text[0])
        return "";
    struct buffer clean = {0};
    text_add_clean(&clean, span_of(text));
    struct span fitting = span_head(buffer_span(&clean), LONGEST_TEXT);
    while (!text_is_clean(fitting))
        fitting.length--;
    const char *kept = keep_text(&profile->texts, fitting);
    profile->texts.failed |= clean.failed;
    buffer_destroy(&clean);
    return kept;
}

struct metric profile_keep_metric(struct profile *profile, const struct metric *metric) {
    struct metric kept = *metric;
    kept.name = profile_keep_text(profile, metric->name);
    kept.alias = profile_keep_text(profile, metric->alias);
    kept.title = profile_keep_text(profile, metric->title);
    kept.unit = profile_keep_text(profile, metric->unit);
    kept.count_unit = profile_keep_text(profile, metric->count_unit);
    kept.count_title = profile_keep_text(profile, metric->count_title);
    return kept;
}

struct series *profile_find_series(const struct profile *profile, const char *name, enum side side) {
    for (size_t i = 0; i < profile->series_count; i++)
        if (profile->series[i].side == side && strcmp(profile->series[i].metric.name, name) == 0)
            return &profile->series[i];
    return NULL;
}

struct series *profile_add_series(struct profile *profile, const struct metric *metric, enum side side,
                                  enum merging merging) {
    struct series series = {.metric = profile_keep_metric(profile, metric),
                            .side = side,
                            .merging = merging,
                            .most_rows = MOST_ROWS};
    if (profile->series_count == MAX_SERIES) {
        profile_fail(profile, "there are more than 1,000 kinds of event");
        return NULL;
    }
    if (!ARRAY_RESERVE(profile->series, profile->series_capacity, profile->series_count + 1)) {
        profile_fail(profile, OUT_OF_MEMORY);
        return NULL;
    }
    profile->series[profile->series_count] = series;
    return &profile->series[profile->series_count++];
}

void profile_remove_series(struct profile *profile, struct series *series) {
    series_destroy(series);
    profile->series_count--;
    memmove(series, series + 1, (size_t)(profile->series + profile->series_count - series) * sizeof *series);
}

void profile_put_first(struct profile *profile, struct series *series) {
    struct series moved = *series;
    memmove(profile->series + 1, profile->series, (size_t)(series - profile->series) * sizeof *series);
    profile->series[0] = moved;
}

void profile_add_pause(struct profile *profile, struct window pause) {
    if (ARRAY_RESERVE(profile->pauses, profile->pause_capacity, profile->pause_count + 1))
        profile->pauses[profile->pause_count++] = pause;
    else
        profile_fail(profile, OUT_OF_MEMORY);
}

bool profile_has_samples(const struct profile *profile) {
    for (size_t i = 0; i < profile->series_count; i++)
        if (profile->series[i].row_count || profile->series[i].metric.waiting)
            return true;
    return false;
}

bool profile_is_differential(const struct profile *profile) {
    for (size_t i = 0; i < profile->series_count; i++)
        if (profile->series[i].side == BEFORE)
            return true;
    return false;
}

void notes_add(struct buffer *notes, struct span note) {
    struct span known = buffer_span(notes);
    for (struct span line; span_next_line(&known, &line);)
        if (span_equal(line, note))
            return;
    text_add_clean(notes, note);
    buffer_add_byte(notes, '\n');
}

void notes_add_all(struct buffer *notes, const struct buffer *lines) {
    struct span rest = buffer_span(lines);
    for (struct span line; span_next_line(&rest, &line);)
        notes_add(notes, line);
    notes->failed |= lines->failed;
}
