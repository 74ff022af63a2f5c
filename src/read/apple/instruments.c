// A call tree from Xcode's Instruments, taken with Edit > Deep Copy. Columns are separated by tabs:
//
//     Weight            Self Weight    Symbol Names
//     4.93 s  100.0%    0 s            main
//     2.45 s   49.7%    846.00 ms       delta()
//
// The name's leading spaces give its depth. Numbers follow the Mac's locale.
#include "base/text.h"
#include "read/amount.h"
#include "read/indent.h"
#include "read/lines.h"

static const struct unit {
    const char *name, *base;
    uint64_t size; // in weights: millionths of a millisecond, or cycles
} units[] = {
    {"", "ms", 1000000},
    {"ms", "ms", 1000000},
    {"s", "ms", BILLION},
    {"min", "ms", 60ULL * BILLION},
    {"h", "ms", 3600ULL * BILLION},
    {"µs", "ms", 1000},
    {"μs", "ms", 1000},
    {"us", "ms", 1000},
    {"ns", "ms", 1},
    {"cycles", "cycles", 1},
    {"Kc", "cycles", 1000},
    {"Mc", "cycles", 1000000},
    {"Gc", "cycles", BILLION},
    {"Tc", "cycles", 1000ULL * BILLION},
};

struct instruments {
    size_t self_column, name_column;
    const char *base; // of the weights so far
    struct indent_stack rows;
};

static bool parse_header(struct span line, struct instruments *instruments) {
    if (!span_ends(line, "\tSymbol Name") && !span_ends(line, "\tSymbol Names"))
        return false;
    instruments->self_column = NOT_FOUND;
    for (size_t column = 0; line.length; column++) {
        if (span_starts(span_trim(span_cut(&line, '\t')), "Self"))
            instruments->self_column = column;
        instruments->name_column = column;
    }
    return instruments->self_column != NOT_FOUND;
}

static bool parse_weight(struct reading *reading, struct instruments *instruments, struct span cell,
                         uint64_t *weight) {
    struct span unit = cell;
    struct decimal number;
    *weight = 0;
    if (span_is(cell, "-"))
        return true;
    bool has_number = take_amount(&unit, &number);
    for (size_t i = 0; has_number && i < COUNT_OF(units); i++) {
        if (!span_is(unit, units[i].name))
            continue;
        *weight = amount_times(number, units[i].size);
        if (*weight && instruments->base && strcmp(instruments->base, units[i].base) != 0)
            break;
        instruments->base = *weight ? units[i].base : instruments->base;
        return true;
    }
    return reading_fail_at_line(reading,
                                "the self weight '%s' is not a time or a number of cycles like those "
                                "before it",
                                text_excerpt(cell).text);
}

static void add_row(struct reading *reading, struct instruments *instruments, struct span line) {
    struct span name = line, self = SPAN("");
    for (size_t column = 0; column < instruments->name_column; column++) {
        struct span cell = span_cut(&name, '\t');
        self = column == instruments->self_column ? span_trim(cell) : self;
    }
    size_t indent = span_take(&name, is_plain_space).length;
    uint64_t weight;
    if (name.length == 0)
        reading_skip_line(reading, line, "it has too few columns");
    else if (parse_weight(reading, instruments, self, &weight))
        indent_add_row(&instruments->rows, &reading->profile->tree, indent,
                       reading_name(reading, name, KIND_UNKNOWN), weight, false);
}

static bool read_instruments(struct reading *reading) {
    struct instruments instruments = {0};
    bool has_header = false;
    for (struct span line; reading_next_line(reading, &line);) {
        if (parse_header(line, &instruments)) {
            has_header = true;
            indent_finish(&instruments.rows, &reading->profile->tree);
        } else if (has_header && line.length) {
            add_row(reading, &instruments, line);
        }
    }
    indent_finish(&instruments.rows, &reading->profile->tree);
    bool in_cycles = instruments.base && strcmp(instruments.base, "cycles") == 0;
    profile_measure(reading->profile, in_cycles ? "cycles" : "ms", in_cycles ? 0 : MILLISECOND_DECIMALS, "");
    return has_header ||
           reading_fail(reading, "there is no header with the columns Self Weight and Symbol Name");
}

static enum bid bid_instruments(struct span head) {
    struct instruments instruments;
    for (struct span line; span_next_line(&head, &line);)
        if (parse_header(line, &instruments))
            return BID_CERTAIN;
    return BID_NONE;
}

const struct reader instruments_reader = {
    .format = {"instruments", "a deep copy of a call tree from Xcode's Instruments"},
    .bid = bid_instruments,
    .read = read_instruments,
};
