// How a recording was made, as its own events state it. A JDK repeats them in every chunk, and async-profiler
// has them only in its first.
#ifndef FLAMEC_READ_JFR_SETTINGS_H
#define FLAMEC_READ_JFR_SETTINGS_H

#include "base/dictionary.h"
#include "read/java/jfr/chunk.h"

enum { JFR_MAX_PERIOD_CHANGES = 32, JFR_MAX_EVENT_NAME = 200 };

struct jfr_period_change {
    int64_t time;
    uint64_t period;
};

// Starts zeroed. Periods are in nanoseconds, and whatever is not stated is 0.
struct jfr_settings {
    // Of a JDK.
    struct jfr_period_change java_periods[JFR_MAX_PERIOD_CHANGES]; // in the chunk in hand
    size_t java_period_count;
    uint64_t native_period, load_period;
    struct dictionary throttles; // from a type's name to the events a second that it is held to
    uint64_t hardware_threads, container_cores, collector_threads;

    // Of async-profiler.
    char event[JFR_MAX_EVENT_NAME];
    bool counts_calls; // the event is a method
    uint64_t interval; // of the event, in its own unit; 0 for its default
    bool has_wall;
    uint64_t wall_interval, malloc_interval;
};

void jfr_settings_destroy(struct jfr_settings *settings);

// Adds what the chunk states to what those before it did. A failure is the chunk's fault.
void jfr_read_settings(struct jfr_settings *settings, struct jfr_chunk *chunk);

// Whether async-profiler sampled on something other than time, such as page faults.
bool jfr_samples_counter(const struct jfr_settings *settings);

// Whether the wall clock is the event that async-profiler was asked for.
bool jfr_samples_wall(const struct jfr_settings *settings);

// What one jdk.ExecutionSample at that time stands for: nanoseconds of CPU, or units of the counter.
uint64_t jfr_sample_period(const struct jfr_settings *settings, int64_t time);

uint64_t jfr_wall_period(const struct jfr_settings *settings);

// The events a second that a type is held to, or 0 for no limit.
uint64_t jfr_throttle(const struct jfr_settings *settings, struct span type);

// The cores that the JVM could use, or 0.
uint64_t jfr_cores(const struct jfr_settings *settings);

#endif
