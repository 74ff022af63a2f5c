// Unrolls a selection's samples into the frames of a flame chart.
#ifndef FLAMEC_LAYOUT_CHART_H
#define FLAMEC_LAYOUT_CHART_H

#include "layout/outline.h"

// Gives the outline its own nodes, in time order, with their gaps and with their self weights as totals.
// Failure shows as the fault of `own_nodes`.
void chart_unroll(struct outline *outline, const struct selection *selection);

#endif
