// Chooses what of a profile its SVG embeds, and adds what only the viewer needs. src/stored/ does the
// encoding.
#ifndef FLAMEC_WRITE_SVG_STORE_H
#define FLAMEC_WRITE_SVG_STORE_H

#include "stored/encode.h"
#include "write/svg/graph.h"

// The work has three steps, so that the second can share its threads with drawing the picture.
struct store {
    const struct graph *graph;
    bool keeps_facts;         // or only stacks and weights
    struct writing *writings; // for each metric; the first stays zeroed where the picture's serves
    struct encoder encoder;
    size_t task_count;
    json_t *settings; // how to show each metric, once it is finished
};

// Reports why it fails. Either way, call store_destroy.
bool store_init(struct store *store, const struct graph *graph);
void store_destroy(struct store *store);

// To be called for each task, from any thread.
static inline void store_run_task(struct store *store, size_t task) {
    encoder_run_task(&store->encoder, task);
}

// Appends the <metadata> elements. Reports why it fails.
bool store_finish(struct store *store, struct buffer *out, unsigned jobs);

#endif
