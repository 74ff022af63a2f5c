// VTune's top-down report as CSV, with self times in seconds:
//
//     Function Stack,CPU Time:Self,Module
//     Total,0.0,[Unknown]
//      "map<int, int>::find",0.125,app.exe
//
// The spaces that give a row's depth stand before the opening quote of a quoted name.
#include "base/text.h"
#include "read/amount.h"
#include "read/indent.h"
#include "read/lines.h"

#include <csv.h>
#include <strings.h>

enum { FUNCTION, SELF_TIME, MODULE, WANTED_COLUMNS };

struct vtune {
    struct csv_parser parser;
    size_t columns[WANTED_COLUMNS]; // where each is; NOT_FOUND if nowhere
    bool in_header;
    size_t column;
    struct buffer cells[WANTED_COLUMNS];
    struct indent_stack rows;
};

static bool is_heading(struct span cell, const char *heading) {
    cell = span_trim(cell);
    return cell.length == strlen(heading) && strncasecmp(cell.at, heading, cell.length) == 0;
}

static bool is_heading_part(char c) {
    return c != ',' && c != ';' && c != '\t' && c != '"';
}

// Returns the separator of the cells, or 0 if this is not the header.
static char header_separator(struct span line) {
    bool is_header = false;
    char separator = 0;
    for (; line.length; line = span_from(line, 1)) {
        is_header |= is_heading(span_take(&line, is_heading_part), "Function Stack");
        if (!separator && line.length && line.at[0] != '"')
            separator = line.at[0];
    }
    return (char)(is_header ? separator : 0);
}

static void take_cell(void *text, size_t length, void *context) {
    static const char *const headings[] = {"Function Stack", "CPU Time:Self", "Module"};
    struct vtune *vtune = context;
    struct span cell = {length ? text : "", length};
    for (size_t wanted = 0; wanted < WANTED_COLUMNS; wanted++) {
        if (vtune->in_header && is_heading(cell, headings[wanted]))
            vtune->columns[wanted] = vtune->column;
        if (vtune->columns[wanted] == vtune->column)
            buffer_add(&vtune->cells[wanted], cell);
    }
    vtune->column++;
}

static void split_line(struct reading *reading, struct vtune *vtune, struct span line) {
    bool failed = false;
    vtune->column = 0;
    for (size_t wanted = 0; wanted < WANTED_COLUMNS; wanted++)
        failed |= buffer_clear(&vtune->cells[wanted])->failed;
    if (failed || csv_parse(&vtune->parser, line.at, line.length, take_cell, NULL, vtune) < line.length)
        reading_fail(reading, OUT_OF_MEMORY);
    csv_fini(&vtune->parser, take_cell, NULL, vtune);
}

static void read_header(struct reading *reading, struct vtune *vtune, struct span line) {
    indent_finish(&vtune->rows, &reading->profile->tree);
    csv_set_delim(&vtune->parser, (unsigned char)header_separator(line));
    vtune->columns[SELF_TIME] = vtune->columns[MODULE] = NOT_FOUND;
    vtune->in_header = true;
    split_line(reading, vtune, line);
    vtune->in_header = false;
    if (vtune->columns[SELF_TIME] == NOT_FOUND)
        reading_fail_at_line(
            reading, "there is no column CPU Time:Self; export with -column \"CPU Time:Self,Module\"");
}

static void add_row(struct reading *reading, struct vtune *vtune, struct span line) {
    struct span rest = line;
    size_t indent = span_take(&rest, is_plain_space).length;
    split_line(reading, vtune, rest);
    struct span function = buffer_span(&vtune->cells[FUNCTION]),
                time = span_trim(buffer_span(&vtune->cells[SELF_TIME]));
    if (function.length == 0 && time.length == 0)
        return;
    // A spreadsheet moves the indent inside the quotes.
    indent += span_take(&function, is_plain_space).length;
    struct decimal seconds;
    if (!take_amount(&time, &seconds) || (time.length && !span_is(time, "s"))) {
        reading_fail_at_line(reading, "CPU Time:Self is '%s', which is not clearly a number of seconds",
                             text_excerpt(buffer_span(&vtune->cells[SELF_TIME])).text);
        return;
    }
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add(name, buffer_span(&vtune->cells[MODULE]));
    buffer_add_string(name, name->length ? "!" : "");
    buffer_add(name, function);
    indent_add_row(&vtune->rows, &reading->profile->tree, indent,
                   reading_name(reading, buffer_span(name), KIND_UNKNOWN), amount_times(seconds, BILLION),
                   false);
}

static int is_never_space(unsigned char c) {
    (void)c;
    return 0;
}

static bool read_vtune(struct reading *reading) {
    struct vtune vtune = {0};
    bool has_header = false;
    csv_init(&vtune.parser, 0);
    csv_set_space_func(&vtune.parser, is_never_space);
    for (struct span line; reading_next_line(reading, &line);) {
        if ((!has_header || !span_starts(line, " ")) && header_separator(line)) {
            has_header = true;
            read_header(reading, &vtune, line);
        } else if (has_header) {
            add_row(reading, &vtune, line);
        }
    }
    indent_finish(&vtune.rows, &reading->profile->tree);
    csv_free(&vtune.parser);
    for (size_t wanted = 0; wanted < WANTED_COLUMNS; wanted++)
        buffer_destroy(&vtune.cells[wanted]);
    profile_measure(reading->profile, "ms", MILLISECOND_DECIMALS, "CPU time");
    return has_header || reading_fail(reading, "there is no header with the column Function Stack");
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
    .honours = HONOURS_WEIGHT_CPU,
};
