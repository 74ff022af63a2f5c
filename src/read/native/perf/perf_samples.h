// Turns the samples that perf.c has cut out of the text into those of a profile.
#ifndef FLAMEC_READ_NATIVE_PERF_SAMPLES_H
#define FLAMEC_READ_NATIVE_PERF_SAMPLES_H

#include "read/native/perf/off_cpu.h"
#include "read/native/perf/perf_header.h"
#include "read/native/perf/perf_tasks.h"

// Starts zeroed, and serves one thread.
struct perf_samples {
    // From an event's name to its series: for the samples without a period, and for those with one.
    struct dictionary events[2];
    struct perf_tasks tasks;
    struct off_cpu *off_cpu; // NULL unless this thread sees all switches
};

void perf_samples_destroy(struct perf_samples *samples);

// Adds the sample whose frames are in the reading's `frames`, and empties that list.
void perf_samples_add(struct perf_samples *samples, struct reading *reading, const struct perf_header *header,
                      uint64_t place);

// Adds the names of another thread's events.
void perf_samples_gather(struct perf_samples *into, const struct perf_samples *from, struct reading *reading);

// Once all are gathered: fails the reading if there are no samples, or they do not add up.
bool perf_samples_finish(struct perf_samples *samples, struct reading *reading, struct off_cpu *off_cpu);

#endif
