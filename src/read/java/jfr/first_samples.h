// A jdk.ObjectAllocationSample weighs all that its thread has allocated since the thread's last sample. For
// the first, that includes whatever came before the recording, which may be a thousand times the rest. So
// each thread's earliest sample is held back, and in the end capped at the heaviest of all later samples.
#ifndef FLAMEC_READ_JFR_FIRST_SAMPLES_H
#define FLAMEC_READ_JFR_FIRST_SAMPLES_H

#include "base/id_map.h"
#include "profile/tree.h"

struct jfr_sample {
    uint32_t node; // DROPPED if it lies outside the time window
    uint64_t weight;
    struct moment moment;
};

// Starts zeroed. When memory runs out, the tree that is passed in gets the fault.
struct jfr_first_samples {
    struct id_map threads;      // in order of arrival, as the samples are
    struct jfr_sample *samples; // one for each thread
    size_t capacity;
    bool has_later;
    uint64_t heaviest_later;
};

void jfr_first_samples_destroy(struct jfr_first_samples *firsts);

// Holds the sample if it is its thread's earliest so far. What is not held goes into the tree.
void jfr_first_samples_offer(struct jfr_first_samples *firsts, struct tree *tree, uint64_t thread,
                             struct jfr_sample sample);

// Offers the samples that another holds, each at the node that `node_map` gives for its own.
void jfr_first_samples_merge(struct jfr_first_samples *firsts, struct tree *tree,
                             const struct jfr_first_samples *from, const uint32_t *node_map);

// Adds the held samples to the tree, and returns the weight that the cap took off them.
uint64_t jfr_first_samples_release(const struct jfr_first_samples *firsts, struct tree *tree);

#endif
