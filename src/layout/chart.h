// Unrolls a selection's samples into the frames of a flame chart.
#ifndef FLAMEC_LAYOUT_CHART_H
#define FLAMEC_LAYOUT_CHART_H

#include "layout/outline.h"

// Gives the outline its own nodes, in time order, with their gaps, and links them. Returns NULL, or why it
// failed.
const char *chart_unroll(struct outline *outline, const struct selection *selection);

#endif
