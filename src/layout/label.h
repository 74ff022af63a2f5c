// Fits a frame's name into a box. templates/viewer/label.js follows the same rules.
#ifndef FLAMEC_LAYOUT_LABEL_H
#define FLAMEC_LAYOUT_LABEL_H

#include "base/buffer.h"
#include "base/span.h"

// Boxes with room for fewer columns than this get no label.
enum { LABEL_MIN_COLUMNS = 3 };

// Appends the most telling form of a valid UTF-8 name that takes at most `columns` display columns.
// Returns how many it takes. Wide characters take two.
size_t label_fit(struct buffer *out, struct span name, size_t columns);

#endif
