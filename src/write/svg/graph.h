// What the parts of the SVG writer share: the options with their defaults filled in, and the boxes.
#ifndef FLAMEC_WRITE_SVG_GRAPH_H
#define FLAMEC_WRITE_SVG_GRAPH_H

#include "write/fills.h"

#include <jansson.h>

struct graph {
    struct writing *writing;
    struct fills fills;
    struct boxes boxes;
    struct legend legend;
    json_t *attributes; // from --nameattr, or NULL

    struct buffer title, subtitle, unit, font_family; // clean, not escaped
    bool has_background;
    struct background background;

    double width, row_height, font_size;
    double font_width;   // a character's, as a share of the size
    uint64_t full_width; // the weight that fills the width: the total, or --total
};

// Appends the picture's content, and returns its height.
double picture_add(const struct graph *graph, struct buffer *out);

// Appends the timeline at `top`, if the samples have times. Returns where the next part goes.
double strip_add(const struct graph *graph, struct buffer *out, double top, color ink);

// Appends the boxes, whose top edge is at `top`.
void frames_add(const struct graph *graph, struct buffer *out, double top);

// Appends ` name="12.3"`.
void add_pixels(struct buffer *out, const char *name, double pixels);

// Appends ` name="#rrggbb"`.
void add_color(struct buffer *out, const char *name, color value);

// Appends text for a user's eyes as ` name="…"`.
void add_attribute(struct buffer *out, const char *name, struct span value);

#endif
