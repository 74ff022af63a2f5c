// --no-idle.
#ifndef FLAMEC_RESHAPE_IDLE_H
#define FLAMEC_RESHAPE_IDLE_H

#include "profile/profile.h"

// Removes the samples whose stacks end in a known wait. Failure shows as the profile's fault.
void drop_idle_samples(struct profile *profile);

#endif
