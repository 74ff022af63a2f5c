#include "write/caveats.h"

#include "view/range.h"
#include "view/where.h"

// A folder of damaged files would otherwise bury its graph under notes. Each has had its warning.
enum { MOST_NOTES = 8 };

static void add_skipped_lines(const struct skipped_lines *skipped, struct buffer *out) {
    if (skipped->count == 0)
        return;
    buffer_add_grouped(out, skipped->count, 0);
    buffer_add_string(out, skipped->count == 1 ? " line of " : " lines of ");
    if (skipped->input_count == 1) {
        buffer_add_string(out, skipped->first_input);
    } else {
        buffer_add_grouped(out, skipped->input_count, 0);
        buffer_add_string(out, " files");
    }
    buffer_add_string(out, " could not be read.\n");
}

static size_t count_lines(struct span text) {
    size_t count = 0;
    for (struct span line; span_next_line(&text, &line);)
        count++;
    return count;
}

// The last line that is shown says how many are not, so the result is never cut again.
static void add_first_notes(struct span notes, struct buffer *out) {
    size_t count = count_lines(notes), shown = count > MOST_NOTES ? MOST_NOTES - 1 : count;
    struct span note;
    for (size_t i = 0; i < shown && span_next_line(&notes, &note); i++)
        buffer_printf(out, "%.*s\n", SPAN_ARG(note));
    if (shown < count) {
        buffer_add_grouped(out, count - shown, 0);
        buffer_add_string(out, " more notes on the input are not shown.\n");
    }
}

void add_input_notes(const struct profile *profile, struct buffer *out) {
    add_first_notes(buffer_span(&profile->notes), out);
    add_skipped_lines(&profile->skipped, out);
}

// ---- The choice

// To the millisecond, unless that is a good part of the range.
static void add_offset(struct buffer *out, int64_t offset, struct window range) {
    enum { MILLISECOND = 1000000, FINE_RANGE = 100 * MILLISECOND };
    bool is_fine = range.end - range.start < FINE_RANGE;
    buffer_add_seconds(out, is_fine ? offset : floor_time(offset + MILLISECOND / 2, MILLISECOND));
    buffer_add_string(out, " s");
}

static bool is_bucket_edge(const struct series *series, int64_t time) {
    return time == INT64_MIN || time == INT64_MAX || (series->is_cut && time == series->cut.end) ||
           (clamp_time(time) - series->bucket_origin) % series->bucket == 0;
}

static void add_clock_time(struct buffer *out, int64_t time) {
    buffer_add_string(out, ", at ");
    if (time >= EARLIEST_DATE) {
        buffer_add_date(out, time);
    } else {
        buffer_add_seconds(out, time);
        buffer_add_string(out, " s on its clock");
    }
}

static void add_range(const struct selection *selection, enum side side, struct buffer *out) {
    const struct choice *choice = &selection->choice;
    const struct series *series = choice->series[side];
    struct window span = choice_span(choice, selection->profile, side), window = choice->windows[side];
    struct window shown = choice_shown_span(choice, selection->profile, side);
    if (window_is_all(window) || window_is_empty(shown))
        return;
    buffer_add_string(out, !selection->differential ? "From "
                           : side == BEFORE         ? "Before: from "
                                                    : "After: from ");
    add_offset(out, shown.start - span.start, shown);
    buffer_add_string(out, " to ");
    add_offset(out, shown.end - span.start, shown);
    buffer_add_string(out, " of the recording's ");
    buffer_add_duration(out, (uint64_t)(span.end - span.start));
    if (side == AFTER && selection->view.start.kind && selection->view.start.kind != FLAMEC_TIME_RELATIVE)
        add_clock_time(out, shown.start);
    if (series->bucket && !(is_bucket_edge(series, window.start) && is_bucket_edge(series, window.end))) {
        buffer_add_string(out, ", by buckets of ");
        buffer_add_duration(out, (uint64_t)series->bucket);
    }
    buffer_add_string(out, ".\n");
}

void add_choice_notes(const struct selection *selection, struct buffer *out) {
    if (selection->differential)
        add_range(selection, BEFORE, out);
    add_range(selection, AFTER, out);
    add_conditions_note(out, selection->view.where);
}

// ---- The metric

static void add_divisors(const struct selection *selection, struct buffer *out) {
    enum { WORK_PLACES = 6 };
    size_t before = side_run_count(selection, BEFORE);
    if (selection->view.runs)
        buffer_printf(out, "Means of %zu run%s before and %zu after.\n", before, before == 1 ? "" : "s",
                      side_run_count(selection, AFTER));
    if (selection->view.per_after == 0)
        return;
    buffer_add_string(out, "Weights are for one unit of work, of ");
    buffer_add_grouped(out, round_scaled(selection->view.per_before, WORK_PLACES), WORK_PLACES);
    buffer_add_string(out, " before and ");
    buffer_add_grouped(out, round_scaled(selection->view.per_after, WORK_PLACES), WORK_PLACES);
    buffer_add_string(out, " after.\n");
}

void add_series_notes(const struct selection *selection, struct buffer *out) {
    struct buffer notes = {0};
    for (enum side side = AFTER; side < selection_side_count(selection); side++)
        notes_add_all(&notes, &selection->choice.series[side]->notes);
    add_first_notes(buffer_span(&notes), out);
    out->failed |= notes.failed;
    buffer_destroy(&notes);
    buffer_add(out, buffer_span(&selection->matches));
    add_divisors(selection, out);
    if (selection->before_scaled) {
        buffer_printf(out, "The before side is scaled to the same %s, from ",
                      selection->view.normalize ? "total" : "length of time");
        buffer_add_grouped(out, selection->before_scaled, selection->decimals);
        buffer_printf(out, " %s.\n", selection->unit);
    }
}

static void add_waiting(const struct series *series, struct buffer *out) {
    double waiting = (double)series->metric.waiting;
    if (series->metric.waiting == 0)
        return;
    buffer_add_string(out, "Waiting threads are left out: ");
    buffer_add_percent(out, waiting, waiting + (double)(series->total.weight + series->removed.weight));
    buffer_add_string(out, " of the samples. --event wall keeps them.\n");
}

static void add_period(const struct selection *selection, struct buffer *out) {
    uint64_t period = selection->choice.measure.period;
    if (period == 0)
        return;
    buffer_add_string(out, "Each sample stands for ");
    buffer_add_duration(out, period);
    if (!selection->differential) {
        buffer_add_string(out, ", so this is ");
        buffer_add_duration(out, saturating_multiply(period, selection->totals[AFTER]));
        buffer_add_string(out, " in all");
    }
    buffer_add_string(out, ".\n");
}

void add_metric_caveats(const struct selection *selection, struct buffer *out) {
    struct metric metric = choice_metric(&selection->choice);
    add_period(selection, out);
    if (metric.is_estimate && !selection->choice.measure.shows_counts)
        buffer_add_string(out,
                          "An estimate: the weights are scaled up from the events that were recorded.\n");
    if (metric.is_throttled || (metric.is_estimate && selection->choice.measure.shows_counts))
        buffer_add_string(out, "A throttled sample: the recorder kept only some events, so the true total is "
                               "larger.\n");
    if (metric.lost_samples) {
        buffer_add_string(out, "The profiler lost ");
        buffer_add_grouped(out, metric.lost_samples, 0);
        buffer_add_string(out, metric.lost_samples == 1 ? " sample.\n" : " samples.\n");
    }
    add_waiting(selection->choice.series[AFTER], out);
}
