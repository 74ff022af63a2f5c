// Turns the options into a graph's settings, and hands those on to the viewer.
#ifndef FLAMEC_WRITE_SVG_SETTINGS_H
#define FLAMEC_WRITE_SVG_SETTINGS_H

#include "write/svg/graph.h"

// Either way, call graph_destroy.
bool graph_init(struct graph *graph, struct writing *writing);
void graph_destroy(struct graph *graph);

// How much of the graph the picture shows.
struct shown_part picture_shows(const struct writing *writing);

// Appends the JSON for the data-settings attribute. `metrics` says how to show each that is stored.
void graph_add_settings(const struct graph *graph, json_t *metrics, struct buffer *out);

#endif
