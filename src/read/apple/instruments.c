// A call tree from Xcode's Instruments. Edit > Deep Copy separates its columns by tabs, and the Export Track
// of older versions by commas:
//
//     Weight            Self Weight    Symbol Names          Running Time,Self,,Symbol Name
//     4.93 s  100.0%    0 s            main                  80.0ms   100%,20, , main
//     2.45 s   49.7%    846.00 ms       delta()              60.0ms   75%,60, ,  add
//
// The name's leading spaces give its depth. Numbers follow the Mac's locale. Allocations has `Bytes Used`
// first, and may lack a Self column: then a row weighs what its callees leave of its total.
#include "base/text.h"
#include "read/amount.h"
#include "read/csv_record.h"
#include "read/gaps.h"
#include "read/indent.h"
#include "read/lines.h"

enum quantity { TIME, CYCLES, BYTES, NO_QUANTITY };

static const struct unit {
    const char *name;
    enum quantity quantity;
    uint64_t size; // in nanoseconds, cycles or bytes
} units[] = {
    {"", TIME, 1000000},
    {"ms", TIME, 1000000},
    {"s", TIME, BILLION},
    {"min", TIME, 60ULL * BILLION},
    {"h", TIME, 3600ULL * BILLION},
    {"µs", TIME, 1000},
    {"μs", TIME, 1000},
    {"us", TIME, 1000},
    {"ns", TIME, 1},
    {"cycles", CYCLES, 1},
    {"Kc", CYCLES, 1000},
    {"Mc", CYCLES, 1000000},
    {"Gc", CYCLES, BILLION},
    {"Tc", CYCLES, 1000ULL * BILLION},
    {"Byte", BYTES, 1},
    {"Bytes", BYTES, 1},
    {"KB", BYTES, 1 << 10},
    {"KiB", BYTES, 1 << 10},
    {"MB", BYTES, 1 << 20},
    {"MiB", BYTES, 1 << 20},
    {"GB", BYTES, 1 << 30},
    {"GiB", BYTES, 1 << 30},
};

// The places of the columns, or NOT_FOUND.
struct layout {
    char separator;
    size_t column_count, name, weight, count;
    size_t total; // beside a Self column
    bool weight_is_total, count_is_total;
};

struct instruments {
    struct reading *reading;
    struct layout layout;
    struct record record;
    enum quantity quantity; // of the weights so far
    bool lacks_counts;
    uint32_t series;
    struct indent_stack rows;
    struct buffer process; // the name of the latest process row

    // The latest row, to tell whether its callees are missing.
    struct buffer last_total;
    uint64_t last_weight;
    size_t last_indent;
    bool lacks_rows;
};

// ---- The header

static struct span unquoted(struct span cell) {
    cell = span_trim(cell);
    span_skip(&cell, "\"");
    span_skip_last(&cell, "\"");
    return cell;
}

// A Self column is better than a total, which is rounded like its callees'.
static void add_column(struct layout *layout, struct span heading) {
    size_t place = layout->column_count++;
    if (is_in_any_case(heading, "symbol name") || is_in_any_case(heading, "symbol names")) {
        layout->name = place;
    } else if (is_in_any_case(heading, "weight") || is_in_any_case(heading, "running time")) {
        layout->total = place;
    } else if (is_in_any_case(heading, "self count") ||
               (is_in_any_case(heading, "count") && layout->count == NOT_FOUND)) {
        layout->count = place;
        layout->count_is_total = is_in_any_case(heading, "count");
    } else if (starts_in_any_case(heading, "self") || is_in_any_case(heading, "bytes used")) {
        if (layout->weight != NOT_FOUND && !layout->weight_is_total)
            return;
        layout->weight = place;
        layout->weight_is_total = is_in_any_case(heading, "bytes used");
    }
}

static bool parse_header(struct span line, struct layout *layout) {
    enum { LONGEST_HEADER = 512 };
    if (line.length == 0 || line.length > LONGEST_HEADER || is_digit(span_trim(line).at[0]))
        return false;
    for (const char *separator = "\t,;"; *separator; separator++) {
        struct layout found = {.separator = *separator,
                               .name = NOT_FOUND,
                               .weight = NOT_FOUND,
                               .total = NOT_FOUND,
                               .count = NOT_FOUND};
        for (struct span rest = line; rest.length;)
            add_column(&found, unquoted(span_cut(&rest, *separator)));
        if (found.name != NOT_FOUND && found.weight != NOT_FOUND) {
            *layout = found;
            return true;
        }
    }
    return false;
}

// ---- Rows

static struct metric metric_of(enum quantity quantity, bool has_counts) {
    if (quantity == BYTES)
        return (struct metric){.unit = "bytes", .count_unit = has_counts ? "allocations" : NULL};
    if (quantity == CYCLES)
        return (struct metric){.unit = "cycles"};
    return (struct metric){.unit = "ms", .decimals = MILLISECOND_DECIMALS};
}

static void add_own_weight(void *context, struct sample sample) {
    const struct instruments *instruments = context;
    builder_sample(instruments->reading->builder, instruments->series, sample);
}

static bool is_share_part(char c) {
    return is_digit(c) || c == '.' || c == ',';
}

// 3.00 KB    66.6%
static struct span without_share(struct span cell) {
    if (span_skip_last(&cell, "%")) {
        span_take_last(&cell, is_number_gap);
        span_take_last(&cell, is_share_part);
        span_take_last(&cell, is_number_gap);
    }
    return cell;
}

static enum quantity parse_quantity(struct span cell, uint64_t *weight) {
    struct span unit = without_share(cell);
    struct decimal number = {0};
    if (!span_skip(&unit, "-") && !take_amount(&unit, &number))
        return NO_QUANTITY;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(unit, units[i].name)) {
            *weight = amount_times(number, units[i].size);
            return units[i].quantity;
        }
    return NO_QUANTITY;
}

static bool parse_weight(struct instruments *instruments, struct span cell, uint64_t *weight) {
    enum quantity quantity = parse_quantity(cell, weight);
    if (quantity != NO_QUANTITY && *weight && instruments->quantity == NO_QUANTITY)
        instruments->quantity = quantity;
    if (quantity != NO_QUANTITY && (*weight == 0 || quantity == instruments->quantity))
        return true;
    return reading_fail_at_line(instruments->reading,
                                "the weight '%s' is not clearly a time, cycles or bytes like those before it",
                                text_excerpt(cell).text);
}

struct cells {
    struct span name, weight, count, total;
    size_t indent; // that has been taken off the name
};

// Instruments quotes no name, which is then the rest of the line. A spreadsheet does, where it must.
static struct cells split_row(struct instruments *instruments, struct span line) {
    const struct layout *layout = &instruments->layout;
    struct record *record = &instruments->record;
    if (span_find_byte(line, '"') != NOT_FOUND && record_split(record, line) &&
        record->count > layout->name && record->count <= layout->column_count) {
        return (struct cells){record_cell(record, layout->name), record_cell(record, layout->weight),
                              record_cell(record, layout->count), record_cell(record, layout->total),
                              layout->name == 0 ? record->indent : 0};
    }
    while (line.length && span_end(line)[-1] == layout->separator)
        line.length--;
    struct cells cells = {SPAN(""), SPAN(""), SPAN(""), SPAN(""), 0};
    for (size_t column = 0; column < layout->column_count; column++) {
        struct span rest = line, cell = span_cut(&line, layout->separator);
        if (column == layout->name)
            cells.name = column + 1 == layout->column_count ? rest : cell;
        else if (column == layout->weight)
            cells.weight = cell;
        else if (column == layout->count)
            cells.count = cell;
        else if (column == layout->total)
            cells.total = cell;
    }
    return cells;
}

// A copy that went through a web page has no-break spaces.
static size_t take_indent(struct span *name) {
    size_t indent = take_spaces(name);
    while (span_skip(name, "\xc2\xa0"))
        indent += 1 + take_spaces(name);
    return indent;
}

// `shop (4242)`. Returns the pid, or nothing for another name.
static struct span pid_in(struct span name) {
    if (!span_skip_last(&name, ")"))
        return SPAN("");
    struct span pid = span_take_last(&name, is_digit);
    return span_ends(name, " (") ? pid : SPAN("");
}

// `Main Thread  0x1b2c`
static bool is_thread_name(struct span name) {
    return span_take_last(&name, is_hex).length && span_ends(name, " 0x");
}

// Above the frames there may be a row for the process, and rows for its threads.
static void name_row(struct instruments *instruments, struct span name, struct indent_row *row) {
    const struct open_row *parent = indent_find_parent(&instruments->rows, row->indent);
    bool is_process = !parent && pid_in(name).length;
    bool is_thread =
        (!parent || (parent->node == ROOT && instruments->rows.count == 1)) && is_thread_name(name);
    if (!parent)
        buffer_add(buffer_clear(&instruments->process), is_process ? name : SPAN(""));
    if (!is_process && !is_thread) {
        row->name = reading_name(instruments->reading, name, KIND_UNKNOWN);
        return;
    }
    struct span process = buffer_span(&instruments->process);
    struct label labels[] = {{SPAN(LABEL_PROCESS), process, true},
                             {SPAN(LABEL_PID), pid_in(process), false},
                             {SPAN(LABEL_THREAD), is_thread ? name : SPAN(""), true}};
    row->labels = builder_labels(instruments->reading->builder, labels, COUNT_OF(labels));
}

// A row without callees has all its weight itself, but for rounding.
static void check_last_row_as_leaf(struct instruments *instruments) {
    uint64_t total, self = instruments->last_weight;
    if (parse_quantity(span_trim(buffer_span(&instruments->last_total)), &total) != NO_QUANTITY)
        instruments->lacks_rows |= total > saturating_add(self, self / 10);
    buffer_clear(&instruments->last_total);
}

static void add_row(struct instruments *instruments, struct span line) {
    const struct layout *layout = &instruments->layout;
    struct cells cells = split_row(instruments, line);
    struct span weight = span_trim(cells.weight), count = span_trim(cells.count);
    struct indent_row row = {.indent = cells.indent + take_indent(&cells.name),
                             .weight_is_total = layout->weight_is_total,
                             .count_is_total = layout->count_is_total};
    if (cells.name.length == 0 || weight.length == 0 || !(is_digit(weight.at[0]) || span_is(weight, "-"))) {
        reading_skip_line(instruments->reading, line, "a row must have a weight and a name");
        return;
    }
    struct local_number number;
    if (take_local_number(&count, &number))
        row.amount.count = number.whole;
    else
        instruments->lacks_counts = true;
    if (!parse_weight(instruments, weight, &row.amount.weight))
        return;
    if (row.indent <= instruments->last_indent)
        check_last_row_as_leaf(instruments);
    buffer_add(buffer_clear(&instruments->last_total), cells.total);
    instruments->last_weight = row.amount.weight;
    instruments->last_indent = row.indent;
    name_row(instruments, span_trim_end(cells.name), &row);
    indent_add_row(&instruments->rows, row);
}

static bool read_instruments(struct reading *reading) {
    struct builder *builder = reading->builder;
    // The unit shows only in the rows.
    struct metric metric = metric_of(BYTES, true);
    struct instruments instruments = {
        .reading = reading, .quantity = NO_QUANTITY, .series = builder_metric(builder, &metric)};
    instruments.rows =
        (struct indent_stack){.builder = builder, .add = add_own_weight, .context = &instruments};
    size_t title_lines = 0;
    record_init(&instruments.record);
    for (struct span line; reading_next_line(reading, &line);) {
        span_skip(&line, UTF8_BOM);
        if (parse_header(line, &instruments.layout)) {
            record_set_dialect(&instruments.record, instruments.layout.separator, true);
            indent_finish(&instruments.rows);
        } else if (!instruments.layout.separator) {
            pass_over_title(reading, line, &title_lines);
        } else if (!is_empty_row(line)) {
            add_row(&instruments, line);
        }
    }
    indent_finish(&instruments.rows);
    check_last_row_as_leaf(&instruments);
    if (instruments.lacks_rows && !reading->failed)
        report_truncation(reading, "the callees of a row are missing");
    metric = metric_of(instruments.quantity, !instruments.lacks_counts);
    builder_restate(builder, instruments.series, &metric);
    reading->scratch.failed |=
        instruments.record.text.failed || instruments.process.failed || instruments.last_total.failed;
    record_destroy(&instruments.record);
    buffer_destroy(&instruments.process);
    buffer_destroy(&instruments.last_total);
    return instruments.layout.separator ||
           reading_fail(reading, "there is no header with the columns Self Weight and Symbol Name");
}

static enum bid bid_instruments(struct span head) {
    struct layout layout;
    for (struct span line; span_next_line(&head, &line);)
        if (parse_header(line, &layout))
            return BID_CERTAIN;
    return BID_NONE;
}

const struct reader instruments_reader = {
    .format = {"instruments", "a call tree from Xcode's Instruments, as a deep copy or CSV"},
    .bid = bid_instruments,
    .read = read_instruments,
};
