// Finds a binary or a thread that has another name on the other side, by the code that runs under it.
#ifndef FLAMEC_COMPARE_RENAMED_ROOTS_H
#define FLAMEC_COMPARE_RENAMED_ROOTS_H

#include "compare/presence.h"

enum { MOST_RENAMED_ROOTS = 8 };

struct renamed_roots {
    uint32_t frames[MOST_RENAMED_ROOTS][SIDES]; // the heaviest first
    size_t count;
};

// Returns false when memory has run out.
bool find_renamed_roots(struct renamed_roots *renamed, const struct selection *selection,
                        const struct presence *presence);

#endif
