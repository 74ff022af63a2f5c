// Self and total weight by function, whatever marks its frames have.
#ifndef FLAMEC_LAYOUT_FUNCTIONS_H
#define FLAMEC_LAYOUT_FUNCTIONS_H

#include "layout/outline.h"
#include "profile/function_names.h"

struct function {
    struct span text;
    uint32_t id;
    uint64_t self[SIDES];
    uint64_t total[SIDES];   // a stack counts once, however often the function is in it
    uint64_t rank, tie_rank; // the caller's, for functions_sort
};

struct functions {
    struct function_names names;
    struct function *items; // those that have weight
    size_t count;
};

// Sums `top` and the frames under it. Returns false when memory has run out. Either way, call
// functions_destroy.
bool functions_sum_under(struct functions *functions, const struct outline *outline, uint32_t top);
void functions_destroy(struct functions *functions);

static inline bool functions_sum(struct functions *functions, const struct outline *outline) {
    return functions_sum_under(functions, outline, ROOT);
}

static inline uint32_t frame_function(const struct functions *functions, const struct outline *outline,
                                      uint32_t frame) {
    return functions->names.ids[frame_name(outline, frame)];
}

// Sorts by rank, then by tie rank, highest first, and then by name.
void functions_sort(struct function *functions, size_t count);

#endif
