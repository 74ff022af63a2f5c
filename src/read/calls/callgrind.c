// The format of callgrind and cachegrind, which Xdebug and others write too. See
// https://valgrind.org/docs/manual/cl-format.html.
//
//     events: Ir Dr
//     fl=(1) shop.c     a number in brackets stands for the name from then on
//     fn=(1) main
//     3 100 20          a position, and the function's own costs there
//     cfn=(2) add
//     calls=1 9
//     +1 750 60         after `calls=`, the costs are those of the call
//
// A file may have several parts, each with a header. Those of one thread add up.
#include "read/amount.h"
#include "read/calls/callgrind_events.h"
#include "read/calls/paths.h"
#include "read/gaps.h"
#include "read/native/symbol.h"

enum { MOST_EVENTS = 64 };

enum name_sort { OBJECT_NAME, FILE_NAME, FUNCTION_NAME, NAME_SORTS };

// What tells functions apart: for each sort, the number of a text or NO_ITEM.
struct identity {
    uint32_t texts[NAME_SORTS];
};

struct callgrind {
    struct reading *reading;
    struct call_graph graph;
    bool is_valgrind, is_xdebug;
    size_t position_count, event_count;
    uint32_t series[MOST_EVENTS + 1];
    uint64_t factors[MOST_EVENTS];
    struct buffer events, pid, thread; // as the header has them

    struct dictionary texts; // the value is the last function of that name that had an `fn=`, or NO_ITEM
    struct id_map abbreviations[NAME_SORTS];
    struct identity current, callee;
    uint32_t inlined_file, function;
    bool in_call;
    uint64_t call_count;

    uint64_t part_cost; // in the first event, since the last `totals:`
    bool lacks_end, has_negative_costs;
};

static const struct identity nobody = {{NO_ITEM, NO_ITEM, NO_ITEM}};

static struct span text_of(const struct callgrind *file, uint32_t text) {
    struct span found = text == NO_ITEM ? SPAN("") : dictionary_key(&file->texts, text);
    return span_is(found, "???") ? SPAN("") : found;
}

// Valgrind appends '2 for a level of recursion, and 'CALLER for --separate-callers.
static struct span without_context(struct span name) {
    for (size_t at = 1; at + 1 < name.length; at++)
        if (name.at[at] == '\'' && (is_word(name.at[at - 1]) || strchr(")>]", name.at[at - 1])))
            return span_head(name, at);
    return name;
}

static uint32_t name_function(struct callgrind *file, struct identity identity) {
    struct span name = text_of(file, identity.texts[FUNCTION_NAME]);
    if (file->is_valgrind)
        name = without_context(name);
    if (file->is_valgrind && !span_is(name, "(below main)"))
        name = file->reading->options->signatures ? symbol_signature(name) : symbol_trim(name);
    struct origin origin = {.file = text_of(file, identity.texts[FILE_NAME]),
                            .module = text_of(file, identity.texts[OBJECT_NAME])};
    return builder_name_at(file->reading->builder, name, file->is_valgrind ? KIND_NATIVE : KIND_UNKNOWN,
                           &origin);
}

static uint32_t find_function(struct callgrind *file, struct identity identity) {
    uint32_t function = call_graph_function(&file->graph, (struct span){(char *)&identity, sizeof identity});
    if (function == NO_ITEM)
        reading_fail(file->reading, OUT_OF_MEMORY);
    else if (file->graph.functions[function].name == ROOT_NAME)
        file->graph.functions[function].name = name_function(file, identity);
    return function;
}

static uint32_t name_text_of(const struct call_graph *graph, uint32_t function) {
    struct identity identity;
    memcpy(&identity, dictionary_key(&graph->keys, function).at, sizeof identity);
    return identity.texts[FUNCTION_NAME];
}

// Some writers do not say in which file a callee is. A callee that no `fn=` describes is then taken for the
// function of its name that one does. This also counts each function's calls.
static void settle_callees(struct callgrind *file) {
    struct call_graph *graph = &file->graph;
    for (uint32_t call = 0; call < graph->call_count; call++) {
        uint32_t *callee = &graph->calls[call].callee;
        uint32_t namesake = file->texts.entries[name_text_of(graph, *callee)].value;
        if (!graph->functions[*callee].is_described && namesake != NO_ITEM)
            *callee = namesake;
        uint64_t *calls = &call_graph_self(graph, *callee)[file->event_count];
        *calls = saturating_add(*calls, call_graph_costs(graph, call)[file->event_count]);
    }
}

static void end_graph(struct callgrind *file) {
    if (file->graph.function_count && !file->reading->failed) {
        struct span thread = buffer_span(&file->thread);
        struct label labels[] = {{SPAN(LABEL_PID), buffer_span(&file->pid), false},
                                 {SPAN(LABEL_THREAD), thread, false},
                                 {SPAN(LABEL_TID), thread, false}};
        settle_callees(file);
        infer_paths(file->reading, &file->graph, file->series,
                    builder_labels(file->reading->builder, labels, COUNT_OF(labels)));
    }
    for (uint32_t function = 0; function < file->graph.function_count; function++)
        file->texts.entries[name_text_of(&file->graph, function)].value = NO_ITEM;
    call_graph_clear(&file->graph);
    file->function = NO_ITEM;
}

// ---- The header

// Keeps a value that holds for a whole graph. Another value ends the graph in hand.
static void restate(struct callgrind *file, struct buffer *kept, struct span value) {
    if (span_equal(buffer_span(kept), value))
        return;
    end_graph(file);
    buffer_add(buffer_clear(kept), value);
}

static struct span take_field(struct span *text) {
    span_take(text, is_space);
    return span_take(text, is_not_space);
}

static void declare_events(struct callgrind *file, struct span names) {
    file->event_count = 0;
    for (struct span name; (name = take_field(&names)).length; file->event_count++) {
        if (file->event_count == MOST_EVENTS) {
            reading_fail_at_line(file->reading, "there are more events than the limit of %d", MOST_EVENTS);
            break;
        }
        struct callgrind_event event =
            declare_callgrind_event(file->reading, name, file->event_count, file->is_xdebug);
        file->series[file->event_count] = event.series;
        file->factors[file->event_count] = event.factor;
    }
    file->series[file->event_count] = declare_calls(file->reading);
    file->graph.metric_count = file->event_count + 1;
}

static void take_events(struct callgrind *file, struct span names) {
    if (file->event_count == 0) {
        buffer_add(&file->events, names);
        declare_events(file, names);
    } else if (!span_equal(names, buffer_span(&file->events))) {
        reading_fail_at_line(file->reading, "the events change; give each profile as a file of its own");
    }
}

static void check_end(struct callgrind *file) {
    if (file->lacks_end && !file->reading->failed)
        report_truncation(file->reading, "the line with the total is missing");
    file->lacks_end = false;
}

// Valgrind ends each part with `totals:`, and Xdebug each run with `summary:`.
static void start_run(struct callgrind *file, struct span creator) {
    check_end(file);
    end_graph(file);
    file->is_valgrind = span_starts(creator, "callgrind-");
    file->is_xdebug = span_starts(creator, "xdebug");
    file->lacks_end = file->is_xdebug;
}

static void check_totals(struct callgrind *file, struct span totals) {
    uint64_t stated;
    if (file->is_valgrind && integer_parse(take_field(&totals), &stated) && stated > file->part_cost)
        report_truncation(file->reading, "the costs add up to less than their stated total");
    file->part_cost = 0;
    file->lacks_end = false;
}

static bool take_header(struct callgrind *file, struct span key, struct span value) {
    static const char *const harmless[] = {"version", "cmd", "part", "desc", "event"};
    if (span_is(key, "events")) {
        take_events(file, value);
    } else if (span_is(key, "positions")) {
        for (file->position_count = 0; take_field(&value).length;)
            file->position_count++;
    } else if (span_is(key, "creator")) {
        start_run(file, value);
    } else if (span_is(key, "pid") || span_is(key, "thread")) {
        restate(file, span_is(key, "pid") ? &file->pid : &file->thread, value);
    } else if (span_is(key, "totals")) {
        check_totals(file, value);
    } else if (span_is(key, "summary")) {
        file->lacks_end &= !file->is_xdebug;
    } else {
        return starts_with_any(key, harmless, COUNT_OF(harmless));
    }
    return true;
}

// ---- The body

// Returns the text that `NAME`, `(1) NAME` or `(1)` stands for.
static uint32_t take_name(struct callgrind *file, enum name_sort sort, struct span value) {
    struct span rest = value;
    uint64_t number;
    struct id_map_entry *abbreviation = NULL;
    if (span_skip(&rest, "(") && integer_parse(span_take(&rest, is_digit), &number) &&
        span_skip(&rest, ")")) {
        abbreviation = id_map_insert(&file->abbreviations[sort], number, NO_ITEM);
        if (abbreviation && rest.length == 0 && abbreviation->value != NO_ITEM)
            return (uint32_t)abbreviation->value;
        // One that was never given a name keeps its number, so that it stays apart from others.
        value = rest.length ? span_trim(rest) : value;
    }
    uint32_t text = dictionary_find_or_add(&file->texts, value, NO_ITEM);
    if (text == NO_ITEM || file->abbreviations[sort].failed)
        reading_fail(file->reading, OUT_OF_MEMORY);
    if (abbreviation)
        abbreviation->value = text;
    return text;
}

static void start_function(struct callgrind *file, uint32_t name) {
    file->current.texts[FUNCTION_NAME] = name;
    file->inlined_file = NO_ITEM;
    if (file->event_count == 0)
        reading_fail_at_line(file->reading, "a function comes before the line `events:`");
    file->function = file->reading->failed ? NO_ITEM : find_function(file, file->current);
    if (file->function == NO_ITEM)
        return;
    file->graph.functions[file->function].is_described = true;
    file->texts.entries[name].value = file->function;
    // Xdebug lists every call, but a function's memory need not fit its callers'.
    file->graph.functions[file->function].may_be_entry = !file->is_xdebug;
}

static bool take_specification(struct callgrind *file, struct span key, struct span value) {
    if (span_is(key, "fn")) {
        start_function(file, take_name(file, FUNCTION_NAME, value));
    } else if (span_is(key, "cfn")) {
        file->callee.texts[FUNCTION_NAME] = take_name(file, FUNCTION_NAME, value);
    } else if (span_is(key, "calls")) {
        file->in_call = true;
        return integer_parse(take_field(&value), &file->call_count);
    } else if (span_is(key, "fl")) {
        file->current.texts[FILE_NAME] = take_name(file, FILE_NAME, value);
    } else if (span_is(key, "fi") || span_is(key, "fe")) {
        file->inlined_file = take_name(file, FILE_NAME, value);
    } else if (span_is(key, "cfi") || span_is(key, "cfl")) {
        file->callee.texts[FILE_NAME] = take_name(file, FILE_NAME, value);
    } else if (span_is(key, "ob")) {
        file->current.texts[OBJECT_NAME] = take_name(file, OBJECT_NAME, value);
    } else if (span_is(key, "cob")) {
        file->callee.texts[OBJECT_NAME] = take_name(file, OBJECT_NAME, value);
    } else if (span_is(key, "jfi") || span_is(key, "jfn")) {
        // Jumps cost nothing, but their targets may bring in an abbreviation.
        take_name(file, span_is(key, "jfi") ? FILE_NAME : FUNCTION_NAME, value);
    } else {
        return span_is(key, "jump") || span_is(key, "jcnd");
    }
    return true;
}

// Returns the costs of the call in hand. Its callee is in the caller's object and file unless it says
// otherwise.
static uint64_t *end_call(struct callgrind *file) {
    struct identity callee = file->callee;
    file->callee.texts[OBJECT_NAME] = file->callee.texts[FILE_NAME] = NO_ITEM;
    if (callee.texts[OBJECT_NAME] == NO_ITEM)
        callee.texts[OBJECT_NAME] = file->current.texts[OBJECT_NAME];
    if (callee.texts[FILE_NAME] == NO_ITEM)
        callee.texts[FILE_NAME] =
            file->inlined_file == NO_ITEM ? file->current.texts[FILE_NAME] : file->inlined_file;
    uint32_t function = callee.texts[FUNCTION_NAME] == NO_ITEM ? NO_ITEM : find_function(file, callee);
    uint64_t *costs = function == NO_ITEM ? NULL : call_graph_call(&file->graph, file->function, function);
    if (costs)
        costs[file->event_count] = saturating_add(costs[file->event_count], file->call_count);
    return costs;
}

// Cachegrind writes a dot for nothing, and Xdebug 2 a negative number for memory that was freed.
static bool parse_cost(struct callgrind *file, struct span field, uint64_t *cost) {
    if (integer_parse(field, cost))
        return true;
    *cost = 0;
    if (span_skip(&field, "0x")) {
        *cost = hex_value(span_take(&field, is_hex));
        return field.length == 0;
    }
    bool is_negative = span_skip(&field, "-") && span_is_digits(field);
    file->has_negative_costs |= is_negative;
    return is_negative || span_is(field, ".");
}

// A position is a number, a step from the last one, or a star for the same. Only its form matters here.
static bool is_position(struct span field) {
    if (!span_skip(&field, "+"))
        span_skip(&field, "-");
    return span_is(field, "*") || span_take(&field, is_digit).length;
}

static bool take_costs(struct callgrind *file, struct span line) {
    bool is_call = file->in_call;
    file->in_call = false;
    for (size_t i = 0; i < file->position_count; i++)
        if (!is_position(take_field(&line)))
            return false;
    uint64_t costs[MOST_EVENTS];
    size_t count = 0;
    for (struct span field; (field = take_field(&line)).length; count++)
        if (count == file->event_count || !parse_cost(file, field, &costs[count]))
            return false;
    if (file->function == NO_ITEM)
        return false;
    uint64_t *sums = is_call ? end_call(file) : call_graph_self(&file->graph, file->function);
    for (size_t i = 0; sums && i < count; i++)
        sums[i] = saturating_add(sums[i], saturating_multiply(costs[i], file->factors[i]));
    if (!is_call && count)
        file->part_cost = saturating_add(file->part_cost, costs[0]);
    file->lacks_end |= file->is_valgrind;
    return sums;
}

static bool take_line(struct callgrind *file, struct span line) {
    span_take(&line, is_space);
    // Xdebug starts each run that it appends with a row of equals signs.
    if (line.length == 0 || line.at[0] == '#' || span_starts(line, "===="))
        return true;
    if (is_digit(line.at[0]) || line.at[0] == '+' || line.at[0] == '-' || line.at[0] == '*')
        return take_costs(file, line);
    struct span key = span_take(&line, is_letter);
    if (span_skip(&line, "="))
        return take_specification(file, key, span_trim(line));
    return span_skip(&line, ":") && take_header(file, key, span_trim(line));
}

static bool read_callgrind(struct reading *reading) {
    struct callgrind file = {
        .reading = reading, .position_count = 1, .current = nobody, .callee = nobody, .function = NO_ITEM};
    for (struct span line; next_line_or_warn(reading, &line);)
        if (!take_line(&file, line))
            reading_skip_line(reading, line, "it is no header, name or cost of a function");
    end_graph(&file);
    check_end(&file);
    if (file.has_negative_costs)
        reading_note(reading, "Negative costs, such as freed memory, count as nothing.");
    for (size_t sort = 0; sort < NAME_SORTS; sort++)
        id_map_destroy(&file.abbreviations[sort]);
    dictionary_destroy(&file.texts);
    buffer_destroy(&file.events);
    buffer_destroy(&file.pid);
    buffer_destroy(&file.thread);
    return true;
}

static enum bid bid_callgrind(struct span head) {
    bool has_events = false;
    for (struct span line; span_next_line(&head, &line);) {
        line = span_trim(line);
        if (span_is(line, "# callgrind format") || span_starts(line, "creator: callgrind-") ||
            (has_events && span_starts(line, "fn=")))
            return BID_CERTAIN;
        has_events |= span_starts(line, "events:");
    }
    return BID_NONE;
}

const struct reader callgrind_reader = {
    .format = {"callgrind", "a call graph from callgrind, cachegrind or Xdebug"},
    .bid = bid_callgrind,
    .read = read_callgrind,
    .honours = HONOURS_SIGNATURES,
};
