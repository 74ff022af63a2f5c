// A chart has a frame for each call, so it can have many times as many as its tree. This leaves out those
// that are certain to be too thin to show.
#ifndef FLAMEC_VIEW_PRUNE_H
#define FLAMEC_VIEW_PRUNE_H

#include "view/selection.h"

// Moves each of a chart's samples up to the first frame of its stack that is lighter than that in all its
// calls together. Returns false when memory has run out.
bool prune_chart(struct selection *selection, double least_weight);

#endif
