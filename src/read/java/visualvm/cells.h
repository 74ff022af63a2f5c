// The numbers in the cells of VisualVM's text exports, which follow the locale of the machine that wrote
// them.
#ifndef FLAMEC_READ_VISUALVM_CELLS_H
#define FLAMEC_READ_VISUALVM_CELLS_H

#include "base/span.h"

// Reads `22,016 ms (-0%)`, `97,8 ms` and the like.
bool cell_parse_time(struct span cell, uint64_t *microseconds);

// Reads a whole number, grouped or not.
bool cell_parse_whole(struct span cell, uint64_t *value);

// Whether the cell is a change, as in a comparison: `+0.0 ms`, `-231`.
bool cell_is_signed(struct span cell);

#endif
