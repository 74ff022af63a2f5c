#include "view/range.h"

#include <time.h>

// That time of day, local time, on the day of `time` or some days after it.
static int64_t on_day_of(int64_t time, int days_later, int64_t time_of_day) {
    time_t seconds = (time_t)(time / BILLION);
    struct tm fields;
    if (!localtime_r(&seconds, &fields))
        return time;
    int second_of_day = (int)(time_of_day / BILLION % (24 * 3600));
    fields.tm_mday += days_later;
    fields.tm_hour = second_of_day / 3600;
    fields.tm_min = second_of_day / 60 % 60;
    fields.tm_sec = second_of_day % 60;
    fields.tm_isdst = -1;
    return (int64_t)mktime(&fields) * BILLION + time_of_day % BILLION;
}

// A recording that runs past midnight has its small hours on the next day. A time just before its start stays
// on the first.
static int64_t resolve_time_of_day(int64_t time_of_day, struct window span) {
    int64_t first = on_day_of(span.start, 0, time_of_day), next = on_day_of(span.start, 1, time_of_day);
    return first >= span.start || span.start - first <= next - span.end ? first : next;
}

static int64_t resolve(flamec_time time, struct window span, int64_t unset) {
    int64_t nanoseconds = clamp_time(time.nanoseconds);
    switch (time.kind) {
    case FLAMEC_TIME_RELATIVE:
        return (nanoseconds < 0 ? span.end : span.start) + nanoseconds;
    case FLAMEC_TIME_ABSOLUTE:
        return nanoseconds;
    case FLAMEC_TIME_OF_DAY:
        return resolve_time_of_day(nanoseconds, span);
    default:
        return unset;
    }
}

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
    choice->windows[side] =
        (struct window){resolve(range.start, span, INT64_MIN), resolve(range.end, span, INT64_MAX)};
    return true;
}

bool choose_windows(struct choice *choice, const struct profile *profile, const flamec_view *view,
                    struct report *report) {
    struct range_options after = {view->start, view->end, "--start", "--end"};
    struct range_options before = {view->diff_start, view->diff_end, "--diff-start", "--diff-end"};
    bool before_has_own = before.start.kind || before.end.kind;
    return choose_window(choice, AFTER, profile, after, report) &&
           (!choice->series[BEFORE] ||
            choose_window(choice, BEFORE, profile, before_has_own ? before : after, report));
}
