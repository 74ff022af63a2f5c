// perf's events as metrics, for its text and for perf.data alike.
#ifndef FLAMEC_READ_NATIVE_PERF_EVENTS_H
#define FLAMEC_READ_NATIVE_PERF_EVENTS_H

#include "read/reader.h"

// The name by which --event asks for the time that threads were blocked.
#define PERF_OFF_CPU "off-cpu"

struct perf_event {
    struct span name; // as perf prints it, such as cpu_core/cycles/P; empty if that is not known
    bool has_period;  // otherwise each sample weighs 1
    uint64_t place;   // of its first sample. The main event is the first that measures CPU, or else the first
};

// Declares the event's metric, and returns its series. On a hybrid CPU, two events share one. This is too
// slow to call for each sample, and uses the reading's `scratch`.
uint32_t perf_event_series(struct reading *reading, struct perf_event event);

// Whether the event is that of `perf record --off-cpu`.
bool perf_event_is_off_cpu(struct span name);

// Makes a sample of that event, whose time is when its wait ended, last for its weight. Those that perf sums
// up at the end have a made-up time, and lose it.
void perf_place_off_cpu_sample(struct sample *sample);

// Whether the event is the kernel's count of context switches, whose samples have the stack that left the
// CPU.
bool perf_event_is_context_switch(struct span name);

#endif
