// --no-idle.
#ifndef FLAMEC_RESHAPE_IDLE_H
#define FLAMEC_RESHAPE_IDLE_H

#include "profile/profile.h"

// Removes the samples whose stacks end in a known wait. Where a metric has nothing but waits, it removes
// those of threads that wait for work. Failure shows as the profile's fault.
void drop_idle_samples(struct profile *profile);

#endif
