// Colours as 0xRRGGBB: reading, printing, and those that do not depend on a palette.
#ifndef FLAMEC_LAYOUT_COLOR_H
#define FLAMEC_LAYOUT_COLOR_H

#include "base/buffer.h"

typedef uint32_t color;

enum {
    BLACK = 0x000000,
    WHITE = 0xffffff,
    NOISE_COLOR = 0xc8c8c8,  // of a box whose change is within noise
    GROWTH_COLOR = 0xb2182b, // of the bar that shows a change in a frame's total
    SHRINKING_COLOR = 0x2166ac
};

// The fill for a change in self weight, where `largest` is the size of the largest such change.
color color_of_change(double change, double largest);

// Black or white, whichever reads better on the fill.
color color_of_label(color fill);

// Reads #rgb, #rrggbb or rgb(r,g,b).
bool color_parse(struct span text, color *value);

// Append #rrggbb and rgb(r,g,b).
void color_add_hex(struct buffer *out, color value);
void color_add_rgb(struct buffer *out, color value);

static inline unsigned color_channel(color value, unsigned channel) {
    return value >> (16 - 8 * channel) & 0xff;
}

#endif
