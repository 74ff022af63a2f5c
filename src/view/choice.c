#include "view/choice.h"

#include "profile/combine.h"
#include "view/range.h"
#include "view/where.h"

flamec_view view_for_profile(const flamec_view *given, const struct profile *profile) {
    const struct stored_view *stored = &profile->stored_view;
    flamec_view view = *given;
    view.reverse ^= stored->reversed;
    view.chart |= stored->chart && !view.diff_start.kind && !view.diff_end.kind;
    const struct series *series = view_series(&view, profile);
    if (!view.weight && stored->counts && series && metric_has_counts(&series->metric))
        view.weight = FLAMEC_WEIGHT_COUNT;
    if (!view.group_by) {
        view.group_by = stored->group_by;
        view.pid |= stored->pid;
        view.tid |= stored->tid;
    }
    if (!view.granularity)
        view.granularity = stored->granularity;
    return view;
}

static const char *metric_asked_for(const flamec_view *view) {
    return !view->event && view->weight == FLAMEC_WEIGHT_CPU ? "cpu" : view->event;
}

const struct series *view_series(const flamec_view *view, const struct profile *profile) {
    const char *name = metric_asked_for(view);
    if (!name)
        return profile->series_count ? &profile->series[0] : NULL;
    const struct series *series = profile_find_series(profile, name, AFTER);
    for (size_t i = 0; !series && i < profile->series_count; i++)
        if (profile->series[i].side == AFTER && metric_goes_by(&profile->series[i].metric, name))
            series = &profile->series[i];
    return series;
}

static bool fail_without_metric(const struct profile *profile, const char *name, struct report *report) {
    struct buffer known = {0};
    profile_list_metrics(profile, 0, &known);
    if (known.length)
        report_fail(report, "there is no event '%s'; the events are: %s", name, buffer_string(&known));
    else
        report_fail(report, "there is no event '%s'; the input does not name what it measures", name);
    buffer_destroy(&known);
    return false;
}

static bool choose_series(struct choice *choice, const struct profile *profile, const flamec_view *view,
                          struct report *report) {
    static const struct series nothing = {.metric = BLANK_METRIC};
    const struct series *after = view_series(view, profile);
    if (!after && profile->series_count)
        return fail_without_metric(profile, metric_asked_for(view), report);
    choice->series[AFTER] = after = after ? after : &nothing;
    choice->series[BEFORE] = profile_find_series(profile, after->metric.name, BEFORE);
    if (!choice->series[BEFORE] && (view->diff_start.kind || view->diff_end.kind))
        choice->series[BEFORE] = after;
    if (view->normalize && !choice->series[BEFORE])
        return report_fail(report, NORMALIZE_NEEDS_SIDES);
    if ((view->runs || view->per_after != 0) && !choice->series[BEFORE])
        return report_fail(report, "%s" NEEDS_SIDES, view->runs ? "--runs" : "--per");
    return true;
}

// Samples can be counted, and compared by their number, only while each stands for the same time.
static uint64_t shared_period(const struct choice *choice) {
    const struct series *after = choice->series[AFTER], *before = choice->series[BEFORE];
    if (!after->metric.is_sampled_time || (before && !before->metric.is_sampled_time))
        return 0;
    if (!before || before->total.count + before->removed.count == 0)
        return series_period(after);
    if (after->total.count + after->removed.count == 0)
        return series_period(before);
    return series_period(before) == series_period(after) ? series_period(after) : 0;
}

static bool choose_measure(struct choice *choice, const flamec_view *view, struct report *report) {
    const struct metric *metric = &choice->series[AFTER]->metric;
    bool has_counts = metric_has_counts(metric) &&
                      (!choice->series[BEFORE] || metric_has_counts(&choice->series[BEFORE]->metric));
    bool asks_for_counts = view->weight == FLAMEC_WEIGHT_COUNT;
    bool weights_are_counts =
        strcmp(metric->unit, "samples") == 0 || strcmp(metric->unit, metric->count_unit) == 0;
    if (asks_for_counts && !has_counts && !weights_are_counts && choice->series[AFTER]->row_count)
        return report_fail(report, "--weight count cannot apply: the input has no event counts");
    uint64_t period = shared_period(choice);
    if (has_counts && (asks_for_counts || period))
        choice->measure =
            (struct measure){.shows_counts = true,
                             .title = metric->count_title[0] ? metric->count_title : metric->title,
                             .unit = metric->count_unit,
                             .period = period};
    else
        choice->measure =
            (struct measure){.title = metric->title, .unit = metric->unit, .decimals = metric->decimals};
    return true;
}

static bool check_chart(const struct choice *choice, const flamec_view *view, struct report *report) {
    const struct series *series = choice->series[AFTER];
    if (!view->chart || series->row_count == 0)
        return true;
    if (choice->series[BEFORE] && (series->merging != MERGE_NOTHING || choice->series[BEFORE] == series))
        return report_fail(report, "--flamechart cannot apply to a differential: its sides share no clock");
    if (series->bucket || (series->merging != MERGE_NOTHING && !series_is_timed(series)))
        return report_fail(report,
                           "--flamechart cannot apply: the samples were kept without their time order");
    return true;
}

bool choice_init(struct choice *choice, const struct profile *profile, const flamec_view *view,
                 struct report *report) {
    *choice = (struct choice){.windows = {ALL_TIME, ALL_TIME}};
    return choose_series(choice, profile, view, report) && choose_measure(choice, view, report) &&
           check_chart(choice, view, report) && choose_windows(choice, profile, view, report) &&
           choose_label_sets(&choice->passes, &profile->labels, view->where, report);
}

void choice_destroy(struct choice *choice) {
    free(choice->passes);
    choice->passes = NULL;
}

struct metric choice_metric(const struct choice *choice) {
    struct metric metric = choice->series[AFTER]->metric;
    if (choice->series[BEFORE] && choice->series[BEFORE] != choice->series[AFTER])
        metric_add_caveats(&metric, &choice->series[BEFORE]->metric);
    return metric;
}

static size_t first_row_from(const struct series *series, int64_t time) {
    size_t low = 0, high = series->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (series->times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct row_range rows_near(const struct series *series, struct window window) {
    if (!series->is_sorted || !series->times || window_is_all(window) || series->longest > LATEST_TIME)
        return (struct row_range){0, series->row_count};
    size_t first = first_row_from(series, clamp_time(window.start) - (int64_t)series->longest);
    size_t end = first_row_from(series, window.end);
    return (struct row_range){first, end > first ? end : first};
}
