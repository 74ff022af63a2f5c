// Infers stacks from a call graph. Each function's self cost, and so the total, stays exact. It is shared out
// among the paths to the function by what the calls along them cost. No path has a function twice.
#ifndef FLAMEC_READ_CALLS_PATHS_H
#define FLAMEC_READ_CALLS_PATHS_H

#include "read/calls/call_graph.h"
#include "read/reader.h"

// Adds the samples of each metric to its series, and says on the graph that they are inferred. The graph's
// last metric must be the number of calls.
void infer_paths(struct reading *reading, const struct call_graph *graph, const uint32_t *series,
                 uint32_t labels);

// The series for that last metric.
uint32_t declare_calls(struct reading *reading);

#endif
