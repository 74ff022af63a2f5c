#include "profile/clock.h"

#include <time.h>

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
