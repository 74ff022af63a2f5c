// VTune's top-down report as CSV, with self times in seconds:
//
//     Function Stack,CPU Time:Self,Module
//     Total,0.0,[Unknown]
//      "map<int, int>::find",0.125,app.exe
//
// The spaces that give a row's depth stand before the opening quote of a quoted name.
#include "base/text.h"
#include "read/amount.h"
#include "read/csv_record.h"
#include "read/gaps.h"
#include "read/indent.h"
#include "read/lines.h"

struct vtune {
    struct reading *reading;
    uint32_t series;
    struct record record;
    size_t column_count; // 0 before the header
    size_t function_column, time_column, module_column;
    struct indent_stack rows;
    struct dictionary names; // from MODULE!FUNCTION
};

static bool is_heading(struct span cell, const char *heading) {
    return is_in_any_case(span_trim(cell), heading);
}

static bool is_heading_part(char c) {
    return c != ',' && c != ';' && c != '\t' && c != '"';
}

// Returns the separator of the cells, or 0 if this is not the header.
static char header_separator(struct span line) {
    bool is_header = false;
    char separator = 0;
    for (; line.length; line = span_from(line, 1)) {
        is_header |= is_heading(span_take(&line, is_heading_part), "function stack");
        if (!separator && line.length && line.at[0] != '"')
            separator = line.at[0];
    }
    return (char)(is_header ? separator : 0);
}

static size_t find_column(const struct record *header, const char *heading) {
    for (size_t column = 0; column < header->count; column++)
        if (is_heading(record_cell(header, column), heading))
            return column;
    return NOT_FOUND;
}

static void read_header(struct vtune *vtune, struct span line) {
    struct record *header = &vtune->record;
    indent_finish(&vtune->rows);
    record_set_dialect(header, header_separator(line), false);
    record_split(header, line);
    vtune->column_count = header->count;
    vtune->function_column = find_column(header, "function stack");
    vtune->time_column = find_column(header, "cpu time:self");
    vtune->module_column = find_column(header, "module");
    // An unquoted name that is not the first cell has its indent where padding would be.
    record_set_dialect(header, header_separator(line), vtune->function_column > 0);
    if (vtune->time_column == NOT_FOUND)
        reading_fail_at_line(
            vtune->reading, "there is no column CPU Time:Self; export with -column \"CPU Time:Self,Module\"");
}

static void add_own_time(void *context, struct sample sample) {
    const struct vtune *vtune = context;
    builder_sample(vtune->reading->builder, vtune->series, sample);
}

static uint32_t frame_name(struct vtune *vtune, struct span module, struct span function) {
    struct buffer *text = buffer_clear(&vtune->reading->scratch);
    buffer_add(text, module);
    buffer_add_string(text, module.length ? "!" : "");
    buffer_add(text, function);
    uint32_t name = dictionary_value(&vtune->names, buffer_span(text));
    if (name == NO_ITEM) {
        struct origin origin = {.file = SPAN(""), .module = span_is(module, "[Unknown]") ? SPAN("") : module};
        name = builder_name_at(vtune->reading->builder, buffer_span(text), KIND_UNKNOWN, &origin);
        dictionary_add(&vtune->names, buffer_span(text), name);
    }
    return name;
}

static void add_row(struct vtune *vtune, struct span line) {
    struct reading *reading = vtune->reading;
    struct record *row = &vtune->record;
    bool fits = record_split(row, line) && row->count <= vtune->column_count;
    struct span function = record_cell(row, vtune->function_column);
    struct span time = span_trim(record_cell(row, vtune->time_column)), unit = time;
    size_t indent = span_take(&function, is_plain_space).length + (vtune->function_column ? 0 : row->indent);
    struct decimal seconds;
    if (!fits || function.length == 0 || time.length == 0 || !is_digit(time.at[0])) {
        reading_skip_line(reading, line, "a row must have the header's columns, with a function and a time");
    } else if (reading_line_is_cut(reading) && row->count < vtune->column_count) {
        reading_skip_line(reading, line, "the input ends in the middle of it");
    } else if (!take_amount(&unit, &seconds) || (unit.length && !span_is(unit, "s"))) {
        reading_fail_at_line(reading, "CPU Time:Self is '%s', which is not clearly a number of seconds",
                             text_excerpt(time).text);
    } else {
        uint32_t name =
            frame_name(vtune, span_trim(record_cell(row, vtune->module_column)), span_trim_end(function));
        indent_add_row(&vtune->rows, (struct indent_row){.indent = indent,
                                                         .name = name,
                                                         .amount.weight = amount_times(seconds, BILLION)});
    }
}

// Without -report-output, the table comes among messages such as `vtune: Executing actions 100 % done`.
static bool is_progress(struct span line) {
    return span_starts(line, "vtune: ") || span_starts(line, "amplxe: ");
}

static bool read_vtune(struct reading *reading) {
    struct metric cpu = {.name = "cpu", .title = "CPU time", .unit = "ms", .decimals = MILLISECOND_DECIMALS};
    struct vtune vtune = {.reading = reading, .series = builder_metric(reading->builder, &cpu)};
    vtune.rows = (struct indent_stack){.builder = reading->builder, .add = add_own_time, .context = &vtune};
    size_t title_lines = 0;
    record_init(&vtune.record);
    for (struct span line; reading_next_line(reading, &line);) {
        span_skip(&line, UTF8_BOM);
        if (is_progress(line) || is_empty_row(line))
            continue;
        if ((!vtune.column_count || !span_starts(line, " ")) && header_separator(line))
            read_header(&vtune, line);
        else if (vtune.column_count)
            add_row(&vtune, line);
        else
            pass_over_title(reading, line, &title_lines);
    }
    indent_finish(&vtune.rows);
    reading->scratch.failed |= vtune.record.text.failed || vtune.names.failed;
    dictionary_destroy(&vtune.names);
    record_destroy(&vtune.record);
    return vtune.column_count || reading_fail(reading, "there is no header with the column Function Stack");
}

static enum bid bid_vtune(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (header_separator(line))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader vtune_reader = {
    .format = {"vtune", "VTune's top-down report as CSV"},
    .bid = bid_vtune,
    .read = read_vtune,
};
