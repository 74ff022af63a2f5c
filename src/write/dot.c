// A call graph for Graphviz: a node for each function, and an edge for each caller and callee.
#include "base/id_map.h"
#include "layout/color.h"
#include "layout/functions.h"
#include "layout/label.h"
#include "write/captions.h"
#include "write/escape.h"
#include "write/table.h"

#include <math.h>

// Graphviz is slow, and its result unreadable, past a few hundred nodes.
enum { DEFAULT_MOST_NODES = 150, LABEL_COLUMNS = 60, EDGE_DIVISOR = 5, WIDEST_PEN = 8 };

struct edge {
    uint32_t caller, callee; // places in `functions`
    uint32_t open_calls;
    uint64_t weight; // a stack counts once, however often the call is in it
};

struct graph {
    struct writing *writing;
    struct table table;
    struct functions functions;
    size_t shown;
    double least;
    struct edge *edges;
    size_t edge_count, edge_capacity;
    struct buffer text;
};

static void choose_nodes(struct graph *graph) {
    struct function *functions = graph->functions.items;
    graph->least = writing_least_weight(graph->writing, graph->table.total, DEFAULT_LEAST_PERCENT);
    for (size_t i = 0; i < graph->functions.count; i++) {
        struct function function = functions[i];
        function.rank = function.total[function.total[BEFORE] > function.total[AFTER] ? BEFORE : AFTER];
        if ((double)function.rank >= graph->least) {
            functions[i] = functions[graph->shown];
            functions[graph->shown++] = function;
        }
    }
    functions_sort(functions, graph->shown);
    if (graph->writing->options->minwidth_unit == FLAMEC_MINWIDTH_DEFAULT &&
        graph->shown > DEFAULT_MOST_NODES) {
        graph->shown = DEFAULT_MOST_NODES;
        graph->least = (double)functions[graph->shown - 1].rank;
    }
}

static struct edge *find_edge(struct graph *graph, struct id_map *places, uint32_t caller, uint32_t callee) {
    struct id_map_entry *place = id_map_insert(places, (uint64_t)caller << 32 | callee, graph->edge_count);
    if (!place || !ARRAY_RESERVE(graph->edges, graph->edge_capacity, graph->edge_count + 1))
        return NULL;
    if (place->value == graph->edge_count)
        graph->edges[graph->edge_count++] = (struct edge){.caller = caller, .callee = callee};
    return &graph->edges[place->value];
}

static bool sum_edges(struct graph *graph) {
    const struct outline *outline = &graph->writing->outline;
    uint32_t *numbers = array_new(names_count(outline->names), sizeof *numbers); // place + 1, or 0
    struct id_map places = {0};
    bool summed = numbers;
    for (uint32_t i = 0; summed && i < graph->shown; i++)
        numbers[graph->functions.items[i].id] = i + 1;
    for (struct walk walk = {0}; summed && walk_next(&walk, outline);) {
        uint32_t caller =
            numbers[frame_function(&graph->functions, outline, outline->nodes[walk.frame].parent)];
        uint32_t callee = numbers[frame_function(&graph->functions, outline, walk.frame)];
        if (!caller || !callee)
            continue;
        struct edge *edge = find_edge(graph, &places, caller - 1, callee - 1);
        summed = edge;
        if (edge && walk.leaving)
            edge->open_calls--;
        else if (edge && edge->open_calls++ == 0)
            edge->weight += frame_width(outline, walk.frame);
    }
    id_map_destroy(&places);
    free(numbers);
    return summed;
}

// From dark blue through green to red, all dark enough for white text.
static void add_heat(struct buffer *out, double share) {
    static const color stops[] = {0x1d3f7a, 0x17707a, 0x3d7a24, 0x96690a, 0xc81e1e};
    const size_t last = COUNT_OF(stops) - 1;
    double position = sqrt(fmin(share, 1)) * (double)last;
    size_t stop = (size_t)position < last ? (size_t)position : last - 1;
    color heat = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        double from = color_channel(stops[stop], channel), to = color_channel(stops[stop + 1], channel);
        heat = heat << 8 | (color)(from + (to - from) * (position - (double)stop));
    }
    buffer_add_string(out, "\", color=\"");
    color_add_hex(out, heat);
    buffer_add_byte(out, '"');
}

static void add_share(const struct graph *graph, struct buffer *text, const char *word,
                      const uint64_t *weights, double margin) {
    buffer_add_string(text, word);
    buffer_add_percent(text, (double)weights[AFTER], graph->table.total);
    if (graph->writing->selection.differential) {
        buffer_add_string(text, " (");
        add_change_interval(graph->writing, text, change_of(graph->writing, weights, margin));
        buffer_add_byte(text, ')');
    }
}

static void add_node(struct graph *graph, size_t place) {
    const struct function *function = &graph->functions.items[place];
    struct margins margins = function_margins(&graph->writing->comparison, function->id);
    struct buffer *out = graph->writing->out, *text = buffer_clear(&graph->text);
    label_fit(text, function->text, LABEL_COLUMNS);
    add_share(graph, text, "\ntotal ", function->total, margins.total);
    add_share(graph, text, "\nself ", function->self, margins.self);
    buffer_printf(out, "  n%zu [label=\"", place);
    add_dot(out, buffer_span(text));
    add_heat(out, (double)function->total[AFTER] / graph->table.total);
    buffer_add_string(out, "];\n");
}

static void add_edge(const struct graph *graph, const struct edge *edge) {
    struct buffer *out = graph->writing->out;
    double share = (double)edge->weight / graph->table.total;
    buffer_printf(out, "  n%u -> n%u [label=\" ", (unsigned)edge->caller, (unsigned)edge->callee);
    buffer_add_percent(out, share, 1);
    add_heat(out, share);
    buffer_add_string(out, ", penwidth=");
    buffer_add_decimal(out, round_scaled(1 + (WIDEST_PEN - 1) * share, 1), 1);
    buffer_add_string(out, "];\n");
}

static bool is_shown(const struct graph *graph, const struct edge *edge) {
    return edge->weight > 0 && (double)edge->weight >= graph->least / EDGE_DIVISOR;
}

static void add_heading(struct graph *graph) {
    struct buffer *out = graph->writing->out, *text = &graph->text;
    double left_out = 0;
    size_t thin_edges = 0;
    for (size_t i = graph->shown; i < graph->functions.count; i++)
        left_out += (double)graph->functions.items[i].self[AFTER];
    for (size_t i = 0; i < graph->edge_count; i++)
        thin_edges += !is_shown(graph, &graph->edges[i]);
    captions_add_heading(graph->writing, text, "Call graph");
    table_add_left_out(&graph->table, text, graph->functions.count - graph->shown,
                       "function with a total at or|functions with a total at or", graph->least, left_out);
    if (thin_edges) {
        buffer_printf(text, "Calls left out: %zu under ", thin_edges);
        buffer_add_percent(text, graph->least / EDGE_DIVISOR, graph->table.total);
        buffer_add_string(text, ".\n");
    }
    buffer_add_string(out, "digraph profile {\n  graph [fontname=\"sans-serif\", labelloc=t, nodesep=0.2, "
                           "ranksep=0.3, label=\"");
    add_dot(out, buffer_span(text));
    buffer_add_string(out, "\"];\n  node [fontname=\"sans-serif\", fontcolor=white, shape=box, "
                           "style=\"filled,rounded\"];\n  edge [fontname=\"sans-serif\", fontsize=11];\n");
}

static bool write_dot(struct writing *writing) {
    struct graph graph = {.writing = writing, .table = table_for(writing)};
    bool summed = functions_sum(&graph.functions, &writing->outline);
    if (summed)
        choose_nodes(&graph);
    bool written = summed && sum_edges(&graph);
    if (written) {
        add_heading(&graph);
        for (size_t i = 0; i < graph.shown && sink_drain(writing->sink); i++)
            add_node(&graph, i);
        for (size_t i = 0; i < graph.edge_count && sink_drain(writing->sink); i++)
            if (is_shown(&graph, &graph.edges[i]))
                add_edge(&graph, &graph.edges[i]);
        buffer_add_string(writing->out, "}\n");
    }
    written = written && !graph.text.failed;
    buffer_destroy(&graph.text);
    free(graph.edges);
    functions_destroy(&graph.functions);
    return written || writing_fail(writing, OUT_OF_MEMORY);
}

const struct writer dot_writer = {
    .format = {"dot", "a call graph for Graphviz"},
    .write = write_dot,
    .order = ORDER_WIDTH,
};
