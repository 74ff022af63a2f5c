// A filter must take a function on both sides of a differential or on neither, though the sides spell it
// differently.
#ifndef FLAMEC_RESHAPE_BOTH_SIDES_H
#define FLAMEC_RESHAPE_BOTH_SIDES_H

#include "profile/profile.h"

// `matches` has a flag for each name. A Java name that the graph will show as another gets that one's flag.
void match_both_sides_alike(struct profile *profile, bool *matches);

#endif
