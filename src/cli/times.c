#include "cli/times.h"

#include "base/number.h"

#include <time.h>

static bool to_nanoseconds(struct span number, uint64_t unit, int64_t *nanoseconds) {
    struct decimal value;
    if (!decimal_parse(number, &value))
        return false;
    uint64_t sum = saturating_add(saturating_multiply(value.whole, unit),
                                  multiply_divide(value.billionths, unit, BILLION));
    *nanoseconds = (int64_t)(sum & INT64_MAX);
    return sum <= INT64_MAX;
}

bool parse_duration(const char *text, int64_t *nanoseconds) {
    static const struct {
        const char *name;
        uint64_t nanoseconds;
    } units[] = {{"ns", 1},     {"us", 1000},           {"ms", 1000000},          {"s", BILLION},
                 {"", BILLION}, {"m", 60ULL * BILLION}, {"min", 60ULL * BILLION}, {"h", 3600ULL * BILLION}};
    struct span number = span_of(text), unit = span_take_last(&number, is_letter);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(unit, units[i].name))
            return to_nanoseconds(number, units[i].nanoseconds, nanoseconds);
    return false;
}

// Reads Z, +02, +0200 or +02:00.
static bool parse_offset(struct span text, int64_t *seconds) {
    *seconds = 0;
    if (span_is(text, "Z"))
        return true;
    bool west = span_skip(&text, "-");
    uint64_t hours, minutes = 0;
    if ((!west && !span_skip(&text, "+")) || !integer_parse(span_head(text, 2), &hours))
        return false;
    text = span_from(text, 2);
    span_skip(&text, ":");
    if ((text.length && !integer_parse(text, &minutes)) || minutes > 59)
        return false;
    *seconds = (west ? -1 : 1) * (int64_t)(hours * 3600 + minutes * 60);
    return true;
}

static bool is_fraction_part(char c) {
    return c == '.' || is_digit(c);
}

static bool parse_iso_8601(const char *text, int64_t *nanoseconds) {
    static const char *const layouts[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M", "%Y-%m-%d"};
    struct tm fields;
    const char *end = NULL;
    for (size_t i = 0; !end && i < COUNT_OF(layouts); i++) {
        fields = (struct tm){.tm_isdst = -1};
        end = strptime(text, layouts[i], &fields);
    }
    if (!end)
        return false;
    struct span zone = span_of(end);
    int64_t fraction = 0, offset = 0;
    if (span_starts(zone, ".") && !to_nanoseconds(span_take(&zone, is_fraction_part), BILLION, &fraction))
        return false;
    if (zone.length && !parse_offset(zone, &offset))
        return false;
    int64_t seconds = (zone.length ? timegm(&fields) : mktime(&fields)) - offset;
    if (seconds < 0 || seconds >= INT64_MAX / BILLION)
        return false;
    *nanoseconds = seconds * BILLION + fraction;
    return true;
}

// Reads 14:05, 14:05:30 or 14:05:30.25.
static bool parse_time_of_day(const char *text, int64_t *nanoseconds) {
    struct span rest = span_of(text);
    uint64_t hours, minutes;
    int64_t seconds = 0;
    if (!span_has(rest, ":") || !integer_parse(span_cut(&rest, ':'), &hours) ||
        !integer_parse(span_cut(&rest, ':'), &minutes) ||
        (rest.length && !to_nanoseconds(rest, BILLION, &seconds)) || hours > 23 || minutes > 59 ||
        seconds >= 60LL * BILLION)
        return false;
    *nanoseconds = (int64_t)(hours * 3600 + minutes * 60) * BILLION + seconds;
    return true;
}

bool parse_time(const char *text, flamec_time *time) {
    bool from_end = text[0] == '-';
    time->kind = FLAMEC_TIME_RELATIVE;
    if (parse_duration(text + from_end, &time->nanoseconds)) {
        time->nanoseconds *= from_end ? -1 : 1;
        return !from_end || time->nanoseconds < 0;
    }
    time->kind = FLAMEC_TIME_OF_DAY;
    if (parse_time_of_day(text, &time->nanoseconds))
        return true;
    time->kind = FLAMEC_TIME_ABSOLUTE;
    return text[0] == '@' ? to_nanoseconds(span_of(text + 1), BILLION, &time->nanoseconds)
                          : parse_iso_8601(text, &time->nanoseconds);
}
