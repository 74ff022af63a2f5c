#include "profile/clock.h"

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

struct window resolve_range(flamec_time start, flamec_time end, struct window span) {
    return (struct window){resolve(start, span, INT64_MIN), resolve(end, span, INT64_MAX)};
}

void buffer_add_seconds(struct buffer *out, int64_t time) {
    buffer_add_string(out, time < 0 ? "-" : "");
    buffer_add_decimal(out, time < 0 ? -(uint64_t)time : (uint64_t)time, DECIMAL_PLACES);
}

void buffer_add_duration(struct buffer *out, uint64_t nanoseconds) {
    // People count in seconds well past a minute, and in minutes well past an hour.
    static const struct {
        const char *name;
        uint64_t size, from;
    } units[] = {{"h", 3600ULL * BILLION, 2 * 3600ULL * BILLION},
                 {"min", 60ULL * BILLION, 600ULL * BILLION},
                 {"s", BILLION, BILLION},
                 {"ms", 1000000, 1000000},
                 {"µs", 1000, 1000},
                 {"ns", 1, 0}};
    size_t unit = 0;
    while (nanoseconds < units[unit].from)
        unit++;
    double value = (double)nanoseconds / (double)units[unit].size;
    unsigned places = value < 10 ? 2 : value < 100 ? 1 : 0;
    buffer_add_grouped(out, round_scaled(value, places), places);
    buffer_printf(out, " %s", units[unit].name);
}

void buffer_add_date(struct buffer *out, int64_t time) {
    time_t seconds = (time_t)(time / BILLION);
    struct tm fields;
    char text[64];
    if (gmtime_r(&seconds, &fields) && strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &fields))
        buffer_add_string(out, text);
}
