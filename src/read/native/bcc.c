// The stacks that bcc's tools print:
//
//     Sampling at 49 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.
//         do_page_fault
//         --
//         main
//         -                app (9036)
//             412
#include "read/native/counted.h"
#include "read/native/symbol.h"

enum { BANNER_BYTES = 1024, LEAST_ADDRESS_DIGITS = 8 };

// Returns COMM from `-    COMM (PID)`, or an empty span.
static struct span bcc_task(struct span text) {
    struct span task = span_trim(span_from(text, 1));
    bool has_pid =
        span_skip_last(&task, ")") && span_take_last(&task, is_digit).length && span_skip_last(&task, "(");
    return span_starts(text, "- ") && has_pid ? span_trim(task) : SPAN("");
}

// Some versions print an address in front of the name, and some print it as Python's b'name'.
static struct span bare_symbol(struct span text) {
    struct span rest = text;
    if (span_take(&rest, is_hex).length >= LEAST_ADDRESS_DIGITS && span_take(&rest, is_space).length)
        text = rest;
    rest = text;
    return span_skip(&rest, "b'") && span_skip_last(&rest, "'") ? rest : text;
}

static bool parse_bcc_frame(struct reading *reading, struct span line) {
    line = span_trim(line);
    struct span task = bcc_task(line);
    if (span_starts(line, "-- ") && span_ends(line, " --")) // offwaketime's, between the waker and the woken
        id_list_push(&reading->frames, reading_name(reading, SPAN("--"), KIND_UNKNOWN));
    else if (task.length || span_is(line, "--"))
        id_list_push(&reading->frames,
                     reading_name(reading, task.length ? bare_symbol(task) : SPAN("-"), KIND_UNKNOWN));
    else
        symbol_push(reading, symbol_without_offset(bare_symbol(line)), KIND_UNKNOWN, "");
    return true;
}

static bool is_bcc_line(struct span line) {
    return span_starts(line, "Sampling at") || span_starts(line, "Tracing") ||
           (is_indented(line) && bcc_task(span_trim(line)).length);
}

static enum bid bid_bcc(struct span head) {
    return bid_counted(head, is_bcc_line);
}

static bool read_bcc(struct reading *reading) {
    reading_use_given_unit(reading);
    struct span banner = source_peek(reading->source, BANNER_BYTES);
    if (span_has(banner, "Tracing off-CPU time (us)") || span_has(banner, "Tracing blocked time (us)"))
        profile_measure(reading->profile, "us", 0, "off-CPU time");
    return read_counted(reading, (struct counted_format){.parse_frame = parse_bcc_frame});
}

const struct reader bcc_reader = {
    .format = {"bcc", "bcc's profile, offcputime and stackcount"}, .bid = bid_bcc, .read = read_bcc};
