// Makes frames that only a view shows part of the profile, for the filters that name them. Each function
// takes that choice out of the view. Failure shows as the profile's fault.
#ifndef FLAMEC_RESHAPE_FIX_VIEW_H
#define FLAMEC_RESHAPE_FIX_VIEW_H

#include "flamec.h"
#include "profile/profile.h"

// Lists the names of all the root frames that the view gives.
void list_root_names(struct id_list *names, struct profile *profile, const flamec_view *given);

// Puts those frames under each sample's stack.
void fix_roots(struct profile *profile, flamec_view *view);

// Leaves them out for good. The labels stay.
void drop_roots(struct profile *profile, flamec_view *view);

// Removes the samples that do not pass --where. Fails if a condition cannot apply.
bool fix_where(struct profile *profile, flamec_view *view, struct report *report);

// Replaces each frame by its module, file or line.
void fix_granularity(struct profile *profile, flamec_view *view);

#endif
