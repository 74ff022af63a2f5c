// A profile that has no stacks: only what each function cost by itself, and what each call cost in all.
// calls/paths.h makes stacks of it.
#ifndef FLAMEC_READ_CALLS_CALL_GRAPH_H
#define FLAMEC_READ_CALLS_CALL_GRAPH_H

#include "base/dictionary.h"
#include "base/id_map.h"
#include "base/memory.h"

struct graph_function {
    uint32_t name;
    bool is_described; // the input has a record of it, and does not only name it in a call
    bool may_be_entry; // it may have been called from outside the profile, even if it has callers
};

struct graph_call {
    uint32_t caller, callee;
};

// Starts zeroed, but for `metric_count`.
struct call_graph {
    size_t metric_count;

    struct dictionary keys; // by which the reader tells functions apart, in the order of...
    struct graph_function *functions;
    uint64_t *self_costs; // `metric_count` for each function
    size_t function_count, function_capacity, self_capacity;

    struct id_map call_of_pair;
    struct graph_call *calls;
    uint64_t *call_costs; // `metric_count` for each call
    size_t call_count, call_capacity, cost_capacity;

    bool failed; // memory ran out
};

// Leaves the graph empty, and ready for as many metrics as before.
void call_graph_clear(struct call_graph *graph);

// Returns the function with that key, or NO_ITEM when memory has run out. A new one is named ROOT_NAME.
uint32_t call_graph_function(struct call_graph *graph, struct span key);

// Returns the costs of all calls from one function to another, to be added to; NULL when memory has run out.
uint64_t *call_graph_call(struct call_graph *graph, uint32_t caller, uint32_t callee);

static inline uint64_t *call_graph_self(const struct call_graph *graph, uint32_t function) {
    return &graph->self_costs[function * graph->metric_count];
}

static inline uint64_t *call_graph_costs(const struct call_graph *graph, uint32_t call) {
    return &graph->call_costs[call * graph->metric_count];
}

#endif
