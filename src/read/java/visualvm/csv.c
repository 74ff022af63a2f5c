// VisualVM's CSV, current and old:
//
//     "Name","Total Time","Total Time (CPU)","Hits"
//     " demo.Shop.main ()","22,016 ms (-0%)","5,418 ms (-0%)","1"
//
//     "Call Tree - Method","Total Time [%]","Total Time","Total Time (CPU)","Samples",
//     "   demo.Shop.main()","100.0","22016667","5418405","1"
//
// The depth is the indent of the name, and quotes in names are not doubled. A spreadsheet that saves the
// file again doubles them, drops those it does not need, and may change the separator or add a title.
// A tree with one column of times may lack the header.
#include "base/text.h"
#include "read/csv_record.h"
#include "read/gaps.h"
#include "read/java/visualvm/cells.h"
#include "read/java/visualvm/layouts.h"
#include "read/lines.h"

// How far a bid looks for the header.
enum { MAX_TITLE_LINES = 50, MAX_HEADER_BYTES = 2048 };

// The line that a table starts with.
struct start {
    struct columns columns;
    char separator;
    size_t times; // if it is a row and not the header, how many of its cells are times
};

static bool is_header(const struct record *record, struct start *start) {
    for (size_t place = 0; place < record->count; place++)
        columns_add(&start->columns, record_cell(record, place));
    return columns_are_known(&start->columns);
}

static bool is_first_row(const struct record *record, struct start *start) {
    start->columns = (struct columns){0};
    for (size_t place = 0; place < record->count; place++) {
        struct span cell = span_trim(record_cell(record, place));
        uint64_t value;
        bool is_time = cell_parse_time(cell, &value) && span_has(cell, "%");
        start->times += is_time;
        columns_add(&start->columns, is_time ? SPAN("Total Time") : place == 0 ? SPAN("Name") : SPAN(""));
    }
    return columns_are_known(&start->columns);
}

static bool find_start(struct record *record, struct span line, bool may_be_row, struct start *start) {
    if (line.length > MAX_HEADER_BYTES)
        return false;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        *start = (struct start){.separator = *separator};
        record_set_dialect(record, *separator, false);
        if (span_find_byte(line, *separator) != NOT_FOUND && record_split(record, line) &&
            (is_header(record, start) || (may_be_row && is_first_row(record, start))))
            return true;
    }
    return false;
}

// A folded stack may have frames called Name and Total Time.
static bool ends_in_weight(struct span line) {
    return span_take_last(&line, is_digit).length && span_take_last(&line, is_space).length &&
           !span_ends(line, ",") && !span_ends(line, ";") && !span_ends(line, ")");
}

bool is_csv_export(struct span head) {
    struct record record;
    record_init(&record);
    struct span line;
    struct start start;
    bool found = false;
    head = span_head(head, MAX_TITLE_LINES * MAX_HEADER_BYTES);
    for (size_t i = 0; !found && i < MAX_TITLE_LINES && span_next_line(&head, &line); i++)
        found = !ends_in_weight(line) && find_start(&record, line, true, &start);
    record_destroy(&record);
    return found;
}

// ---- Reading

struct table {
    struct rows *rows;
    struct record record;
    char separator;
    bool keeps_spaces;
    bool ends_in_separator; // as the old layout's lines all do
};

static bool ends_in_separator(const struct table *table, struct span line) {
    return line.length && span_end(line)[-1] == table->separator;
}

// Returns whether the line is a header, and so no row. The first row may start the table too.
static bool take_start(struct table *table, struct span line) {
    struct rows *rows = table->rows;
    struct start start;
    bool found = find_start(&table->record, line, rows->columns.count == 0, &start);
    if (found && start.times > 1)
        reading_fail_at_line(rows->reading,
                             "there are several columns of times and no header to tell them "
                             "apart; put back a first line such as Name,Total Time,Total Time (CPU)");
    if (found && rows_set_columns(rows, &start.columns)) {
        // An unquoted name that is not the first cell has its indent where padding would be.
        const char padded_quote[] = {start.separator, ' ', '"', '\0'};
        table->separator = start.separator;
        table->ends_in_separator = ends_in_separator(table, line);
        table->keeps_spaces = column_place(&start.columns, ROLE_NAME) > 0 && !span_has(line, padded_quote);
    }
    record_set_dialect(&table->record, table->separator, table->keeps_spaces);
    return found && start.times == 0;
}

static bool split_row(struct table *table, struct span line) {
    const struct columns *columns = &table->rows->columns;
    struct record *record = &table->record;
    bool valid = record_split(record, line);
    return (valid && record->count <= columns->count) ||
           record_split_undoubled(record, line, columns->count, column_place(columns, ROLE_NAME));
}

static bool has_odd_quotes(struct span line) {
    size_t quotes = 0;
    for (size_t i = 0; i < line.length; i++)
        quotes += line.at[i] == '"';
    return quotes % 2;
}

// A name may hold a lone quote, but then the row still ends in one.
static bool lacks_its_end(const struct table *table, struct span line) {
    const struct columns *columns = &table->rows->columns;
    if (table->ends_in_separator && !ends_in_separator(table, line))
        return true;
    for (enum role role = 0; role < ROLE_OTHER; role++)
        if (columns->place_plus_one[role] > table->record.count)
            return true;
    return has_odd_quotes(line) && table->record.count < columns->count;
}

static void reject_row(struct table *table, struct span line) {
    reading_fail_at_line(table->rows->reading, "%s: '%s'",
                         has_odd_quotes(line)
                             ? "a quote is not closed: the file is truncated, or a name holds a line break"
                             : "the cells do not fit the header; a number or name that holds "
                               "the separator needs quotes",
                         text_excerpt(span_trim(line)).text);
}

static void read_row(struct table *table, struct span line) {
    struct rows *rows = table->rows;
    const struct record *record = &table->record;
    bool fits = split_row(table, line);
    if (fits && line.length && reading_line_is_cut(rows->reading) && lacks_its_end(table, line)) {
        reading_skip_line(rows->reading, line, "the input ends in the middle of it");
        return;
    }
    if (fits && record->count == 0)
        return;
    struct span figure = span_trim(record_cell(record, rows_figure_place(rows)));
    if (!fits || figure.length == 0 || !is_digit(figure.at[0])) {
        if (take_start(table, line))
            return;
        if (!split_row(table, line)) {
            reject_row(table, line);
            return;
        }
        figure = span_trim(record_cell(record, rows_figure_place(rows)));
    }
    size_t name_place = column_place(&rows->columns, ROLE_NAME);
    struct span name = record_cell(record, name_place);
    size_t indent = span_take(&name, is_space).length + (name_place == 0 ? record->indent : 0);
    struct span cells[MEASURES];
    for (enum measure measure = 0; measure < MEASURES; measure++)
        cells[measure] = record_cell(record, column_place(&rows->columns, (enum role)measure));
    if (figure.length == 0 || (name.length == 0 && !is_digit(figure.at[0])))
        reading_skip_line(rows->reading, line, "it has no figure");
    else
        rows_add(rows, indent, span_trim_end(name), cells);
}

bool read_csv_export(struct rows *rows) {
    struct reading *reading = rows->reading;
    struct table table = {.rows = rows, .separator = ','};
    size_t title_lines = 0;
    record_init(&table.record);
    for (struct span line; reading_next_line(reading, &line);) {
        span_skip(&line, UTF8_BOM);
        bool is_header = rows->columns.count == 0 && take_start(&table, line);
        if (rows->columns.count == 0)
            pass_over_title(reading, line, &title_lines);
        else if (!is_header)
            read_row(&table, line);
        reading->scratch.failed |= table.record.text.failed;
    }
    record_destroy(&table.record);
    if (rows->columns.count == 0)
        return reading_fail_empty(reading, "there is no header with the columns Name and Total Time");
    return !reading->failed;
}
