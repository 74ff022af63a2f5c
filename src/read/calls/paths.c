// Each diamond in a call graph doubles its paths. So a call extends no more of its caller's paths than it
// costs grains, and those are picked evenly by weight. If the paths are still too many, the grain grows.
#include "read/calls/paths.h"

#include "read/calls/flow.h"

#include <math.h>

enum { GRAINS_IN_TOTAL = 100000, GRAIN_GROWTH = 4, MOST_SPARE_PATHS = 500000 };

// Its multiples spread evenly between 0 and 1.
#define GOLDEN_RATIO 0.6180339887498949

struct path {
    uint32_t parent; // NO_ITEM for an outermost one
    uint32_t function, depth, node;
    double part;     // of the function
    double parts_to; // its own, and those of the function's earlier paths
    uint64_t weight;
    bool is_needed; // it or a path through it has weight
};

struct unfolding {
    const struct call_graph *graph;
    const struct graph_shape *shape;
    struct flow flow;
    double grain;
    struct path *paths; // those of a function together, in the flow's order
    size_t count, capacity;
    uint32_t *first_path; // by rank, and one more
    const char *fault;
};

static void add_path(struct unfolding *unfolding, uint32_t parent, uint32_t function, double part) {
    uint32_t depth = parent == NO_ITEM ? 1 : unfolding->paths[parent].depth + 1;
    if (depth > MAX_STACK_DEPTH)
        unfolding->fault = TOO_DEEP;
    else if (!ARRAY_RESERVE(unfolding->paths, unfolding->capacity, unfolding->count + 1))
        unfolding->fault = OUT_OF_MEMORY;
    else
        unfolding->paths[unfolding->count++] =
            (struct path){.parent = parent, .function = function, .depth = depth, .part = part};
}

// Returns the path that covers a point between 0 and 1, if they are laid end to end.
static uint32_t path_at(const struct path *paths, uint32_t first, uint32_t end, double point) {
    for (uint32_t last = end - 1; first < last;) {
        uint32_t middle = first + (last - first) / 2;
        if (paths[middle].parts_to > point)
            last = middle;
        else
            first = middle + 1;
    }
    return first;
}

// Extends the caller's paths by one call.
static void follow_call(struct unfolding *unfolding, uint32_t call) {
    struct graph_call ends = unfolding->graph->calls[call];
    const struct flow *flow = &unfolding->flow;
    uint32_t rank = flow->functions[ends.caller].rank;
    uint32_t first = unfolding->first_path[rank], end = unfolding->first_path[rank + 1];
    double call_part = flow->call_parts[call];
    double grains = floor(call_part * flow->functions[ends.callee].total / unfolding->grain) + 1;
    if (grains >= end - first) {
        for (uint32_t path = first; path < end; path++)
            add_path(unfolding, path, ends.callee, unfolding->paths[path].part * call_part);
        return;
    }
    // Each call starts at another point, or all light calls would pick the same paths.
    double offset = fmod(call * GOLDEN_RATIO, 1);
    uint32_t last_picked = NO_ITEM;
    for (uint32_t pick = 0; pick < (uint32_t)grains && !unfolding->fault; pick++) {
        uint32_t picked = path_at(unfolding->paths, first, end, (pick + offset) / grains);
        if (picked == last_picked)
            unfolding->paths[unfolding->count - 1].part += call_part / grains;
        else
            add_path(unfolding, picked, ends.callee, call_part / grains);
        last_picked = picked;
    }
}

static void sum_parts(struct path *paths, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        paths[i].parts_to = sum += paths[i].part;
}

// Returns false if the paths are too many at this grain.
static bool unfold(struct unfolding *unfolding) {
    const struct call_graph *graph = unfolding->graph;
    const struct calls_by_function *received = &unfolding->shape->received;
    size_t most = graph->function_count + graph->call_count + MOST_SPARE_PATHS;
    unfolding->count = 0;
    for (size_t rank = 0; rank < graph->function_count; rank++) {
        uint32_t function = unfolding->flow.order[rank], first = unfolding->first_path[rank];
        if (unfolding->flow.functions[function].outside_part > 0)
            add_path(unfolding, NO_ITEM, function, unfolding->flow.functions[function].outside_part);
        for (uint32_t at = received->first[function]; at < received->first[function + 1]; at++)
            if (unfolding->flow.call_parts[received->calls[at]] > 0)
                follow_call(unfolding, received->calls[at]);
        if (unfolding->fault)
            return true;
        if (unfolding->count > most)
            return false;
        sum_parts(unfolding->paths + first, unfolding->count - first);
        unfolding->first_path[rank + 1] = (uint32_t)unfolding->count;
    }
    return true;
}

// Rounds the running sum, not each part, so that nothing is lost.
static void share_out(struct path *paths, size_t count, uint64_t cost) {
    uint64_t given = 0;
    for (size_t i = 0; i < count; i++) {
        double rounded = paths[i].parts_to * (double)cost + 0.5;
        uint64_t due = i + 1 < count && rounded < (double)cost ? (uint64_t)rounded : cost;
        paths[i].weight = due - given;
        given = due;
    }
}

static void add_samples(struct unfolding *unfolding, struct builder *builder, size_t metric, uint32_t series,
                        uint32_t labels) {
    struct path *paths = unfolding->paths;
    const uint32_t *first = unfolding->first_path;
    for (size_t rank = 0; rank < unfolding->graph->function_count; rank++)
        share_out(paths + first[rank], first[rank + 1] - first[rank],
                  call_graph_self(unfolding->graph, unfolding->flow.order[rank])[metric]);
    for (size_t i = unfolding->count; i-- > 0;) {
        paths[i].is_needed |= paths[i].weight > 0;
        if (paths[i].is_needed && paths[i].parent != NO_ITEM)
            paths[paths[i].parent].is_needed = true;
    }
    for (struct path *path = paths; path < paths + unfolding->count; path++) {
        if (!path->is_needed)
            continue;
        path->node = builder_child(builder, path->parent == NO_ITEM ? ROOT : paths[path->parent].node,
                                   unfolding->graph->functions[path->function].name);
        builder_sample(builder, series,
                       (struct sample){.node = path->node, .labels = labels, .weight = path->weight});
    }
}

static double first_grain(const struct call_graph *graph, size_t metric) {
    double total = 0;
    for (uint32_t function = 0; function < graph->function_count; function++)
        total += (double)call_graph_self(graph, function)[metric];
    // Weights are whole, so a path that costs less than a half would seldom get any.
    return total / GRAINS_IN_TOTAL > 0.5 ? total / GRAINS_IN_TOTAL : 0.5;
}

void infer_paths(struct reading *reading, const struct call_graph *graph, const uint32_t *series,
                 uint32_t labels) {
    if (graph->function_count == 0)
        return;
    struct graph_shape shape;
    struct unfolding unfolding = {.graph = graph,
                                  .shape = &shape,
                                  .first_path = array_new(graph->function_count + 1, sizeof(uint32_t))};
    if (!graph_shape_init(&shape, graph) || !unfolding.first_path || graph->failed)
        unfolding.fault = OUT_OF_MEMORY;
    for (size_t metric = 0; metric < graph->metric_count && !unfolding.fault; metric++) {
        if (!builder_wants(reading->builder, series[metric]))
            continue;
        if (!flow_init(&unfolding.flow, graph, &shape, metric, metric + 1 == graph->metric_count))
            unfolding.fault = OUT_OF_MEMORY;
        unfolding.grain = first_grain(graph, metric);
        while (!unfolding.fault && !unfold(&unfolding))
            unfolding.grain *= GRAIN_GROWTH;
        if (!unfolding.fault)
            add_samples(&unfolding, reading->builder, metric, series[metric], labels);
        flow_destroy(&unfolding.flow);
    }
    if (unfolding.fault)
        builder_fail(reading->builder, unfolding.fault);
    reading_note(reading, "Paths are inferred from a call graph. Each function's self cost is exact.");
    graph_shape_destroy(&shape);
    free(unfolding.paths);
    free(unfolding.first_path);
}

uint32_t declare_calls(struct reading *reading) {
    struct metric calls = {.name = "calls", .title = "calls", .unit = "calls", .rank = UINT32_MAX};
    return builder_metric(reading->builder, &calls);
}
