// The colours of boxes and backgrounds.
#ifndef FLAMEC_LAYOUT_PALETTE_H
#define FLAMEC_LAYOUT_PALETTE_H

#include "layout/color.h"
#include "profile/names.h"

struct background {
    color top, bottom;
};

struct palette;

// Returns NULL for an unknown name. "auto", the default, gives each kind of code its own hue, and makes
// libraries pale.
const struct palette *palette_named(const char *name);
void palette_list(struct buffer *out);

// The name of the background that goes with a palette, or NULL for the plain page.
const char *palette_background(const struct palette *palette);

// Reads yellow, blue, green, grey or #rrggbb.
bool background_parse(const char *text, struct background *background);

// How a name picks its shade within a palette.
struct shading {
    const struct palette *palette;
    bool like_flamegraph_pl; // --hash
    uint64_t salt;           // 0, or for --random something that differs each run
};

// Frames named - and -- divide a stack, and are grey in every palette.
static inline bool is_separator(struct span name) {
    return span_is(name, "-") || span_is(name, "--");
}

color color_of_name(const struct shading *shading, const struct names *names, uint32_t name);

// Whether hues stand for kinds of code, and if so each kind's word and typical colour.
bool palette_shows_kinds(const struct palette *palette);
const char *kind_label(enum kind kind);
color kind_color(enum kind kind, bool is_library);

#endif
