#include "read/native/perf/perf_events.h"

// Added to the rank of an event that does not measure CPU. No place in an input is as large.
#define AFTER_CPU_EVENTS ((uint64_t)1 << 62)

// On a hybrid CPU, cpu_core/cycles/ and cpu_atom/cycles/ are both `cycles`.
static void add_event_name(struct buffer *out, struct span printed) {
    struct span rest = printed, pmu = span_cut(&rest, '/');
    bool is_core_type = span_starts(pmu, "cpu_") || span_starts(pmu, "armv8_") || span_starts(pmu, "armv9_");
    if (!is_core_type || !span_has(rest, "/")) {
        buffer_add(out, printed);
        return;
    }
    buffer_add(out, span_cut(&rest, '/'));
    buffer_add_string(out, rest.length && !span_starts(rest, ":") ? ":" : "");
    buffer_add(out, rest);
}

static bool is_clock(struct span event) {
    return event_goes_by(event, "cpu-clock") || event_goes_by(event, "task-clock");
}

static bool is_cycles(struct span event) {
    return event_goes_by(event, "cycles") || event_goes_by(event, "cpu-cycles");
}

bool perf_event_is_off_cpu(struct span name) {
    return event_goes_by(name, "offcpu-time");
}

bool perf_event_is_context_switch(struct span name) {
    return event_goes_by(name, "context-switches") || event_goes_by(name, "cs");
}

// A sum of periods counts what the event counts.
static const char *unit_of_periods(struct span event) {
    if (is_clock(event) || perf_event_is_off_cpu(event))
        return "ns";
    return is_cycles(event) ? "cycles" : "events";
}

uint32_t perf_event_series(struct reading *reading, struct perf_event event) {
    add_event_name(buffer_clear(&reading->scratch), event.name);
    const char *text = buffer_string(&reading->scratch);
    struct span name = span_of(text);
    bool measures_cpu = is_clock(name) || is_cycles(name), is_off_cpu = perf_event_is_off_cpu(name);
    // A tracepoint has no period, and a sample for every event.
    bool is_sampled = event.has_period || measures_cpu || is_off_cpu || name.length == 0;
    struct metric metric = {.name = text,
                            .alias = is_off_cpu ? PERF_OFF_CPU : "",
                            .title = text,
                            .count_unit = is_sampled ? "samples" : "events",
                            .rank = event.place + (measures_cpu ? 0 : AFTER_CPU_EVENTS)};
    metric.unit = event.has_period ? unit_of_periods(name) : metric.count_unit;
    return builder_metric(reading->builder, &metric);
}

void perf_place_off_cpu_sample(struct sample *sample) {
    // The made-up times are the last 2^32 ns that 64 bits hold, or with the top bit cleared, that 63 do.
    const uint64_t first_made_up_time = (uint64_t)INT64_MAX - UINT32_MAX;
    uint64_t end = (uint64_t)sample->time;
    sample->has_time &= end < first_made_up_time;
    if (sample->has_time && sample->weight <= end) {
        sample->time = (int64_t)(end - sample->weight);
        sample->duration = sample->weight;
    }
}
