// A second profile with the same facts, which filters can change apart from the first.
#ifndef FLAMEC_PROFILE_COPY_H
#define FLAMEC_PROFILE_COPY_H

#include "profile/profile.h"

// Drops the indexes of `from`. Returns false when memory has run out. Either way, destroy the copy.
bool profile_copy(struct profile *copy, struct profile *from);

#endif
