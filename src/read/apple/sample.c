// The call graph that `sample` on macOS prints, with inclusive counts:
//
//     Call graph:
//         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
//         + 825 main  (in rg) + 41  [0x10384b549]
//         + ! 801 __ulock_wait  (in libsystem_kernel.dylib) + 10  [0x7fff739069de]
//
// It samples threads whether they run or wait. A header comes before the graph, and summaries after it.
#include "read/gaps.h"
#include "read/indent.h"
#include "read/lines.h"
#include "read/native/symbol.h"

#define REPORT_START "Analysis of sampling "
#define GRAPH_START "Call graph:"

enum section { HEADER, GRAPH, SUMMARY };

static bool is_indent(char c) {
    return c == ' ' || c == '+' || c == '!' || c == ':' || c == '|';
}

static void add_squeezed(struct buffer *out, struct span text) {
    while (text.length) {
        buffer_add(out, span_take(&text, is_not_space));
        buffer_add_string(out, span_take(&text, is_space).length ? " " : "");
    }
}

static uint32_t row_name(struct reading *reading, struct span text) {
    struct buffer *name = buffer_clear(&reading->scratch);
    size_t module_at = span_find(text, "  (in ");
    if (module_at == NOT_FOUND) {
        add_squeezed(name, span_starts(text, "???") ? SPAN("???") : text);
        return reading_name(reading, symbol_trim(buffer_span(name)), KIND_UNKNOWN);
    }
    struct span rest = span_from(text, module_at + strlen("  (in "));
    struct span module = span_head(rest, span_find(rest, ") "));
    if (module.length == rest.length)
        span_skip_last(&module, ")");
    span_skip_last(&module, ".dylib");
    buffer_add(name, module);
    buffer_add_byte(name, '`');
    buffer_add(name, symbol_trim(span_trim(span_head(text, module_at))));
    struct span number = reading->options->lines ? span_line_number(rest) : SPAN("");
    if (number.length)
        buffer_printf(name, ":%.*s", SPAN_ARG(number));
    return reading_name(reading, buffer_span(name), KIND_UNKNOWN);
}

static void add_row(struct reading *reading, struct indent_stack *rows, struct span line) {
    struct span rest = line;
    size_t indent = span_take(&rest, is_indent).length;
    uint64_t count;
    if (indent == 0 || !integer_parse(span_take(&rest, is_digit), &count) || !span_skip(&rest, " "))
        reading_skip_line(reading, line, "a row of the call graph must have an indent, a count and a name");
    else if (reading_line_is_cut(reading) && !span_ends(line, "]"))
        reading_skip_line(reading, line, "the input ends in the middle of it");
    else
        indent_add_row(rows, &reading->profile->tree, indent, row_name(reading, rest), count, true);
}

static bool starts_summary(struct span line) {
    return span_starts(line, "Total number in stack") || span_starts(line, "Sort by top of stack") ||
           span_is(line, "Binary Images:");
}

// Either a field, such as `Process:  rg [64751]`, or what `sample` says about its progress.
static bool is_header_line(struct span line) {
    return span_has(line, ": ") || span_ends(line, ":") || span_starts(line, "----") ||
           span_starts(line, "Sampling ") || span_starts(line, "Sample analysis of ");
}

// The summaries list functions with their modules, and then the modules with their addresses.
static bool is_summary_line(struct span line) {
    struct span text = span_trim(line);
    return span_has(text, "  (in ") || span_starts(text, "0x") || span_has(text, "???") ||
           span_starts(text, "Sampling ") || span_starts(text, "Sample analysis of ");
}

static bool read_sample(struct reading *reading) {
    bool wall, is_cut = false;
    if (!reading_choose_cpu_or_wall(reading, &wall))
        return false;
    struct indent_stack rows = {0};
    enum section section = HEADER;
    for (struct span line; reading_next_line(reading, &line);) {
        if (line.length == 0)
            continue;
        if (span_starts(line, REPORT_START) || span_is(line, GRAPH_START)) {
            is_cut |= section == GRAPH;
            section = span_is(line, GRAPH_START) ? GRAPH : HEADER;
            indent_finish(&rows, &reading->profile->tree);
        } else if (starts_summary(line)) {
            section = SUMMARY;
        } else if (section == GRAPH) {
            add_row(reading, &rows, line);
        } else if (!(section == HEADER ? is_header_line(line) : is_summary_line(line))) {
            reading_skip_line(reading, line, "it is no part of the report");
        }
    }
    if (is_cut || section != SUMMARY)
        report_truncation(reading, "no summary follows the call graph");
    indent_finish(&rows, &reading->profile->tree);
    profile_measure(reading->profile, "samples", 0, wall ? "all threads" : "running threads");
    if (!wall)
        reading_drop_waits(reading);
    return true;
}

static enum bid bid_sample(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (span_starts(line, REPORT_START) || span_is(line, GRAPH_START))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader sample_reader = {
    .format = {"sample", "the report of sample on macOS"},
    .bid = bid_sample,
    .read = read_sample,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_THREADS | HONOURS_LINES,
};
