// The functions in which a thread is known to be waiting rather than running.
#ifndef FLAMEC_PROFILE_WAITS_H
#define FLAMEC_PROFILE_WAITS_H

#include "profile/names.h"

enum waits {
    WAITS_OF_THREAD_SAMPLERS, // calls that block although a thread sampler reports them as running
    WAITS_AND_IDLING          // also parks, futex waits and the kernel's idle loop
};

// A final :LINE, argument list or [native] on a Java name makes no difference.
bool is_wait(struct span name, enum waits which);

// What a frame tells of a wait that happens in it or in its callees.
enum wait_reason {
    REASON_AS_CALLER, // nothing: it is part of how the JDK or the system waits
    REASON_BUSY,      // the thread has work, and is held up in it
    REASON_NO_WORK,   // it waits for some, as in an executor's queue
    REASON_RESOURCE   // it is held up, even if its callees wait as for work
};

enum wait_reason reason_for_wait(struct span name, enum kind kind);

#endif
