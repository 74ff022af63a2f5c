// The call graph that `sample` on macOS prints, with inclusive counts:
//
//     Call graph:
//         825 Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
//         + 825 main  (in rg) + 41  [0x10384b549]
//         + ! 801 __ulock_wait  (in libsystem_kernel.dylib) + 10  [0x7fff739069de]
//
// It samples threads whether they run or wait. A header comes before the graph, and summaries after it.
#include "read/amount.h"
#include "read/gaps.h"
#include "read/indent.h"
#include "read/lines.h"
#include "read/native/symbol.h"
#include "read/thread_series.h"

#include <inttypes.h>

#define THREAD_START "Thread_"
#define MODULE_START "  (in "
#define REPORT_START "Analysis of sampling "
#define GRAPH_START "Call graph:"

enum section { HEADER, GRAPH, SUMMARY };

struct sample_report {
    struct reading *reading;
    struct thread_series series;
    struct indent_stack rows;
    enum section section;
    bool lacks_summary;
    struct dictionary names; // from `FUNCTION  (in MODULE`
    struct buffer process;   // as the first line has it: `rg (pid 64751) every 1 millisecond`
};

static bool is_indent(char c) {
    return c == ' ' || c == '+' || c == '!' || c == ':' || c == '|';
}

static void add_squeezed(struct buffer *out, struct span text) {
    while (text.length) {
        buffer_add(out, span_take(&text, is_not_space));
        buffer_add_string(out, span_take(&text, is_space).length ? " " : "");
    }
}

static void add_own_samples(void *context, struct sample sample) {
    const struct sample_report *report = context;
    sample.count = sample.weight;
    reading_add_thread_sample(report->reading, report->series.cpu, report->series.wall, sample, true);
}

// Thread_15758523   DispatchQueue_1: com.apple.main-thread  (serial)
static uint32_t thread_labels(const struct sample_report *report, struct span text) {
    struct buffer *name = buffer_clear(&report->reading->scratch);
    add_squeezed(name, text);
    span_skip(&text, THREAD_START);
    struct span line = buffer_span(&report->process);
    struct span process = span_head(line, span_find_last(line, " (pid "));
    struct span pid = span_from(line, process.length + strlen(" (pid "));
    struct label labels[] = {{SPAN(LABEL_THREAD), symbol_trim(buffer_span(name)), true},
                             {SPAN(LABEL_TID), span_take(&text, is_digit), false},
                             {SPAN(LABEL_PROCESS), process, false},
                             {SPAN(LABEL_PID), span_take(&pid, is_digit), false}};
    return builder_labels(report->reading->builder, labels, COUNT_OF(labels));
}

// What follows the function: `rg) + 18  [0x100003b12]  cart.cc:20`.
static struct origin parse_origin(struct span text) {
    struct origin origin = {.module = span_head(text, span_find(text, ") ")), .file = SPAN("")};
    if (origin.module.length == text.length)
        span_skip_last(&origin.module, ")");
    origin.line = parse_line_number(text);
    if (origin.line) {
        struct span location = span_trim(span_from(text, span_find_last_byte(text, ']') + 1));
        origin.file = span_head(location, span_find_last_byte(location, ':'));
    }
    return origin;
}

static void name_row(struct reading *reading, struct span text, struct indent_row *row) {
    struct buffer *name = buffer_clear(&reading->scratch);
    struct span function = span_head(text, span_find(text, MODULE_START));
    if (function.length == text.length) {
        add_squeezed(name, span_starts(text, "???") ? SPAN("???") : text);
        row->name = reading_name(reading, symbol_trim(buffer_span(name)), KIND_UNKNOWN);
        return;
    }
    struct origin origin = parse_origin(span_from(text, function.length + strlen(MODULE_START)));
    struct span module = origin.module;
    span_skip_last(&module, ".dylib");
    buffer_add(name, module);
    buffer_add_byte(name, '`');
    buffer_add(name, symbol_trim(span_trim(function)));
    if (origin.line && reading->options->lines) {
        buffer_printf(name, ":%" PRIu32, origin.line);
    } else if (origin.line) {
        if (reading->builder->wants.leaf_lines)
            row->leaf_name = builder_name_at(reading->builder, buffer_span(name), KIND_UNKNOWN, &origin);
        origin.line = 0;
    }
    row->name = builder_name_at(reading->builder, buffer_span(name), KIND_UNKNOWN, &origin);
}

// Rows differ in their offsets and addresses, which matter only if a line number follows.
static void name_row_from_cache(struct sample_report *report, struct span text, struct indent_row *row) {
    size_t offset_at = span_ends(text, "]") ? span_find_last(text, ") + ") : NOT_FOUND;
    struct span key = span_head(text, offset_at);
    row->name = offset_at == NOT_FOUND ? NO_ITEM : dictionary_value(&report->names, key);
    if (row->name != NO_ITEM)
        return;
    name_row(report->reading, text, row);
    if (offset_at != NOT_FOUND && span_has(key, MODULE_START))
        dictionary_add(&report->names, key, row->name);
}

static void add_row(struct sample_report *report, struct span line) {
    struct reading *reading = report->reading;
    struct span text = line;
    size_t spaces = take_spaces(&text);
    struct indent_row row = {.indent = spaces + span_take(&text, is_indent).length, .weight_is_total = true};
    if (row.indent == 0 || !integer_parse(span_take(&text, is_digit), &row.amount.weight) ||
        !span_skip(&text, " ")) {
        reading_skip_line(reading, line, "a row of the call graph must have an indent, a count and a name");
        return;
    }
    if (reading_line_is_cut(reading) && !span_ends(line, "]")) {
        reading_skip_line(reading, line, "the input ends in the middle of it");
        return;
    }
    if (span_starts(text, THREAD_START) && !indent_find_parent(&report->rows, row.indent))
        row.labels = thread_labels(report, text);
    else
        name_row_from_cache(report, text, &row);
    indent_add_row(&report->rows, row);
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

static void start_section(struct sample_report *report, enum section section) {
    report->lacks_summary |= report->section == GRAPH && section != SUMMARY;
    report->section = section;
    indent_finish(&report->rows);
}

static void read_line(struct sample_report *report, struct span line) {
    if (span_skip(&line, REPORT_START)) {
        start_section(report, HEADER);
        buffer_add(buffer_clear(&report->process), line);
    } else if (span_is(line, GRAPH_START)) {
        start_section(report, GRAPH);
    } else if (starts_summary(line)) {
        start_section(report, SUMMARY);
    } else if (report->section == GRAPH) {
        add_row(report, line);
    } else if (!(report->section == HEADER ? is_header_line(line) : is_summary_line(line))) {
        reading_skip_line(report->reading, line, "it is no part of the report");
    }
}

static bool read_sample(struct reading *reading) {
    struct sample_report report = {.reading = reading, .series = declare_thread_series(reading)};
    report.rows =
        (struct indent_stack){.builder = reading->builder, .add = add_own_samples, .context = &report};
    for (struct span line; reading_next_line(reading, &line);)
        if (line.length)
            read_line(&report, line);
    indent_finish(&report.rows);
    if (report.lacks_summary || report.section != SUMMARY)
        report_truncation(reading, "no summary follows the call graph");
    if (report.process.failed || report.names.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    buffer_destroy(&report.process);
    dictionary_destroy(&report.names);
    return !reading->failed;
}

static bool is_row(struct span line) {
    return span_take(&line, is_indent).length && span_take(&line, is_digit).length && span_starts(line, " ");
}

static enum bid bid_sample(struct span head) {
    enum bid bid = BID_NONE;
    bool follows_start = false;
    for (struct span line; span_next_line(&head, &line);) {
        if (follows_start && is_row(line))
            return BID_CERTAIN;
        follows_start = span_is(line, GRAPH_START);
        if (follows_start || span_starts(line, REPORT_START))
            bid = BID_LIKELY;
    }
    return bid;
}

const struct reader sample_reader = {
    .format = {"sample", "the report of sample on macOS"},
    .bid = bid_sample,
    .read = read_sample,
    .honours = HONOURS_LINES,
};
