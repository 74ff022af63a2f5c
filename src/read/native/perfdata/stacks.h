// From a sample to the locations of its stack, by whichever `perf record --call-graph` was used.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_STACKS_H
#define FLAMEC_READ_NATIVE_PERFDATA_STACKS_H

#include "read/native/perfdata/locations.h"
#include "read/native/perfdata/sample.h"

// How the samples of one event are walked.
struct walk {
    struct locations *locations;
    struct tasks *tasks;
    const struct event *event;
    bool wants_inlines;
};

enum stack_end {
    STACK_WHOLE,      // as far as anything tells
    STACK_CUT_SHORT,  // the copy of the stack was too small
    STACK_NOT_UNWOUND // it is of a 32-bit process
};

static inline bool event_needs_unwinding(const struct event *event) {
    const uint64_t fields = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    return (event->attributes.sample_type & fields) == fields;
}

// Appends the locations, leaf first.
enum stack_end stack_walk(const struct walk *walk, const struct raw_sample *sample, struct process *process,
                          struct id_list *frames);

#endif
