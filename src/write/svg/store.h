// The profile as an SVG embeds it. docs/svg-format.md describes the format.
#ifndef FLAMEC_WRITE_SVG_STORE_H
#define FLAMEC_WRITE_SVG_STORE_H

#include "profile/stored.h"
#include "write/svg/graph.h"

// A browser opens this many frames in about a second.
enum {
    MOST_STORED_FRAMES = 5000000
};

// Starts zeroed.
struct sections {
    struct buffer bytes[SECTION_COUNT];
};

void sections_destroy(struct sections *sections);

// Encodes the graph's profile, and pools its lightest frames if there are more than `most_frames`.
// Returns false when memory has run out.
bool sections_encode(struct sections *sections, const struct graph *graph, size_t most_frames);

// Deflates the sections and appends their <metadata> elements. Returns false when memory has run out.
bool sections_pack(const struct sections *sections, struct buffer *out, unsigned jobs);

#endif
