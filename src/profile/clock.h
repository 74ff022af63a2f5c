// Times on a recording's clock, in nanoseconds.
#ifndef FLAMEC_PROFILE_CLOCK_H
#define FLAMEC_PROFILE_CLOCK_H

#include "base/buffer.h"
#include "base/number.h"
#include "flamec.h"

// A clock that starts at boot does not reach this time, which on one that starts in 1970 is in 2001.
#define EARLIEST_DATE ((int64_t)BILLION * BILLION)

// Times, and the ends of durations, are held to this on either side of 0, so that their differences fit.
#define LATEST_TIME (INT64_MAX / 2 - 1)

// From `start` up to but not including `end`. Zeroed, it is empty.
struct window {
    int64_t start, end;
};

#define ALL_TIME ((struct window){INT64_MIN, INT64_MAX})

static inline bool window_is_empty(struct window window) {
    return window.start >= window.end;
}

static inline bool window_is_all(struct window window) {
    return window.start == INT64_MIN && window.end == INT64_MAX;
}

// The smallest window that holds both.
static inline struct window window_union(struct window a, struct window b) {
    if (window_is_empty(a) || window_is_empty(b))
        return window_is_empty(a) ? b : a;
    return (struct window){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

static inline struct window window_overlap(struct window a, struct window b) {
    return (struct window){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

static inline int64_t clamp_time(int64_t time) {
    return time > LATEST_TIME ? LATEST_TIME : time < -LATEST_TIME ? -LATEST_TIME : time;
}

// The time that something of that duration takes up. An instant takes a nanosecond.
static inline struct window window_of(int64_t time, uint64_t duration) {
    return (struct window){time, time + (duration ? (int64_t)duration : 1)};
}

// The same for a time and a duration of any size.
static inline struct window window_of_any(int64_t time, uint64_t duration) {
    struct window window = window_of(clamp_time(time), duration < LATEST_TIME ? duration : LATEST_TIME);
    return (struct window){window.start, clamp_time(window.end)};
}

// The last whole multiple of `step` that is not after the time.
static inline int64_t floor_time(int64_t time, int64_t step) {
    int64_t excess = time % step;
    return time - (excess < 0 ? excess + step : excess);
}

// Where --start and --end lie in a recording of that span.
struct window resolve_range(flamec_time start, flamec_time end, struct window span);

// Appends a time in seconds, with its sign and all its decimals: 12.5
void buffer_add_seconds(struct buffer *out, int64_t time);

// Appends a duration to three digits, in the unit that suits it: 250 µs, 4.71 s, 2.5 h.
void buffer_add_duration(struct buffer *out, uint64_t nanoseconds);

// Appends a time since 1970, to the second: 2027-01-02 08:00:00 UTC.
void buffer_add_date(struct buffer *out, int64_t time);

#endif
