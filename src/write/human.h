// Large weights in the units that people think in. templates/viewer/format.js has the same units.
#ifndef FLAMEC_WRITE_HUMAN_H
#define FLAMEC_WRITE_HUMAN_H

#include "base/buffer.h"

// Whether the unit is one of time or of bytes, and an amount of that size has a larger one to go in.
bool has_larger_unit(double amount, const char *unit);

// Appends such an amount as 326.27 s or 1.50 MiB.
void add_in_larger_unit(struct buffer *out, double amount, const char *unit);

// Counts of anything else read well enough in full up to here.
#define LONG_COUNT 1e9

// Appends a million or more as 12.35M or 326.27G. Returns false, and appends nothing, for less.
bool add_rounded_count(struct buffer *out, double count);

#endif
