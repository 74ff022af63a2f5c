// What a series of samples measures, and what the reader of its graph must be told.
#ifndef FLAMEC_PROFILE_METRIC_H
#define FLAMEC_PROFILE_METRIC_H

#include "base/number.h"

// A profile owns its metrics' texts, and has "" for any that a reader left NULL.
struct metric {
    const char *name;  // what --event calls it; "" if the input does not say what it measures
    const char *alias; // another name that --event takes
    const char *title; // of the weights: "allocated bytes"
    const char *unit;  // "samples", "bytes", "ns"

    // Only where the format tells how many samples or events lie behind a weight:
    const char *count_unit;  // "samples", "events", "calls"
    const char *count_title; // "allocations"; `title` serves if there is none

    unsigned decimals; // a weight of 1 is 10^-decimals of the unit

    // The weights are the nanoseconds that samples stand for. While those are the same for every sample, it
    // is the samples that are shown.
    bool is_sampled_time;

    bool is_estimate;      // the weights are scaled up from a part of the events
    bool is_throttled;     // the recorder kept only a part of the events, and nothing tells how large
    bool is_judged;        // if the recording is unfit, the series' notes say so already
    uint64_t lost_samples; // as the profiler reports them
    uint64_t waiting;      // the weight that is left out because threads only waited

    uint64_t rank; // the metric with the lowest is the main one; among equals, the first by name
};

#define BLANK_METRIC                                                                                         \
    { .name = "", .alias = "", .title = "", .unit = "", .count_unit = "", .count_title = "" }

static inline bool metric_has_counts(const struct metric *metric) {
    return metric->count_unit[0];
}

// Adds what the reader must be told of other samples that join the metric's.
static inline void metric_add_caveats(struct metric *metric, const struct metric *other) {
    metric->is_estimate |= other->is_estimate;
    metric->is_throttled |= other->is_throttled;
    metric->is_judged |= other->is_judged;
    metric->lost_samples = saturating_add(metric->lost_samples, other->lost_samples);
    metric->waiting = saturating_add(metric->waiting, other->waiting);
}

// Whether --event NAME asks for an event: by its whole name or, as in perf, by what precedes a colon or
// slash.
static inline bool event_goes_by(struct span event, const char *name) {
    return span_skip(&event, name) && (event.length == 0 || event.at[0] == ':' || event.at[0] == '/');
}

static inline bool metric_goes_by(const struct metric *metric, const char *name) {
    return metric->name[0] &&
           (event_goes_by(span_of(metric->name), name) || (name[0] && strcmp(metric->alias, name) == 0));
}

#endif
