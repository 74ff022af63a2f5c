// Puts each frame's children in order.
#ifndef FLAMEC_LAYOUT_SIBLINGS_H
#define FLAMEC_LAYOUT_SIBLINGS_H

#include "layout/outline.h"

// The few places where there is anything to sort. Starts zeroed; sort_siblings frees it.
struct families {
    struct id_list parents;  // of more than one child
    struct id_list children; // theirs, and perhaps some only children
    size_t child_count;      // theirs
};

// By name, or widest first with ties by name. Returns false when memory has run out.
bool sort_siblings(struct outline *outline, struct families *families, unsigned jobs);

#endif
