// The functions in which a thread is known to be waiting rather than running.
#ifndef FLAMEC_PROFILE_WAITS_H
#define FLAMEC_PROFILE_WAITS_H

#include "profile/profile.h"

enum waits {
    WAITS_OF_THREAD_SAMPLERS, // calls that block although a thread sampler reports them as running
    WAITS_AND_IDLING          // also parks, futex waits and the kernel's idle loop
};

// A final :LINE, argument list or [native] on a Java name makes no difference.
bool is_wait(struct span name, enum waits which);

// Drops the stacks that end in a wait, and adds their weight in each column to `dropped`.
void profile_drop_waits(struct profile *profile, enum waits which, uint64_t dropped[]);

#endif
