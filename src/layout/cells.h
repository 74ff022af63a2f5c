// Boxes and colours on a terminal.
#ifndef FLAMEC_LAYOUT_CELLS_H
#define FLAMEC_LAYOUT_CELLS_H

#include "layout/color.h"
#include "layout/outline.h"

// The edge between cells that is nearest to a weight, where `total` is spread over that many columns.
size_t cell_at(uint64_t weight, uint64_t total, size_t columns);

// Like label_fit, but a name that would be cut to nothing worth reading is left out.
size_t label_fit_cells(struct buffer *out, struct span name, size_t columns);

// The number of the nearest of xterm's 256 colours.
unsigned color_in_256(color value);

#endif
