// How large a change chance alone can make in the weight of some stacks. docs/comparing.md has the method,
// and templates/viewer/noise.js follows it.
#ifndef FLAMEC_COMPARE_NOISE_H
#define FLAMEC_COMPARE_NOISE_H

#include "layout/functions.h"

// A test of weights that are at least 1/2^N of the whole is of class N. The last class takes all the rest.
enum { SIZE_CLASSES = 21 };

struct noise {
    bool has_counts, has_runs; // with neither, nothing is known and every margin is 0
    size_t runs[SIDES];
    double whole;        // of both sides together
    double sample_ratio; // what a sample weighs before, over what one weighs after
    double least_spread; // of a run, where there are no counts to set a floor
    double sampling_limits[SIZE_CLASSES], spread_limits[SIZE_CLASSES]; // in standard errors
};

static inline bool noise_is_known(const struct noise *noise) {
    return noise->has_counts || noise->has_runs;
}

static inline bool selection_knows_noise(const struct selection *selection) {
    return selection->evidence.counts[AFTER] || selection->evidence.runs;
}

// The functions are all that will be tested. Returns false when memory has run out.
bool noise_init(struct noise *noise, const struct selection *selection, const struct functions *functions);

struct scatter {
    double variances[SIDES]; // of each side's weight, from sampling
    double squares;          // of how far each run is from its side's mean
};

// The margin of stacks that have these weights and that scatter.
double margin_of(const struct noise *noise, struct scatter scatter, const uint64_t weights[SIDES]);

#endif
