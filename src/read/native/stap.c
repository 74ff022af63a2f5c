// SystemTap's print_stack, with a count after each stack:
//
//      0x402520 : parse+0xc6/0x1f0 [/opt/app]
//      0x401c49 : main+0xa6/0x140 [/opt/app] (inexact)
//     <tab>412
#include "read/native/counted.h"
#include "read/native/native_frame.h"

// Removes `0xADDR : `.
static bool skip_stap_address(struct span *text) {
    struct span rest = span_trim(*text);
    if (!span_skip(&rest, "0x") || !span_take(&rest, is_hex).length || !span_skip(&rest, " : "))
        return false;
    *text = rest;
    return true;
}

// Removes the /0xSIZE that follows an offset.
static struct span without_size(struct span text) {
    struct span rest = text;
    return span_take_last(&rest, is_hex).length && span_skip_last(&rest, "/0x") ? rest : text;
}

static bool parse_stap_frame(struct reading *reading, struct span line) {
    line = span_trim(line);
    // A frame that has no symbol is only an address.
    if (!skip_stap_address(&line) && !span_starts(line, "0x") && !span_has(line, "+0x"))
        return false;
    span_skip_last(&line, " (inexact)");
    struct native_frame frame = {0};
    size_t bracket = span_ends(line, "]") ? span_find_last(line, " [") : NOT_FOUND;
    if (bracket != NOT_FOUND)
        frame.module =
            symbol_without_offset(without_size(span_from(span_head(line, line.length - 1), bracket + 2)));
    frame.symbol = symbol_without_offset(without_size(span_head(line, bracket)));
    native_frame_push(reading, frame);
    return true;
}

static bool is_stap_line(struct span line) {
    return skip_stap_address(&line);
}

static enum bid bid_stap(struct span head) {
    return bid_counted(head, is_stap_line);
}

static bool read_stap(struct reading *reading) {
    return read_counted(reading, (struct counted_format){.metric = reading_plain_metric(reading),
                                                         .parse_frame = parse_stap_frame});
}

const struct reader stap_reader = {.format = {"stap", "SystemTap's print_stack, with a count after each"},
                                   .bid = bid_stap,
                                   .read = read_stap,
                                   .honours = NATIVE_HONOURS};
