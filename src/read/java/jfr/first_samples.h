// A jdk.ObjectAllocationSample weighs all that its thread has allocated since the thread's last sample. For
// the first, that includes whatever came before the recording, which may be a thousand times the rest. So
// each thread's earliest sample is held back, and in the end capped at the heaviest of all later samples.
#ifndef FLAMEC_READ_JFR_FIRST_SAMPLES_H
#define FLAMEC_READ_JFR_FIRST_SAMPLES_H

#include "read/java/jfr/held.h"

// Starts zeroed.
struct jfr_first_samples {
    struct jfr_held held; // by thread
    bool has_later;
    uint64_t heaviest_later;
};

// Holds the sample if it is its thread's earliest so far. What is not held goes to the builder.
void jfr_first_samples_offer(struct jfr_first_samples *firsts, struct builder *builder, uint32_t series,
                             uint64_t thread, struct sample sample);

// Adds the held samples, and leaves `firsts` zeroed.
void jfr_first_samples_release(struct jfr_first_samples *firsts, struct builder *builder);

#endif
