// The fields of one PERF_RECORD_SAMPLE.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_SAMPLE_H
#define FLAMEC_READ_NATIVE_PERFDATA_SAMPLE_H

#include "read/native/perfdata/events.h"

#define UNKNOWN_TASK UINT32_MAX

enum { BRANCH_WORDS = 3 }; // from, to, flags

// The spans point into the record, and are empty if the event lacks the field.
struct raw_sample {
    unsigned mode; // PERF_RECORD_MISC_KERNEL, _USER and so on
    uint32_t pid, tid;
    uint64_t ip, period;
    struct span counters;  // of a group whose leader samples for all, `counter_words` each
    struct span chain;     // addresses, leaf first, among marks that say whose they are
    struct span data;      // a tracepoint's
    struct span calls;     // the branches that the processor keeps as a stack of calls, the newest first
    struct span registers; // those in the event's sample_regs_user, in order
    bool is_32_bit;
    struct span stack; // from the user's stack pointer up
    bool is_stack_cut; // perf had no room for more of it
    size_t counter_words, counter_id_word;
};

// Returns false if the record is too short for its fields.
bool sample_parse(const struct event *event, const struct record *record, struct raw_sample *sample);

// Later versions of `perf record --off-cpu` pack the thread, the period and the stack into a sample's data.
bool sample_unpack_off_cpu(struct raw_sample *sample);

// A register by its number in perf, or 0 if the sample lacks it.
uint64_t sample_register(const struct event *event, const struct raw_sample *sample, unsigned number);

#endif
