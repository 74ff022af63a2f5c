// The shape of a call graph: who calls whom, and which functions call each other in a cycle.
#ifndef FLAMEC_READ_CALLS_CYCLES_H
#define FLAMEC_READ_CALLS_CYCLES_H

#include "read/calls/call_graph.h"

// The calls of function f are those from calls[first[f]] up to calls[first[f + 1]].
struct calls_by_function {
    uint32_t *first, *calls;
};

// A group is a set of functions that all reach each other, or else one function.
struct graph_shape {
    struct calls_by_function made, received;
    uint32_t *group_of; // by function
    uint32_t *members;  // all functions by group, and a group before those that it calls
};

// Returns false when memory has run out. The shape must be destroyed either way.
bool graph_shape_init(struct graph_shape *shape, const struct call_graph *graph);
void graph_shape_destroy(struct graph_shape *shape);

#endif
