// The functions in which a thread is known to be waiting rather than running.
#ifndef FLAMEC_PROFILE_WAITS_H
#define FLAMEC_PROFILE_WAITS_H

#include "base/span.h"

enum waits {
    WAITS_OF_THREAD_SAMPLERS, // calls that block although a thread sampler reports them as running
    WAITS_AND_IDLING          // also parks, futex waits and the kernel's idle loop
};

// A final :LINE, argument list or [native] on a Java name makes no difference.
bool is_wait(struct span name, enum waits which);

#endif
