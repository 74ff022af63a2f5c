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

// A change is within noise unless it is larger than its margin. The change, give or take the margin, is its
// interval.
struct margins {
    double self, total;
};

static inline bool noise_is_known(const struct noise *noise) {
    return noise->has_counts || noise->has_runs;
}

static inline bool selection_knows_noise(const struct selection *selection) {
    return selection->evidence.counts[AFTER] || selection->evidence.runs;
}

// A selection with its outline, and its noise.
struct measured {
    const struct selection *selection;
    const struct outline *outline;
    const struct noise *noise;
};

// The functions are all that will be tested.
void noise_init(struct noise *noise, const struct selection *selection, const struct functions *functions);

// Each returns an array, or NULL when memory has run out. The first is by function id and needs an outline
// that has callers first.
struct margins *margins_of_functions(struct measured measured, const struct functions *functions);
struct margins *margins_of_frames(struct measured measured);

// Sets the margin of the stacks that end in a frame for which `takes` is true, and that weigh so much.
// Returns false when memory has run out.
bool margin_of_stacks(struct measured measured, bool (*takes)(const void *context, uint32_t frame),
                      const void *context, const uint64_t weights[SIDES], double *margin);

#endif
