// Gives a selection its tree, and finds the node there in which each row ends.
#ifndef FLAMEC_VIEW_PLACING_H
#define FLAMEC_VIEW_PLACING_H

#include "view/selection.h"

struct placing {
    // For each side, the node of each row that rows_near gives; DROPPED for a row that is not taken. NULL
    // where each row's own node will do.
    uint32_t *leaves[SIDES];
};

// With `to_name`, which is the selection's profile, frames get the names and roots that the view gives them.
// Without, they stay as they were read, and `leaves` is always filled. Returns NULL, or why it failed. Either
// way, call placing_destroy.
const char *place_rows(struct placing *placing, struct selection *selection, struct profile *to_name);
void placing_destroy(struct placing *placing);

#endif
