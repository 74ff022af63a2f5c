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

struct layout {
    char separator;
    size_t weight_column, name_column;
    bool is_inclusive;
};

struct instruments {
    struct reading *reading;
    struct layout layout;
    struct record record;
    enum quantity quantity; // of the weights so far
    struct indent_stack rows;
};

static struct span unquoted(struct span cell) {
    cell = span_trim(cell);
    span_skip(&cell, "\"");
    span_skip_last(&cell, "\"");
    return cell;
}

static bool parse_header(struct span line, struct layout *layout) {
    struct span before = line;
    span_skip_last(&before, "\"");
    if (!span_skip_last(&before, "Symbol Name") && !span_skip_last(&before, "Symbol Names"))
        return false;
    span_skip_last(&before, "\"");
    span_take_last(&before, is_plain_space);
    if (!span_ends(before, "\t") && !span_ends(before, ",") && !span_ends(before, ";"))
        return false;
    struct layout found = {.separator = span_end(before)[-1], .weight_column = NOT_FOUND};
    for (; before.length; found.name_column++) {
        struct span heading = unquoted(span_cut(&before, found.separator));
        bool is_total = span_is(heading, "Bytes Used");
        if (is_total || span_starts(heading, "Self")) {
            // Self Count stands beside Self Bytes.
            if (found.weight_column == NOT_FOUND || (found.is_inclusive && !span_has(heading, "Count"))) {
                found.weight_column = found.name_column;
                found.is_inclusive = is_total;
            }
        }
    }
    if (found.weight_column != NOT_FOUND)
        *layout = found;
    return found.weight_column != NOT_FOUND;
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

static bool parse_weight(struct instruments *instruments, struct span cell, uint64_t *weight) {
    struct span unit = without_share(cell);
    struct decimal number;
    *weight = 0;
    if (span_is(unit, "-"))
        return true;
    bool has_number = take_amount(&unit, &number);
    for (size_t i = 0; has_number && i < COUNT_OF(units); i++) {
        if (!span_is(unit, units[i].name))
            continue;
        *weight = amount_times(number, units[i].size);
        if (*weight && instruments->quantity == NO_QUANTITY)
            instruments->quantity = units[i].quantity;
        if (*weight == 0 || instruments->quantity == units[i].quantity)
            return true;
    }
    return reading_fail_at_line(instruments->reading,
                                "the weight '%s' is not clearly a time, cycles or bytes like those before it",
                                text_excerpt(cell).text);
}

// Instruments quotes no name, so that is the rest of the line. A spreadsheet does, where it must.
static void split_row(struct instruments *instruments, struct span line, struct span *weight,
                      struct span *name) {
    const struct layout *layout = &instruments->layout;
    struct record *record = &instruments->record;
    if (span_find_byte(line, '"') != NOT_FOUND && record_split(record, line) &&
        record->count == layout->name_column + 1) {
        *weight = span_trim(record_cell(record, layout->weight_column));
        *name = span_trim_end(record_cell(record, layout->name_column));
        return;
    }
    *weight = SPAN("");
    for (size_t column = 0; column < layout->name_column; column++) {
        struct span cell = span_cut(&line, layout->separator);
        if (column == layout->weight_column)
            *weight = span_trim(cell);
    }
    *name = line;
}

static void add_row(struct instruments *instruments, struct span line) {
    struct reading *reading = instruments->reading;
    struct span cell, name;
    split_row(instruments, line, &cell, &name);
    size_t indent = span_take(&name, is_plain_space).length;
    uint64_t weight;
    if (name.length == 0 || cell.length == 0 || !(is_digit(cell.at[0]) || span_is(cell, "-")))
        reading_skip_line(reading, line, "a row must have a weight and a name");
    else if (parse_weight(instruments, cell, &weight))
        indent_add_row(&instruments->rows, &reading->profile->tree, indent,
                       reading_name(reading, name, KIND_UNKNOWN), weight, instruments->layout.is_inclusive);
}

static bool read_instruments(struct reading *reading) {
    struct instruments instruments = {.reading = reading, .quantity = NO_QUANTITY};
    size_t title_lines = 0;
    record_init(&instruments.record);
    for (struct span line; reading_next_line(reading, &line);) {
        span_skip(&line, UTF8_BOM);
        if (parse_header(line, &instruments.layout)) {
            record_set_dialect(&instruments.record, instruments.layout.separator, true);
            indent_finish(&instruments.rows, &reading->profile->tree);
        } else if (!instruments.layout.separator) {
            pass_over_title(reading, line, &title_lines);
        } else if (!is_empty_row(line)) {
            add_row(&instruments, line);
        }
    }
    indent_finish(&instruments.rows, &reading->profile->tree);
    reading->scratch.failed |= instruments.record.text.failed;
    record_destroy(&instruments.record);
    if (instruments.quantity == CYCLES || instruments.quantity == BYTES)
        profile_measure(reading->profile, instruments.quantity == CYCLES ? "cycles" : "bytes", 0, "");
    else
        profile_measure(reading->profile, "ms", MILLISECOND_DECIMALS, "");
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
