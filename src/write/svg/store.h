// The profile as an SVG embeds it. docs/svg-format.md describes the format.
#ifndef FLAMEC_WRITE_SVG_STORE_H
#define FLAMEC_WRITE_SVG_STORE_H

#include "write/svg/encode_tree.h"
#include "write/svg/graph.h"

// Past this, a browser takes too long and too much memory.
enum { MOST_STORED_FRAMES = 8000000 };

// The work has three steps, so that the second can share its threads with drawing the picture.
struct store {
    const struct graph *graph;
    const struct outline *outline; // the graph's, or `pooled`
    struct outline pooled;
    uint32_t pool_name; // one past the profile's own names
    struct encoded_run runs[MOST_RUNS];
    size_t run_count;
};

// Returns false when memory has run out, and then needs nothing more.
bool store_init(struct store *store, const struct graph *graph);

// To be called for each run, from any thread.
void store_encode_run(struct store *store, size_t run);

// Appends the <metadata> elements and frees the store. Returns false when memory has run out.
bool store_finish(struct store *store, struct buffer *out, unsigned jobs);

// Deflates the sections, empties them, and appends their elements. Returns false when memory has run out.
bool sections_pack(struct buffer sections[SECTION_COUNT], struct buffer *out, unsigned jobs);

#endif
