// SystemTap's print_stack, with a count after each stack:
//
//      0x402520 : parse+0xc6/0x1f0 [/opt/app]
//      0x401c49 : main+0xa6/0x140 [/opt/app] (inexact)
//     <tab>412
#include "read/native/counted.h"
#include "read/native/symbol.h"

// Removes `0xADDR : `.
static bool skip_stap_address(struct span *text) {
    struct span rest = span_trim(*text);
    if (!span_skip(&rest, "0x") || !span_take(&rest, is_hex).length || !span_skip(&rest, " : "))
        return false;
    *text = rest;
    return true;
}

static bool parse_stap_frame(struct reading *reading, struct span line) {
    line = span_trim(line);
    skip_stap_address(&line);
    span_skip_last(&line, " (inexact)");
    size_t module = span_ends(line, "]") ? span_find_last(line, " [") : NOT_FOUND;
    enum kind kind = span_is(span_from(line, module), " [kernel]") ? KIND_KERNEL : KIND_UNKNOWN;
    struct span symbol = span_head(line, module), before_size = symbol;
    if (span_take_last(&before_size, is_hex).length && span_skip_last(&before_size, "/0x"))
        symbol = before_size;
    symbol_push(reading, symbol_without_offset(symbol), kind, "");
    return true;
}

static bool is_stap_line(struct span line) {
    return skip_stap_address(&line);
}

static enum bid bid_stap(struct span head) {
    return bid_counted(head, is_stap_line);
}

static bool read_stap(struct reading *reading) {
    reading_use_given_unit(reading);
    return read_counted(reading, (struct counted_format){.parse_frame = parse_stap_frame});
}

const struct reader stap_reader = {.format = {"stap", "SystemTap's print_stack, with a count after each"},
                                   .bid = bid_stap,
                                   .read = read_stap};
