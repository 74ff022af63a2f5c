#include "read/calls/flow.h"

// Less than 1 even when multiplied by the greatest cost.
#define LEAST_COST 1e-20

// Profilers round each figure on its own. A cost that the callers miss by less than this is theirs.
#define ROUNDING_SHARE 0.01

struct candidate {
    double cost;
    uint32_t function;
};

struct tracing {
    struct flow *flow;
    const struct call_graph *graph;
    const struct graph_shape *shape;
    size_t metric;
    bool counts_calls;

    double *entered; // by function: the cost from outside, and from the callers that are in the order
    uint32_t ordered;
    struct candidate *heap; // the costliest first; a function is added again whenever its cost grows
    size_t heap_count;
};

static double self_cost(const struct tracing *tracing, uint32_t function) {
    return (double)call_graph_self(tracing->graph, function)[tracing->metric];
}

// Calls that cost nothing may still lead to a cost, as to memory that was freed before they returned. Among
// themselves they weigh as in the first metric.
static double call_cost(const struct tracing *tracing, uint32_t call) {
    const uint64_t *costs = call_graph_costs(tracing->graph, call);
    return costs[tracing->metric] ? (double)costs[tracing->metric] : LEAST_COST * ((double)costs[0] + 1);
}

static void heap_push(struct tracing *tracing, uint32_t function) {
    struct candidate added = {tracing->entered[function], function}, *heap = tracing->heap;
    size_t at = tracing->heap_count++;
    for (; at > 0 && heap[(at - 1) / 2].cost < added.cost; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static uint32_t heap_pop(struct tracing *tracing) {
    struct candidate *heap = tracing->heap, top = heap[0], last = heap[--tracing->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < tracing->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < tracing->heap_count && heap[child + 1].cost > heap[child].cost;
        if (heap[child].cost <= last.cost)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top.function;
}

struct call_sums {
    double all, across_groups;
};

static struct call_sums sum_calls(const struct tracing *tracing, const struct calls_by_function *index,
                                  uint32_t function) {
    struct call_sums sums = {0};
    const uint32_t *group_of = tracing->shape->group_of;
    for (uint32_t at = index->first[function]; at < index->first[function + 1]; at++) {
        struct graph_call call = tracing->graph->calls[index->calls[at]];
        double cost = call_cost(tracing, index->calls[at]);
        sums.all += cost;
        if (group_of[call.caller] != group_of[call.callee])
            sums.across_groups += cost;
    }
    return sums;
}

// What a group spends beyond what its callers account for came from outside, as a thread's start does. It is
// given to the member that may be an entry and whose own figures lack the most.
static void find_entry(struct tracing *tracing, const uint32_t *members, size_t count) {
    double spent = 0, received = 0, most_lacking = 0;
    uint32_t entry = members[0];
    bool may_be_entered = false, has_callers = false;
    for (size_t i = 0; i < count; i++) {
        struct call_sums in = sum_calls(tracing, &tracing->shape->received, members[i]), out = {0};
        if (!tracing->counts_calls)
            out = sum_calls(tracing, &tracing->shape->made, members[i]);
        double self = self_cost(tracing, members[i]), lacking = self + out.all - in.all;
        spent += self + out.across_groups;
        received += tracing->counts_calls ? in.all : in.across_groups;
        has_callers |= in.across_groups > 0;
        bool may_be_entry = tracing->graph->functions[members[i]].may_be_entry;
        if (i == 0 || (may_be_entry == may_be_entered ? lacking > most_lacking : may_be_entry)) {
            entry = members[i];
            most_lacking = lacking;
            may_be_entered = may_be_entry;
        }
    }
    double outside = spent - received;
    if (has_callers && (!may_be_entered || outside < 1 || outside <= spent * ROUNDING_SHARE))
        return;
    outside = outside > LEAST_COST ? outside : LEAST_COST;
    tracing->flow->functions[entry].outside_part = outside;
    tracing->entered[entry] += outside;
}

static void add_to_order(struct tracing *tracing, uint32_t function) {
    struct flow *flow = tracing->flow;
    const struct graph_shape *shape = tracing->shape;
    flow->functions[function].rank = tracing->ordered;
    flow->order[tracing->ordered++] = function;
    for (uint32_t at = shape->made.first[function]; at < shape->made.first[function + 1]; at++) {
        uint32_t call = shape->made.calls[at], callee = tracing->graph->calls[call].callee;
        if (flow->functions[callee].rank != NO_ITEM)
            continue;
        flow->call_parts[call] = call_cost(tracing, call);
        tracing->entered[callee] += flow->call_parts[call];
        if (shape->group_of[callee] == shape->group_of[function])
            heap_push(tracing, callee);
    }
}

// Within a cycle the function that has been entered the most comes next, so that the calls which are cut are
// the light ones and those that return to an outer function.
static void order_group(struct tracing *tracing, const uint32_t *members, size_t count) {
    find_entry(tracing, members, count);
    for (size_t i = 0; i < count; i++)
        if (tracing->entered[members[i]] > 0)
            heap_push(tracing, members[i]);
    while (tracing->heap_count) {
        uint32_t function = heap_pop(tracing);
        if (tracing->flow->functions[function].rank == NO_ITEM)
            add_to_order(tracing, function);
    }
}

// Turns the costs that entered each function into parts of it, and sums the totals, callees first.
static void settle_parts(struct tracing *tracing) {
    struct flow *flow = tracing->flow;
    const struct calls_by_function *received = &tracing->shape->received;
    for (size_t rank = tracing->ordered; rank-- > 0;) {
        uint32_t function = flow->order[rank];
        struct function_flow *own = &flow->functions[function];
        own->total += self_cost(tracing, function);
        own->outside_part /= tracing->entered[function];
        for (uint32_t at = received->first[function]; at < received->first[function + 1]; at++) {
            uint32_t call = received->calls[at];
            flow->call_parts[call] /= tracing->entered[function];
            flow->functions[tracing->graph->calls[call].caller].total += flow->call_parts[call] * own->total;
        }
    }
}

static void trace(struct tracing *tracing) {
    size_t count = tracing->graph->function_count;
    const uint32_t *members = tracing->shape->members, *group_of = tracing->shape->group_of;
    for (size_t function = 0; function < count; function++)
        tracing->flow->functions[function].rank = NO_ITEM;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && group_of[members[end]] == group_of[members[start]])
            end++;
        order_group(tracing, members + start, end - start);
    }
    settle_parts(tracing);
}

bool flow_init(struct flow *flow, const struct call_graph *graph, const struct graph_shape *shape,
               size_t metric, bool counts_calls) {
    size_t count = graph->function_count;
    *flow = (struct flow){.order = array_new(count, sizeof *flow->order),
                          .functions = array_new(count, sizeof *flow->functions),
                          .call_parts = array_new(graph->call_count, sizeof *flow->call_parts)};
    struct tracing tracing = {.flow = flow,
                              .graph = graph,
                              .shape = shape,
                              .metric = metric,
                              .counts_calls = counts_calls,
                              .entered = array_new(count, sizeof *tracing.entered),
                              .heap = array_new(count + graph->call_count, sizeof *tracing.heap)};
    bool has_memory = flow->order && flow->functions && flow->call_parts && tracing.entered && tracing.heap;
    if (has_memory)
        trace(&tracing);
    free(tracing.entered);
    free(tracing.heap);
    return has_memory;
}

void flow_destroy(struct flow *flow) {
    free(flow->order);
    free(flow->functions);
    free(flow->call_parts);
}
