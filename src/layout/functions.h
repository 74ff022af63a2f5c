// Self and total weight by function, that is, by name.
#ifndef FLAMEC_LAYOUT_FUNCTIONS_H
#define FLAMEC_LAYOUT_FUNCTIONS_H

#include "layout/outline.h"

struct function {
    struct span text;
    uint32_t name;
    uint64_t self[SIDES];
    uint64_t total[SIDES];   // a stack counts once, however often the function is in it
    uint64_t rank, tie_rank; // the caller's, for functions_sort
};

// Returns the functions that have weight, and their number in `count`; NULL when memory has run out.
struct function *functions_sum(const struct outline *outline, size_t *count);

// Sorts by rank, then by tie rank, highest first, and then by name.
void functions_sort(struct function *functions, size_t count);

#endif
