#include "view/range.h"

static bool needs_calendar(flamec_time time) {
    return time.kind == FLAMEC_TIME_OF_DAY ||
           (time.kind == FLAMEC_TIME_ABSOLUTE && time.nanoseconds >= EARLIEST_DATE);
}

bool check_has_times(const struct profile *profile, const struct series *series, const char *option,
                     struct report *report) {
    if (series->some_lack_time)
        return report_fail(report, "%s cannot apply: %s has no timestamps", option,
                           series->some_have_time ? "a part of the input" : "the input");
    if (profile->mixes_clocks)
        return report_fail(report,
                           "%s cannot apply: some inputs count time from boot and some from 1970, so they "
                           "share no clock",
                           option);
    return true;
}

struct range_options {
    flamec_time start, end;
    const char *start_name, *end_name;
};

static bool choose_window(struct choice *choice, enum side side, const struct profile *profile,
                          struct range_options range, struct report *report) {
    if (!range.start.kind && !range.end.kind)
        return true;
    struct window span = choice_span(choice, profile, side);
    if (!check_has_times(profile, choice->series[side], range.start.kind ? range.start_name : range.end_name,
                         report))
        return false;
    if (window_is_empty(span))
        return true;
    if (span.start < EARLIEST_DATE && (needs_calendar(range.start) || needs_calendar(range.end)))
        return report_fail(report,
                           "the recording's clock starts at boot, so %s and %s cannot be dates or times of "
                           "day; give a time from the recording's start",
                           range.start_name, range.end_name);
    choice->windows[side] = resolve_range(range.start, range.end, span);
    return true;
}

static bool check_within_cut(const struct series *series, struct window window, struct report *report) {
    if (!series->is_cut || (window.start >= series->cut.start && window.end <= series->cut.end))
        return true;
    return report_fail(report, RANGE_HAS_MOVED);
}

bool choose_windows(struct choice *choice, const struct profile *profile, const flamec_view *view,
                    struct report *report) {
    struct range_options after = {view->start, view->end, "--start", "--end"};
    struct range_options before = {view->diff_start, view->diff_end, "--diff-start", "--diff-end"};
    bool before_has_own = before.start.kind || before.end.kind;
    bool chosen = true;
    for (enum side side = AFTER; chosen && side < choice_side_count(choice); side++)
        chosen =
            choose_window(choice, side, profile, side == BEFORE && before_has_own ? before : after, report) &&
            check_within_cut(choice->series[side], choice->windows[side], report);
    return chosen;
}
