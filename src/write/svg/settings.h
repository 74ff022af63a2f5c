// Turns the options into a graph's settings, and hands those on to the viewer.
#ifndef FLAMEC_WRITE_SVG_SETTINGS_H
#define FLAMEC_WRITE_SVG_SETTINGS_H

#include "write/svg/graph.h"

// Either way, call graph_destroy.
bool graph_init(struct graph *graph, struct writing *writing);
void graph_destroy(struct graph *graph);

// Appends the JSON for the data-settings attribute.
void graph_add_settings(const struct graph *graph, struct buffer *out);

#endif
