// Cuts a timed profile into slices that start at whole multiples of an interval on the recording's clock.
#ifndef FLAMEC_WRITE_SLICES_H
#define FLAMEC_WRITE_SLICES_H

#include "profile/profile.h"

// Goes through the slices that have samples, in time order.
struct slices {
    const struct profile *whole;
    int64_t interval;
    struct sliced_sample *samples; // by slice
    size_t next;
    size_t count;
    uint32_t *node_map; // to the slice in hand; ROOT where it has no such node
    struct id_list mapped;

    struct profile slice; // the one in hand, which borrows the names of the whole
    int64_t start;        // its time
};

// Returns false when memory has run out. Either way, call slices_destroy.
bool slices_init(struct slices *slices, const struct profile *whole, int64_t interval);
void slices_destroy(struct slices *slices);

// Moves on to the next slice, if there is one. A failure shows as its fault.
bool slices_next(struct slices *slices);

// Appends the slice's start in seconds.
void slices_add_start(const struct slices *slices, struct buffer *out);

#endif
