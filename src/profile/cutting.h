// A range must be exact, which buckets are not. But where it lies is known only at the end, since it counts
// from the recording's start. So samples keep their own times for as long as they are few. A series that
// outgrows that is cut to the range as it lies by then, and goes on in buckets. Only input that is out of
// time order can move the start after that, and a view then refuses.
#ifndef FLAMEC_PROFILE_CUTTING_H
#define FLAMEC_PROFILE_CUTTING_H

#include "profile/profile.h"

#include <stdatomic.h>

// Shared by all the threads that read one input.
struct cutting {
    flamec_time start, end;
    int64_t earlier_start;                       // of the inputs before
    _Atomic int64_t stated_start, sampled_start; // of this one, so far
};

// Returns false if the view's samples cannot be cut early. `earlier` is the span of the inputs before.
bool cutting_init(struct cutting *cutting, const flamec_view *view, struct window earlier);

// Lowers one of the two starts to the time, if that is earlier.
void cutting_note_start(_Atomic int64_t *start, int64_t time);

void series_cut_if_large(struct series *series, struct cutting *cutting);

#endif
