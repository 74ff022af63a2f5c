// Filters and other changes to a profile's stacks. They apply to every metric, so that what they remove is in
// no graph of the profile. Each pattern is tested once per distinct name.
#ifndef FLAMEC_RESHAPE_RESHAPE_H
#define FLAMEC_RESHAPE_RESHAPE_H

#include "flamec.h"
#include "profile/profile.h"

// Filters see frames as the view shows them. Where that matters, its root frames or its granularity become
// part of the profile, and leave the view.
bool reshape_profile(struct profile *profile, flamec_view *view, const flamec_reshape_options *options,
                     struct report *report);

#endif
