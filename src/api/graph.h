// What a flamec_graph is: a view made ready for drawing, and what calls hand back.
#ifndef FLAMEC_API_GRAPH_H
#define FLAMEC_API_GRAPH_H

#include "api/handle.h"
#include "flamec_draw.h"
#include "layout/functions.h"
#include "write/fills.h"

// Starts zeroed. The arrays are kept from one search to the next, as each typed letter may be one.
struct search {
    bool has_hits;           // or else the arrays mean nothing
    bool *hits;              // by name
    uint32_t *counts;        // by frame: the matches at it and under it
    uint64_t *totals[SIDES]; // by frame: the weight of the stacks that have one of those
};

void search_destroy(struct search *search);

struct flamec_graph {
    struct writing writing;
    flamec_write_options options; // those that are needed after flamec_graph_new has returned
    size_t name_count;            // when it was made; another graph of the profile may add names
    struct fills fills;
    struct search search;
    struct functions sums; // of the frame that was last asked for, or zeroed
    uint32_t summed_frame;
    flamec_graph_summary summary;
    struct buffer title, unit;

    // The answers to the last queries.
    flamec_frame frame;
    flamec_box *boxes;
    size_t box_count, box_capacity;
    flamec_function *functions;
    struct dictionary function_texts, spellings;
    const char **spelling_list;
    struct buffer label, amount, share, function_name;
};

static inline bool graph_has_frame(const flamec_graph *graph, uint32_t frame) {
    return frame < graph->writing.outline.node_count;
}

static inline flamec_status graph_fail(flamec_graph *graph, const char *cause) {
    return status_of(writing_fail(&graph->writing, cause));
}

#endif
