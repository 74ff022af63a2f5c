// The colour of each box, for the writers that draw.
#ifndef FLAMEC_WRITE_FILLS_H
#define FLAMEC_WRITE_FILLS_H

#include "layout/boxes.h"
#include "layout/palette.h"
#include "write/writer.h"

struct fills {
    const struct writing *writing;
    struct shading shading;
    struct dictionary fixed; // from a name to the colour that a palette map gives it
    double largest_change;   // in self weight, of any frame of a differential
};

void fills_init(struct fills *fills, const struct writing *writing);
void fills_destroy(struct fills *fills);

color fill_of_name(const struct fills *fills, uint32_t name);

// The change in the self weight of a differential's frame; 0 if it is within noise.
double frame_own_change(const struct writing *writing, uint32_t frame);

// By its name or, in a differential, by the change in its self weight.
color fill_of_frame(const struct fills *fills, uint32_t frame);

// Fixes the colours of the names in a palette map, if the file exists, and rewrites it with the boxes'
// names added. Lines are `name->rgb(r,g,b)`, as flamegraph.pl has them.
bool fills_use_palette_map(struct fills *fills, const char *path, const struct boxes *boxes);

struct legend {
    struct {
        const char *label;
        color fill;
        bool is_bar;
    } entries[KIND_COUNT + 1];
    size_t count;
};

// What the colours mean: changes, or the kinds of code among the boxes. Empty if they mean nothing.
struct legend fills_legend(const struct fills *fills, const struct boxes *boxes);

#endif
