// The few functions that explain a differential's change: each the deepest that holds its part, and neither
// its callers nor its scattered callees.
#ifndef FLAMEC_COMPARE_CAUSES_H
#define FLAMEC_COMPARE_CAUSES_H

#include "compare/margins.h"

enum { MOST_CAUSES = 5 };

struct cause {
    uint32_t function;
    uint32_t caller;         // the function under which most of the change is, or ROOT_NAME if there is none
    uint64_t weights[SIDES]; // of the stacks that have the function. No stack counts for two causes
    double margin;
};

struct causes {
    struct cause items[MOST_CAUSES]; // the largest change first
    size_t count;
};

// The outline has callers first. `margins` is by function id, or NULL. Returns false when memory has run out.
bool find_causes(struct causes *causes, struct measured measured, const struct functions *functions,
                 const struct margins *margins);

#endif
