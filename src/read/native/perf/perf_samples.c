#include "read/native/perf/perf_samples.h"

#include "read/native/perf/perf_events.h"
#include "read/native/perf/perf_switches.h"

void perf_samples_destroy(struct perf_samples *samples) {
    for (size_t i = 0; i < COUNT_OF(samples->events); i++)
        dictionary_destroy(&samples->events[i]);
    perf_tasks_destroy(&samples->tasks);
}

static void add_event(struct dictionary *events, struct reading *reading, struct span name, uint32_t series) {
    if (dictionary_add(events, name, series) == NO_ITEM)
        builder_fail(reading->builder, OUT_OF_MEMORY);
}

static uint32_t series_of(struct perf_samples *samples, struct reading *reading,
                          const struct perf_header *header, uint64_t place) {
    struct dictionary *events = &samples->events[header->has_period];
    uint32_t known = dictionary_find(events, header->event);
    if (known != NO_ITEM)
        return events->entries[known].value;
    uint32_t series =
        perf_event_series(reading, (struct perf_event){header->event, header->has_period, place});
    add_event(events, reading, header->event, series);
    return series;
}

void perf_samples_add(struct perf_samples *samples, struct reading *reading, const struct perf_header *header,
                      uint64_t place) {
    if (header->is_side_record && !samples->off_cpu)
        return;
    struct perf_task task = {header->comm, header->pid, header->tid, SPAN("")};
    struct sample sample = {.node = reading_take_frames(reading),
                            .labels = perf_task_labels(&samples->tasks, reading, task),
                            .weight = header->has_period ? header->period : 1,
                            .count = 1,
                            .has_time = header->has_time,
                            .time = header->time,
                            .place = place};
    if (samples->off_cpu)
        perf_take_switch(samples->off_cpu, reading, header, &sample);
    if (header->is_side_record)
        return;
    if (perf_event_is_off_cpu(header->event))
        perf_place_off_cpu_sample(&sample);
    builder_sample(reading->builder, series_of(samples, reading, header, place), sample);
}

void perf_samples_gather(struct perf_samples *into, const struct perf_samples *from,
                         struct reading *reading) {
    for (size_t i = 0; i < COUNT_OF(from->events); i++) {
        for (uint32_t event = 0; event < from->events[i].count; event++) {
            struct span name = dictionary_key(&from->events[i], event);
            if (dictionary_find(&into->events[i], name) == NO_ITEM)
                add_event(&into->events[i], reading, name, 0);
        }
    }
}

bool perf_samples_finish(struct perf_samples *samples, struct reading *reading, struct off_cpu *off_cpu) {
    const struct dictionary *counted = &samples->events[false], *weighed = &samples->events[true];
    bool has_off_cpu_event = false, is_mixed = false;
    for (uint32_t event = 0; event < weighed->count; event++) {
        has_off_cpu_event |= perf_event_is_off_cpu(dictionary_key(weighed, event));
        is_mixed |= dictionary_find(counted, dictionary_key(weighed, event)) != NO_ITEM;
    }
    bool had_failed = reading->failed;
    off_cpu_finish(off_cpu, reading, has_off_cpu_event);
    if (reading->failed && !had_failed)
        reading_warn(reading, "perf script prints the switches only with --show-switch-events");
    if (is_mixed)
        return reading_fail(reading,
                            "some samples of an event have a period and some have none, so their weights do "
                            "not add up; print all with the same fields");
    if (counted->count + weighed->count == 0 && off_cpu->paired == 0)
        return reading_fail_without_samples(reading);
    return !reading->failed;
}
