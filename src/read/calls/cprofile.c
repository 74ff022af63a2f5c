// What Python's cProfile, profile and pstats save: a marshalled dictionary, with times in seconds.
//
//     {(FILE, LINE, NAME): (PRIMITIVE CALLS, CALLS, SELF TIME, TOTAL TIME,
//                           {(FILE, LINE, NAME) of a caller: (CALLS, PRIMITIVE CALLS, SELF TIME, TOTAL
//                           TIME)})}
//
// The module `profile` has only a number of calls for each caller. A built-in function's file is `~`.
#include "read/calls/marshal.h"
#include "read/calls/paths.h"

enum { TIME, CALLS, METRICS };

// The members of the tuples.
enum { KEY_FILE, KEY_LINE, KEY_NAME, KEY_MEMBERS };
enum { OWN_CALLS = 1, OWN_SELF_TIME, OWN_TOTAL_TIME, OWN_MEMBERS = 5 };
enum { CALLER_CALLS = 0, CALLER_TOTAL_TIME = 3, CALLER_MEMBERS };

struct stats {
    struct reading *reading;
    struct marshal marshal;
    struct call_graph graph;
};

// A calibrated profiler can give a time just below zero.
static uint64_t to_whole(double number) {
    if (number >= (double)MAX_WEIGHT)
        return UINT64_MAX;
    return number > 0 ? (uint64_t)(number + 0.5) : 0;
}

static void add_cost(uint64_t *sum, double cost) {
    *sum = saturating_add(*sum, to_whole(cost));
}

// Returns NO_ITEM if what follows is no function's key.
static uint32_t take_function(struct stats *stats) {
    struct marshal_tuple key = marshal_tuple(&stats->marshal);
    if (key.count != KEY_MEMBERS || !key.members[KEY_FILE].is_text || !key.members[KEY_NAME].is_text)
        return NO_ITEM;
    struct span file = key.members[KEY_FILE].text, name = key.members[KEY_NAME].text;
    uint32_t line = (uint32_t)to_whole(key.members[KEY_LINE].number);
    struct origin origin = {.file = span_is(file, "~") ? SPAN("") : file, .first_line = line};
    uint32_t frame = builder_name_at(stats->reading->builder, name, KIND_UNKNOWN, &origin);
    uint32_t function = call_graph_function(&stats->graph, (struct span){(char *)&frame, sizeof frame});
    if (function != NO_ITEM)
        stats->graph.functions[function].name = frame;
    return function;
}

static bool take_callers(struct stats *stats, uint32_t function, const struct marshal_tuple *own) {
    double calls = own->members[OWN_CALLS].number, listed_calls = 0;
    marshal_open_dictionary(&stats->marshal);
    while (marshal_has_entry(&stats->marshal)) {
        uint32_t caller = take_function(stats);
        struct marshal_tuple figures = marshal_tuple(&stats->marshal);
        uint64_t *costs = caller == NO_ITEM ? NULL : call_graph_call(&stats->graph, caller, function);
        if (!costs || (figures.count != 1 && figures.count != CALLER_MEMBERS))
            return false;
        double count = figures.members[CALLER_CALLS].number, time = figures.members[CALLER_TOTAL_TIME].number;
        if (figures.count == 1 && calls > 0)
            time = own->members[OWN_TOTAL_TIME].number * count / calls;
        add_cost(&costs[TIME], time * BILLION);
        add_cost(&costs[CALLS], count);
        listed_calls += count;
    }
    // The calls of the code that switched the profiler on have no caller.
    stats->graph.functions[function].may_be_entry |= listed_calls < calls;
    return true;
}

static bool take_dictionary(struct stats *stats) {
    marshal_open_dictionary(&stats->marshal);
    while (marshal_has_entry(&stats->marshal)) {
        uint32_t function = take_function(stats);
        struct marshal_tuple own = marshal_tuple(&stats->marshal);
        if (function == NO_ITEM || own.count != OWN_MEMBERS || !take_callers(stats, function, &own))
            return false;
        uint64_t *self = call_graph_self(&stats->graph, function);
        add_cost(&self[TIME], own.members[OWN_SELF_TIME].number * BILLION);
        add_cost(&self[CALLS], own.members[OWN_CALLS].number);
    }
    return !stats->marshal.cursor.overrun;
}

static uint32_t costliest_call_of(const struct call_graph *graph, uint32_t caller) {
    uint32_t costliest = NO_ITEM;
    for (uint32_t call = 0; call < graph->call_count; call++)
        if (graph->calls[call].caller == caller &&
            (costliest == NO_ITEM ||
             call_graph_costs(graph, call)[TIME] > call_graph_costs(graph, costliest)[TIME]))
            costliest = call;
    return costliest;
}

// The profiler runs the program through exec, and so does each import its module. As one function, it would
// put all modules beside the program. So the outermost exec, which makes the costliest call, is set apart.
static void set_outer_exec_apart(struct stats *stats) {
    struct call_graph *graph = &stats->graph;
    for (uint32_t inner = 0; inner < graph->function_count; inner++) {
        uint32_t name = graph->functions[inner].name;
        if (!graph->functions[inner].may_be_entry ||
            !span_is(name_text(reading_names(stats->reading), name), "<built-in method builtins.exec>"))
            continue;
        uint32_t program = costliest_call_of(graph, inner);
        uint64_t calls = call_graph_self(graph, inner)[CALLS];
        uint32_t outer =
            program == NO_ITEM || calls < 2 ? NO_ITEM : call_graph_function(graph, SPAN("outer exec"));
        if (outer != NO_ITEM) {
            graph->functions[outer].name = name;
            graph->functions[inner].may_be_entry = false;
            graph->calls[program].caller = outer;
            call_graph_self(graph, outer)[CALLS] = 1;
            call_graph_self(graph, inner)[CALLS] = calls - 1;
        }
        return;
    }
}

// Reads one profile from the start of `rest`.
static bool take_profile(struct reading *reading, struct cursor *rest) {
    struct stats stats = {.reading = reading, .marshal.cursor = *rest, .graph.metric_count = METRICS};
    bool read = take_dictionary(&stats);
    if (read) {
        struct metric time = {.name = "time", .title = "time", .unit = "ns"};
        uint32_t series[METRICS] = {[TIME] = builder_metric(reading->builder, &time)};
        series[CALLS] = declare_calls(reading);
        set_outer_exec_apart(&stats);
        infer_paths(reading, &stats.graph, series, NO_LABELS);
    } else if (stats.marshal.failed || stats.graph.failed) {
        reading_fail(reading, OUT_OF_MEMORY);
    } else {
        reading_fail(reading, "it is truncated, damaged, or not what cProfile writes");
    }
    *rest = stats.marshal.cursor;
    marshal_destroy(&stats.marshal);
    call_graph_clear(&stats.graph);
    return read;
}

// Files that were joined add up.
static bool read_cprofile(struct reading *reading) {
    struct buffer content = {0};
    bool read = reading_load(reading, &content);
    for (struct cursor rest = cursor_over(buffer_span(&content)); read && cursor_left(&rest);)
        read = take_profile(reading, &rest);
    buffer_destroy(&content);
    return read;
}

// A dictionary whose first key is a tuple of three.
static enum bid bid_cprofile(struct span head) {
    struct cursor cursor = cursor_over(head);
    int outer = cursor_byte(&cursor) & ~MARSHAL_REMEMBER, key = cursor_byte(&cursor) & ~MARSHAL_REMEMBER;
    bool is_profile = outer == '{' && (key == '(' || key == ')') &&
                      cursor_little_endian(&cursor, key == ')' ? 1 : 4) == KEY_MEMBERS;
    return is_profile ? BID_CERTAIN : BID_NONE;
}

const struct reader cprofile_reader = {
    .format = {"cprofile", "a call graph from Python's cProfile"},
    .bid = bid_cprofile,
    .read = read_cprofile,
    .is_binary = true,
};
