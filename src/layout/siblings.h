// Puts each frame's children in order.
#ifndef FLAMEC_LAYOUT_SIBLINGS_H
#define FLAMEC_LAYOUT_SIBLINGS_H

#include "layout/outline.h"

// By name, or widest first with ties by name. Returns false when memory has run out.
bool sort_siblings(struct outline *outline, unsigned jobs);

#endif
