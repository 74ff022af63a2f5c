// Unrolls an ordered tree's samples into the frames of a flame chart.
#ifndef FLAMEC_LAYOUT_CHART_H
#define FLAMEC_LAYOUT_CHART_H

#include "layout/outline.h"

// Fills the outline's `own_nodes` and `gaps`. The chart's nodes are in time order. Failure shows as its
// fault.
void chart_unroll(struct outline *outline, const struct tree *samples);

#endif
