// Decides which frames an SVG stores when there are too many for a browser.
#ifndef FLAMEC_WRITE_SVG_POOL_H
#define FLAMEC_WRITE_SVG_POOL_H

#include "layout/outline.h"

#define POOL_NAME "[smaller frames]"
#define POOL_NOTE                                                                                            \
    "This file holds the heaviest frames; the others are pooled as " POOL_NAME ". Totals are exact."

// Initialises `pooled` as a copy of the outline with at most `most_frames` frames, in which the lightest
// subtrees under each parent are one frame whose name is `pool_name`. In a chart, that is each run of them.
// Returns false when memory has run out. Either way, call outline_destroy.
bool outline_pool(struct outline *pooled, const struct outline *outline, uint32_t pool_name,
                  size_t most_frames);

#endif
