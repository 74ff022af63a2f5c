// What is found by comparing the sides of a selection: each function's change, its noise, and the causes.
#ifndef FLAMEC_COMPARE_COMPARISON_H
#define FLAMEC_COMPARE_COMPARISON_H

#include "compare/causes.h"

// Starts zeroed, which says that nothing is known of noise.
struct comparison {
    struct functions functions; // their order is the user's to change
    struct noise noise;
    double whole_margin;
    struct margins *of_functions, *of_frames; // NULL where noise is not known
    struct causes causes;
};

void comparison_destroy(struct comparison *comparison);

// Fills in all but the frames' margins, for a selection that has callers first. Without an outline of that,
// pass NULL. Of a plain profile, this only sums the functions. Returns false when memory has run out.
bool compare_functions(struct comparison *comparison, const struct selection *selection,
                       const struct outline *outline);

// Then adds the margins of the frames that are drawn, which may be reversed.
bool compare_frames(struct comparison *comparison, const struct selection *selection,
                    const struct outline *outline);

static inline struct margins function_margins(const struct comparison *comparison, uint32_t id) {
    return comparison->of_functions ? comparison->of_functions[id] : (struct margins){0};
}

static inline struct margins frame_margins(const struct comparison *comparison, uint32_t frame) {
    return comparison->of_frames ? comparison->of_frames[frame] : (struct margins){0};
}

#endif
