// Scales the sides of a differential: each to the mean of its runs, and by its units of work. The before side
// is then scaled to the same total with --normalize and otherwise, where the sides are two ranges of one
// recording, to the same length of time.
#ifndef FLAMEC_VIEW_SCALING_H
#define FLAMEC_VIEW_SCALING_H

#include "view/selection.h"

// Fails if the view's ways of scaling do not go together.
bool check_scaling(const flamec_view *view, struct report *report);

// Does nothing where none applies. Returns NULL, or why it failed.
const char *scale_sides(struct selection *selection);

#endif
