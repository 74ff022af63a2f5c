// The sections that go by name: the names themselves, their kinds, and the viewer's colours and links.
#ifndef FLAMEC_WRITE_SVG_STORE_NAMES_H
#define FLAMEC_WRITE_SVG_STORE_NAMES_H

#include "stored/encode.h"
#include "write/svg/graph.h"

// With `adds_made_names`, the names that only the picture's view makes follow those that are used, so that
// the viewer gives them the same colours. Returns false when memory has run out.
bool add_name_sections(struct encoder *encoder, const struct graph *graph, bool adds_made_names,
                       unsigned jobs);

#endif
