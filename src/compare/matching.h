// Gives one name to frames that are the same on the two sides of a differential, though a run or a build has
// named them otherwise.
#ifndef FLAMEC_COMPARE_MATCHING_H
#define FLAMEC_COMPARE_MATCHING_H

#include "view/selection.h"

// selection_init and then, if the sides are separate recordings, the matching. That leaves lines for the
// reader in the selection's `matches` and `mismatch`.
bool selection_init_matched(struct selection *selection, struct profile *profile, const flamec_view *view,
                            struct report *report);

#endif
