// How one metric's cost flows through a call graph: which part of each function is owed to each of its
// callers. Calls that close a cycle carry nothing, since their cost is also in the call that entered it.
#ifndef FLAMEC_READ_CALLS_FLOW_H
#define FLAMEC_READ_CALLS_FLOW_H

#include "read/calls/cycles.h"

struct function_flow {
    uint32_t rank;       // its place in the order
    double outside_part; // of it that no caller accounts for. With its calls' parts, that makes 1
    double total;        // its own cost, and its parts of its callees
};

struct flow {
    uint32_t *order; // the functions, each after all callers that have a part in it
    struct function_flow *functions;
    double *call_parts; // of the callee, by call
};

// `counts_calls` is for a metric in which a call costs 1, whatever the callee goes on to call. Returns false
// when memory has run out. The flow must be destroyed either way.
bool flow_init(struct flow *flow, const struct call_graph *graph, const struct graph_shape *shape,
               size_t metric, bool counts_calls);
void flow_destroy(struct flow *flow);

#endif
