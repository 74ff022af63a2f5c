// The groups are the strongly connected components, found by Kosaraju's two searches.
#include "read/calls/cycles.h"

static bool index_calls(struct calls_by_function *index, const struct call_graph *graph, bool by_caller) {
    // One spare entry lets the counts turn into the starts as the calls are filled in.
    uint32_t *first = index->first = array_new(graph->function_count + 2, sizeof *first);
    index->calls = array_new(graph->call_count, sizeof *index->calls);
    if (!first || !index->calls)
        return false;
    for (size_t call = 0; call < graph->call_count; call++)
        first[(by_caller ? graph->calls[call].caller : graph->calls[call].callee) + 2]++;
    for (size_t function = 0; function < graph->function_count; function++)
        first[function + 2] += first[function + 1];
    for (uint32_t call = 0; call < graph->call_count; call++)
        index->calls[first[(by_caller ? graph->calls[call].caller : graph->calls[call].callee) + 1]++] = call;
    return true;
}

// Lists the functions in the order in which a depth-first search is done with them.
static bool list_callees_first(const struct graph_shape *shape, const struct call_graph *graph,
                               uint32_t *list) {
    size_t count = graph->function_count, listed = 0;
    uint32_t *path = array_new(count, sizeof *path), *followed = array_new(count, sizeof *followed);
    bool *is_seen = array_new(count, sizeof *is_seen), has_memory = path && followed && is_seen;
    for (uint32_t start = 0; has_memory && start < count; start++) {
        size_t depth = 0;
        if (!is_seen[start])
            path[depth++] = start;
        while (depth) {
            uint32_t function = path[depth - 1], next = shape->made.first[function] + followed[function]++;
            is_seen[function] = true;
            if (next == shape->made.first[function + 1]) {
                list[listed++] = path[--depth];
                continue;
            }
            uint32_t callee = graph->calls[shape->made.calls[next]].callee;
            if (!is_seen[callee])
                path[depth++] = callee;
        }
    }
    free(path);
    free(followed);
    free(is_seen);
    return has_memory;
}

// Taken from the end of that list, a function's group is all that reach it and have no group yet.
static void gather_groups(struct graph_shape *shape, const struct call_graph *graph, const uint32_t *list) {
    size_t gathered = 0;
    for (size_t function = 0; function < graph->function_count; function++)
        shape->group_of[function] = NO_ITEM;
    for (size_t i = graph->function_count; i-- > 0;) {
        uint32_t leader = list[i];
        if (shape->group_of[leader] != NO_ITEM)
            continue;
        size_t next = gathered;
        shape->group_of[leader] = leader;
        shape->members[gathered++] = leader;
        for (; next < gathered; next++) {
            const uint32_t *first = &shape->received.first[shape->members[next]];
            for (uint32_t at = first[0]; at < first[1]; at++) {
                uint32_t caller = graph->calls[shape->received.calls[at]].caller;
                if (shape->group_of[caller] == NO_ITEM) {
                    shape->group_of[caller] = leader;
                    shape->members[gathered++] = caller;
                }
            }
        }
    }
}

bool graph_shape_init(struct graph_shape *shape, const struct call_graph *graph) {
    size_t count = graph->function_count;
    *shape = (struct graph_shape){.group_of = array_new(count, sizeof *shape->group_of),
                                  .members = array_new(count, sizeof *shape->members)};
    uint32_t *list = array_new(count, sizeof *list);
    bool has_memory = list && shape->group_of && shape->members && index_calls(&shape->made, graph, true) &&
                      index_calls(&shape->received, graph, false) && list_callees_first(shape, graph, list);
    if (has_memory)
        gather_groups(shape, graph, list);
    free(list);
    return has_memory;
}

void graph_shape_destroy(struct graph_shape *shape) {
    free(shape->made.first);
    free(shape->made.calls);
    free(shape->received.first);
    free(shape->received.calls);
    free(shape->group_of);
    free(shape->members);
}
