#include "profile/runs.h"

#include <stdio.h>

struct anchors {
    bool start, end, clock; // some time of the view counts from there
};

static struct anchors anchors_of(const flamec_view *view) {
    const flamec_time times[] = {view->start, view->end, view->diff_start, view->diff_end};
    struct anchors anchors = {0};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (times[i].kind == FLAMEC_TIME_RELATIVE && times[i].nanoseconds < 0)
            anchors.end = true;
        else if (times[i].kind == FLAMEC_TIME_RELATIVE)
            anchors.start = true;
        else if (times[i].kind != FLAMEC_TIME_UNSET)
            anchors.clock = true;
    }
    return anchors;
}

bool check_run_ranges(const flamec_view *view, struct report *report) {
    struct anchors anchors = anchors_of(view);
    if (!view->runs || !(anchors.clock || (anchors.start && anchors.end)))
        return true;
    return report_fail(report,
                       "with --runs, times must all count from each run's start, or all from its end");
}

static void shift_window(struct window *window, int64_t shift) {
    if (!window_is_empty(*window))
        *window = (struct window){window->start + shift, window->end + shift};
}

// Lays a run over the earlier ones, so that one range takes the same part of each, such as all but a warm-up.
static void align_clock(struct profile *part, struct window earlier, bool by_end) {
    struct window own = part->spans[AFTER];
    if (window_is_empty(own) || window_is_empty(earlier))
        return;
    int64_t shift = by_end ? earlier.end - own.end : earlier.start - own.start;
    shift_window(&part->spans[AFTER], shift);
    shift_window(&part->stored_spans[AFTER], shift);
    for (struct series *series = part->series; series < part->series + part->series_count; series++) {
        shift_window(&series->span, shift);
        series->bucket_origin += series->bucket ? shift % series->bucket : 0;
        if (series_is_timed(series) && !series->times)
            series->times = array_new(series->row_capacity, sizeof *series->times);
        if (series_is_timed(series) && !series->times)
            series->fault = OUT_OF_MEMORY;
        for (size_t row = 0; series->times && row < series->row_count; row++)
            series->times[row] = clamp_time(series->times[row] + shift);
    }
}

// Returns, for each set that there was, the one that has the run's label too. NULL when memory has run out.
static uint32_t *add_run_sets(struct label_sets *sets, size_t run) {
    char number[sizeof "18446744073709551615"];
    snprintf(number, sizeof number, "%zu", run);
    size_t count = label_sets_count(sets);
    uint32_t *new_sets = array_new(count, sizeof *new_sets);
    for (uint32_t set = 0; new_sets && set < count; set++) {
        labels_add(sets, (struct label){SPAN(LABEL_RUN), span_of(number), false});
        struct span text = labels_text(sets, set);
        for (struct label label; labels_next(&text, &label);)
            labels_add(sets, label);
        new_sets[set] = labels_end_set(sets);
    }
    return new_sets;
}

// Distinct rows stay distinct, so they can stay where they are.
static void relabel(struct series *series, const uint32_t *new_sets) {
    series_drop_index(series);
    if (!series->labels)
        series->labels = array_new(series->row_capacity, sizeof *series->labels);
    if (!series->labels || !new_sets) {
        series->fault = OUT_OF_MEMORY;
        return;
    }
    for (size_t row = 0; row < series->row_count; row++)
        series->labels[row] = new_sets[series->labels[row]];
}

void profile_make_run(struct profile *part, const struct profile *sum, const flamec_view *view) {
    if (view_has_range(view))
        align_clock(part, sum->spans[AFTER], anchors_of(view).end);
    uint32_t *new_sets = add_run_sets(&part->labels, sum->run_counts[AFTER]);
    for (size_t i = 0; i < part->series_count; i++)
        relabel(&part->series[i], new_sets);
    free(new_sets);
    part->run_counts[AFTER] = 1;
}

size_t run_of_set(const struct label_sets *sets, uint32_t set) {
    uint64_t run;
    return integer_parse(labels_value(labels_text(sets, set), SPAN(LABEL_RUN)), &run) ? (size_t)run : 0;
}
