// The call graph that `sample` on macOS prints, with inclusive counts:
//
//     Call graph:
//         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
//         + 825 main  (in rg) + 41  [0x10384b549]
//         + ! 801 __ulock_wait  (in libsystem_kernel.dylib) + 10  [0x7fff739069de]
//
// It samples threads whether they run or wait.
#include "read/indent.h"
#include "read/lines.h"
#include "read/native/symbol.h"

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
    if (integer_parse(span_take(&rest, is_digit), &count) && span_skip(&rest, " "))
        indent_add_row(rows, &reading->profile->tree, indent, row_name(reading, rest), count, true);
    else
        reading_skip_line(reading, line, "a row of the call graph must have a count and a name");
}

static bool read_sample(struct reading *reading) {
    bool wall, in_graph = false;
    if (!reading_choose_cpu_or_wall(reading, &wall))
        return false;
    struct indent_stack rows = {0};
    for (struct span line; reading_next_line(reading, &line);) {
        if (line.length && !is_space(line.at[0])) {
            in_graph = span_is(line, "Call graph:");
            indent_finish(&rows, &reading->profile->tree);
        } else if (line.length && in_graph) {
            add_row(reading, &rows, line);
        }
    }
    indent_finish(&rows, &reading->profile->tree);
    profile_measure(reading->profile, "samples", 0, wall ? "all threads" : "running threads");
    if (!wall)
        reading_drop_waits(reading);
    return true;
}

static enum bid bid_sample(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (span_starts(line, "Analysis of sampling ") || span_is(line, "Call graph:"))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader sample_reader = {
    .format = {"sample", "the report of sample on macOS"},
    .bid = bid_sample,
    .read = read_sample,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_THREADS | HONOURS_LINES,
};
