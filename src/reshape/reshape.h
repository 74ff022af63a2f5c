// Filters and other changes to a profile's tree. Each pattern is tested once per distinct name.
#ifndef FLAMEC_RESHAPE_RESHAPE_H
#define FLAMEC_RESHAPE_RESHAPE_H

#include "base/report.h"
#include "flamec.h"
#include "profile/profile.h"

bool reshape_profile(struct profile *profile, const flamec_reshape_options *options, struct report *report);

// Adds `before` as the second column; it may be NULL if the profile has one. See flamec_diff.
bool reshape_diff(struct profile *profile, struct profile *before, bool normalize, struct report *report);

#endif
