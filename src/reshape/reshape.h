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

struct pattern;

// A pattern may be written for the name as the graph shows it, as folded text has it, with its _[k], or as a
// list of functions has it, without V8's tier.
bool name_matches(struct pattern *pattern, const struct names *names, uint32_t name, struct buffer *scratch);

#endif
