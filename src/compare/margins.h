// Sums a differential's evidence by function, by frame or over any stacks, to find their margins of noise.
#ifndef FLAMEC_COMPARE_MARGINS_H
#define FLAMEC_COMPARE_MARGINS_H

#include "compare/noise.h"

// A change is within noise unless it is larger than its margin. The change, give or take the margin, is its
// interval.
struct margins {
    double self, total;
};

// A selection with its outline, and its noise.
struct measured {
    const struct selection *selection;
    const struct outline *outline;
    const struct noise *noise;
};

// Each returns an array, or NULL when memory has run out. The first is by function id and needs an outline
// that has callers first.
struct margins *margins_of_functions(struct measured measured, const struct functions *functions);
struct margins *margins_of_frames(struct measured measured);

// Sets the margin of the stacks that end in a frame for which `takes` is true, and that weigh so much.
// Returns false when memory has run out.
bool margin_of_stacks(struct measured measured, bool (*takes)(const void *context, uint32_t frame),
                      const void *context, const uint64_t weights[SIDES], double *margin);

#endif
