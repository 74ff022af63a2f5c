#include "profile/combine.h"

#include "profile/import.h"
#include "profile/units.h"

// ---- One pair of series

static const char *shown_title(const struct metric *metric, bool counts) {
    return counts && metric->count_title[0] ? metric->count_title : metric->title;
}

// Whether the series is to be weighed by its counts, to have the other's unit.
static bool gives_way_to_counts(const struct metric *metric, const struct metric *other, bool by_counts) {
    return strcmp(metric->unit, other->unit) != 0 && metric_has_counts(metric) &&
           (by_counts || metric->is_sampled_time) &&
           (by_counts || strcmp(metric->count_unit, other->unit) == 0);
}

static bool is_precision_mark(char c) {
    return c == 'p' || c == 'P' || c == 'H';
}

// perf adds modifiers by itself for how precise a sample's address is, and for a host. Others, such as u for
// user space, change what is counted.
static bool is_same_event(const char *a_name, const char *b_name) {
    struct span a = span_of(a_name), b = span_of(b_name);
    if (!span_equal(span_cut(&a, ':'), span_cut(&b, ':')))
        return false;
    while (true) {
        span_take(&a, is_precision_mark);
        span_take(&b, is_precision_mark);
        if (a.length == 0 || b.length == 0 || a.at[0] != b.at[0])
            return a.length == b.length && a.length == 0;
        a = span_from(a, 1);
        b = span_from(b, 1);
    }
}

static bool check_pair(const struct metric *a, const struct metric *b, const struct combining *combining) {
    bool a_counts = gives_way_to_counts(a, b, combining->by_counts);
    bool b_counts = gives_way_to_counts(b, a, combining->by_counts);
    const char *a_unit = a_counts ? a->count_unit : a->unit, *b_unit = b_counts ? b->count_unit : b->unit;
    const char *a_title = shown_title(a, a_counts), *b_title = shown_title(b, b_counts);
    if (strcmp(a_unit, b_unit) != 0)
        return report_fail(combining->report,
                           "%s: the inputs have different units: %s and %s. --event picks a metric that both "
                           "have, --weight count gives samples "
                           "where a format has them, and --countname names the unit of folded input",
                           combining->name, a_unit, b_unit);
    if (!a_title[0] || !b_title[0] || is_same_event(a_title, b_title))
        return true;
    if (strcmp(a_unit, "events") == 0)
        return report_fail(combining->report, "%s: the inputs count different events: %s and %s",
                           combining->name, a_title, b_title);
    report_warn(combining->report, "%s: the inputs measure different things: %s and %s", combining->name,
                a_title, b_title);
    return true;
}

static void match_units(struct series *a, struct series *b, bool by_counts) {
    bool a_counts = gives_way_to_counts(&a->metric, &b->metric, by_counts);
    if (gives_way_to_counts(&b->metric, &a->metric, by_counts))
        series_weigh_by_count(b);
    if (a_counts)
        series_weigh_by_count(a);
    series_match_decimals(a, b);
}

// A sum says of itself only what holds for both its parts.
static void add_series(struct series *sum, struct series *part, const struct row_map *map, bool by_counts) {
    match_units(sum, part, by_counts);
    struct metric *metric = &sum->metric;
    if (!is_same_event(metric->title, part->metric.title))
        metric->title = metric->count_title = "";
    if (strcmp(metric->count_unit, part->metric.count_unit) != 0)
        metric->count_unit = metric_has_counts(metric) && metric_has_counts(&part->metric) ? "samples" : "";
    metric->is_sampled_time &= part->metric.is_sampled_time;
    series_absorb(sum, part, map);
}

// ---- Pairing

struct pairing {
    struct profile *own;
    const struct profile *other;
    bool pairs_main_metrics;
};

// The series of that name or, failing that, of the same event.
static struct series *find_event(const struct profile *profile, const char *name) {
    struct series *series = profile_find_series(profile, name, AFTER);
    for (size_t i = 0; !series && i < profile->series_count; i++)
        if (profile->series[i].side == AFTER && is_same_event(profile->series[i].metric.name, name))
            series = &profile->series[i];
    return series;
}

static struct pairing pair_up(struct profile *own, const struct profile *other) {
    bool by_name = !own->series_count || !other->series_count ||
                   find_event(own, other->series[0].metric.name) ||
                   find_event(other, own->series[0].metric.name);
    return (struct pairing){own, other, !by_name};
}

// The name that a series of the other profile has in this one.
static const char *own_name(const struct pairing *pairing, const struct series *theirs) {
    bool is_main = strcmp(theirs->metric.name, pairing->other->series[0].metric.name) == 0;
    if (pairing->pairs_main_metrics && is_main)
        return pairing->own->series[0].metric.name;
    // One recording may have an event twice, with and without a modifier, and those stay two.
    const struct series *own = find_event(pairing->own, theirs->metric.name);
    bool is_free = own && !profile_find_series(pairing->other, own->metric.name, AFTER);
    return is_free ? own->metric.name : theirs->metric.name;
}

static struct series *partner(const struct pairing *pairing, const struct series *theirs) {
    return profile_find_series(pairing->own, own_name(pairing, theirs), theirs->side);
}

static bool check_pairs(const struct pairing *pairing, const struct combining *combining,
                        bool other_is_first) {
    for (size_t i = 0; i < pairing->other->series_count; i++) {
        const struct series *theirs = &pairing->other->series[i], *own = partner(pairing, theirs);
        if (own && own->side == AFTER &&
            !(other_is_first ? check_pair(&theirs->metric, &own->metric, combining)
                             : check_pair(&own->metric, &theirs->metric, combining)))
            return false;
    }
    return true;
}

// Returns an empty series for the samples of another profile's.
static struct series *add_twin(struct profile *profile, const struct series *theirs, const char *name,
                               enum side side) {
    struct metric metric = theirs->metric;
    metric.name = name;
    metric.lost_samples = metric.waiting = 0;
    return profile_add_series(profile, &metric, side, theirs->merging);
}

// ---- More of the same

static void add_clock(struct profile *sum, const struct profile *part) {
    struct window own = sum->spans[AFTER], theirs = part->spans[AFTER];
    if (!window_is_empty(own) && !window_is_empty(theirs))
        sum->mixes_clocks |= (own.start >= EARLIEST_DATE) != (theirs.start >= EARLIEST_DATE);
    if (!window_is_empty(sum->stored_spans[AFTER]) || !window_is_empty(part->stored_spans[AFTER]))
        sum->stored_spans[AFTER] =
            window_union(profile_known_span(sum, AFTER), profile_known_span(part, AFTER));
    sum->spans[AFTER] = window_union(own, theirs);
    for (size_t i = 0; i < part->pause_count; i++)
        profile_add_pause(sum, part->pauses[i]);
}

// An input that was not stored with these root frames may have been read without the labels for them.
static void keep_shared_frames(struct stored_view *own, const struct stored_view *theirs) {
    own->pid &= theirs->pid;
    own->tid &= theirs->tid;
    if (own->group_by && (!theirs->group_by || strcmp(own->group_by, theirs->group_by) != 0))
        own->group_by = NULL;
    if (own->granularity != theirs->granularity)
        own->granularity = FLAMEC_GRANULARITY_DEFAULT;
}

// A stored graph's way of being shown holds only if all inputs have it.
static void keep_shared_view(struct stored_view *own, const struct stored_view *theirs) {
    own->reversed &= theirs->reversed;
    own->chart &= theirs->chart;
    own->counts &= theirs->counts;
    keep_shared_frames(own, theirs);
}

static void add_all_series(struct profile *sum, struct profile *part, const struct pairing *pairing,
                           bool by_counts) {
    struct merged_ids ids = profile_import_ids(sum, part);
    struct row_map map = {ids.nodes, ids.labels, sum->place_count};
    for (size_t i = 0; ids.nodes && i < part->series_count; i++) {
        struct series *theirs = &part->series[i], *own = partner(pairing, theirs);
        own = own ? own : add_twin(sum, theirs, own_name(pairing, theirs), theirs->side);
        if (own)
            add_series(own, theirs, &map, by_counts);
    }
    sum->place_count += part->place_count;
    merged_ids_destroy(&ids);
}

// A recording's first file may lack what the others are mainly about.
static void choose_main_metric(struct profile *sum, const struct profile *part,
                               const struct combining *combining) {
    struct series *theirs = profile_find_series(sum, part->series[0].metric.name, AFTER);
    if (theirs && theirs->metric.rank < sum->series[0].metric.rank)
        profile_put_first(sum, theirs);
    else if (theirs && !profile_find_series(part, sum->series[0].metric.name, AFTER))
        report_warn(combining->report, "%s: has no %s, so it adds only to other metrics", combining->name,
                    sum->series[0].metric.name);
}

bool profile_add_part(struct profile *sum, struct profile *part, const struct combining *combining) {
    if (profile_is_differential(sum) != profile_is_differential(part))
        return report_fail(combining->report,
                           "%s: cannot add up input with one weight a stack and input with two; if names "
                           "end in numbers, give --from folded",
                           combining->name);
    struct pairing pairing = pair_up(sum, part);
    if (!check_pairs(&pairing, combining, false))
        return false;
    add_all_series(sum, part, &pairing, combining->by_counts);
    if (!pairing.pairs_main_metrics && part->series_count)
        choose_main_metric(sum, part, combining);
    add_clock(sum, part);
    sum->run_counts[AFTER] += part->run_counts[AFTER];
    keep_shared_view(&sum->stored_view, &part->stored_view);
    profile_import_remarks(sum, part);
    return profile_check(sum, combining->report);
}

void profile_add_empty_part(struct profile *sum, const struct profile *part) {
    add_clock(sum, part);
    profile_import_remarks(sum, part);
}

// ---- Differentials

static void note_matched_events(struct series *after, const struct series *before) {
    if (strcmp(after->metric.name, before->metric.name) == 0 ||
        !is_same_event(after->metric.name, before->metric.name))
        return;
    struct buffer note = {0};
    buffer_printf(&note, "Matched as one event: %s before and %s after.", before->metric.name,
                  after->metric.name);
    notes_add_all(&after->notes, &note);
    buffer_destroy(&note);
}

static void add_before_series(struct profile *profile, struct profile *before, const struct pairing *pairing,
                              bool by_counts) {
    struct merged_ids ids = profile_import_ids(profile, before);
    struct row_map map = {ids.nodes, ids.labels, profile->place_count};
    for (size_t i = 0; ids.nodes && i < before->series_count; i++) {
        struct series *theirs = &before->series[i], *after = partner(pairing, theirs);
        if (!after)
            continue;
        match_units(after, theirs, by_counts);
        note_matched_events(after, theirs);
        struct series *twin = add_twin(profile, theirs, after->metric.name, BEFORE);
        if (twin)
            series_absorb(twin, theirs, &map);
    }
    merged_ids_destroy(&ids);
}

static void keep_shared_metrics(struct profile *profile, const struct combining *combining) {
    for (size_t i = profile->series_count; i-- > 0;) {
        struct series *series = &profile->series[i];
        if (profile_find_series(profile, series->metric.name, BEFORE))
            continue;
        if (i == 0)
            report_warn(combining->report, "%s: the before side has no %s, so another metric is compared",
                        combining->name, series->metric.name);
        profile_remove_series(profile, series);
    }
}

// An empty side has no metrics of its own to speak of, and takes the other's.
static void mirror_metrics(struct profile *empty, const struct profile *other) {
    while (empty->series_count)
        profile_remove_series(empty, empty->series);
    for (size_t i = 0; i < other->series_count; i++)
        add_twin(empty, &other->series[i], other->series[i].metric.name, AFTER);
}

bool profile_add_before(struct profile *profile, struct profile *before, const struct combining *combining) {
    if (profile_is_differential(profile) || profile_is_differential(before))
        return report_fail(combining->report,
                           "--diff compares two plain profiles, and one of these has two weights a "
                           "stack; if its names end in numbers, give --from folded");
    if (!profile_has_samples(before)) {
        report_warn(combining->report, "--diff: the before side has no stacks");
        mirror_metrics(before, profile);
    } else if (!profile_has_samples(profile)) {
        mirror_metrics(profile, before);
    }
    struct pairing pairing = pair_up(profile, before);
    if (!check_pairs(&pairing, combining, true))
        return false;
    add_before_series(profile, before, &pairing, combining->by_counts);
    if (!profile_fault(profile))
        keep_shared_metrics(profile, combining);
    keep_shared_frames(&profile->stored_view, &before->stored_view);
    profile->has_separate_sides = true;
    profile->run_counts[BEFORE] = before->run_counts[AFTER];
    profile->spans[BEFORE] = before->spans[AFTER];
    profile->stored_spans[BEFORE] = before->stored_spans[AFTER];
    profile->mixes_clocks |= before->mixes_clocks;
    profile_import_remarks(profile, before);
    return profile_check(before, combining->report) && profile_check(profile, combining->report);
}

// ---- One metric

void profile_list_metrics(const struct profile *profile, size_t first, struct buffer *out) {
    for (size_t i = first; i < profile->series_count; i++)
        if (profile->series[i].side == AFTER)
            buffer_printf(out, "%s%s", i > first ? ", " : "", profile->series[i].metric.name);
}

// Such as cycles:u and cycles:k, which are then known by what they share.
static bool join_series(struct profile *profile, struct series *kept, struct series *other, const char *name,
                        const struct combining *combining) {
    struct metric joined = {.name = name, .title = name, .count_title = name};
    joined = profile_keep_metric(profile, &joined);
    kept->metric.name = joined.name;
    kept->metric.title = other->metric.title = joined.title;
    kept->metric.count_title = other->metric.count_title = joined.count_title;
    if (!check_pair(&kept->metric, &other->metric, combining))
        return false;
    add_series(kept, other, &(struct row_map){0}, combining->by_counts);
    return true;
}

bool profile_keep_metric_named(struct profile *profile, const char *name, const struct combining *combining) {
    struct series *kept[SIDES] = {NULL, NULL};
    for (size_t i = 0; i < profile->series_count;) {
        struct series *series = &profile->series[i];
        bool is_named = metric_goes_by(&series->metric, name);
        if (is_named && !kept[series->side]) {
            kept[series->side] = series;
            i++;
        } else if (!is_named || join_series(profile, kept[series->side], series, name, combining)) {
            profile_remove_series(profile, series);
        } else {
            return false;
        }
    }
    return true;
}
