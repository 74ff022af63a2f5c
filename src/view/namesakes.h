// Two functions of one name in two files are two. This gives them names that say so.
#ifndef FLAMEC_VIEW_NAMESAKES_H
#define FLAMEC_VIEW_NAMESAKES_H

#include "profile/profile.h"

// Adds ` (FILE:LINE)` to such names, with as much of the path as tells them apart. Doing it again changes
// nothing. Failure shows as the profile's fault.
void profile_tell_namesakes_apart(struct profile *profile);

#endif
