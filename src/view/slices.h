// --interval: cuts a view into slices that start at whole multiples of an interval on the recording's clock.
#ifndef FLAMEC_VIEW_SLICES_H
#define FLAMEC_VIEW_SLICES_H

#include "view/choice.h"

// The slices that have samples, in time order. Starts zeroed.
struct slices {
    int64_t interval;
    struct window range; // the view's
    int64_t *starts;
    size_t count, capacity;
};

// Sorts the profile's series by time, so that selecting a slice costs only its own rows. Free `starts`.
bool slices_find(struct slices *slices, struct profile *profile, const flamec_view *view, int64_t interval,
                 struct report *report);

// Returns the view with one slice as its range.
flamec_view slice_view(const struct slices *slices, size_t slice, const flamec_view *view);

#endif
