#include "read/calls/call_graph.h"

void call_graph_clear(struct call_graph *graph) {
    dictionary_destroy(&graph->keys);
    id_map_destroy(&graph->call_of_pair);
    free(graph->functions);
    free(graph->self_costs);
    free(graph->calls);
    free(graph->call_costs);
    *graph = (struct call_graph){.metric_count = graph->metric_count};
}

uint32_t call_graph_function(struct call_graph *graph, struct span key) {
    uint32_t function = dictionary_find(&graph->keys, key);
    if (function != NO_ITEM)
        return function;
    size_t count = graph->function_count + 1;
    if (!ARRAY_RESERVE(graph->functions, graph->function_capacity, count) ||
        !ARRAY_RESERVE(graph->self_costs, graph->self_capacity, count * graph->metric_count) ||
        (function = dictionary_add(&graph->keys, key, 0)) == NO_ITEM) {
        graph->failed = true;
        return NO_ITEM;
    }
    graph->function_count = count;
    graph->functions[function] = (struct graph_function){0};
    memset(call_graph_self(graph, function), 0, graph->metric_count * sizeof(uint64_t));
    return function;
}

uint64_t *call_graph_call(struct call_graph *graph, uint32_t caller, uint32_t callee) {
    size_t count = graph->call_count + 1;
    const struct id_map_entry *entry = NULL;
    if (ARRAY_RESERVE(graph->calls, graph->call_capacity, count) &&
        ARRAY_RESERVE(graph->call_costs, graph->cost_capacity, count * graph->metric_count))
        entry = id_map_insert(&graph->call_of_pair, (uint64_t)caller << 32 | callee, graph->call_count);
    if (!entry) {
        graph->failed = true;
        return NULL;
    }
    uint64_t *costs = call_graph_costs(graph, (uint32_t)entry->value);
    if (entry->value == graph->call_count) {
        graph->calls[graph->call_count++] = (struct graph_call){caller, callee};
        memset(costs, 0, graph->metric_count * sizeof *costs);
    }
    return costs;
}
