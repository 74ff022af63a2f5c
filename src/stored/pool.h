// Decides which frames an SVG stores when there are too many for a browser.
#ifndef FLAMEC_STORED_POOL_H
#define FLAMEC_STORED_POOL_H

#include "layout/outline.h"

#define POOL_NAME "[smaller frames]"
#define POOL_NOTE                                                                                            \
    "This file holds the heaviest frames; the others are pooled as " POOL_NAME ". Totals are exact."

// Initialises `pooled` as a copy of the outline with at most `most_frames` frames, in which the lightest
// subtrees under each parent are one frame whose name is `pool_name`. Returns the frame that each old one has
// become or gone into, or NULL when memory has run out. Either way, call outline_destroy.
uint32_t *outline_pool(struct outline *pooled, const struct outline *outline, uint32_t pool_name,
                       size_t most_frames);

#endif
