// The root frames that labels give: those that the format has by default, or those of --group-by.
#ifndef FLAMEC_VIEW_ROOTS_H
#define FLAMEC_VIEW_ROOTS_H

#include "flamec.h"
#include "profile/profile.h"

#define NO_GROUPING "none"

// Whether the view puts any label at the root.
bool view_has_roots(const flamec_view *view, const struct profile *profile);

// Fails if the view groups by a key that no sample has.
bool check_grouping(const flamec_view *view, const struct profile *profile, struct report *report);

// Adds the names of a set's root frames to the list, outermost first, and to the profile if they are new.
void push_root_names(struct id_list *list, struct profile *profile, const flamec_view *view, uint32_t set);

#endif
