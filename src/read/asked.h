// Holds what the user has asked for against what an input has turned out to hold.
#ifndef FLAMEC_READ_ASKED_H
#define FLAMEC_READ_ASKED_H

#include "read/reader.h"

#define WEIGHT_CPU_IS_AN_EVENT "--weight cpu means --event cpu, so it cannot go with --event %s"

// What reading should keep, given the view that will be shown. It borrows from both.
struct wants wants_of(const flamec_read_options *options, const flamec_view *view);

// Once the builder has finished: keeps the metrics that are wanted, and fails if the view cannot be shown.
bool settle_asked(struct reading *reading, const struct reader *reader, const flamec_view *view);

#endif
