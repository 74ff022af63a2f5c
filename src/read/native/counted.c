// DTrace, bcc and SystemTap all print indented frames, leaf first, closed by a count:
//
//     unix`trap+0xe0a          do_page_fault            0x402520 : parse+0xc6/0x1f0 [/opt/app]
//     app`main+0x1f            --                       0x401c49 : main+0xa6/0x140 [/opt/app]
//       412                    main                     412
//                              -      app (9036)
//                                  412
//
// Unindented lines are banners and warnings. A blank line parts the kernel's frames from the user's, and
// does not end a stack.
#include "read/frame_cache.h"
#include "read/native/symbol.h"

enum { BANNER_BYTES = 1024 };

static bool is_indented(struct span line) {
    return line.length && is_space(line.at[0]);
}

static bool is_count(struct span line) {
    struct span text = span_trim(line);
    span_skip(&text, "-");
    return is_indented(line) && span_is_digits(text);
}

static bool ends_stack(struct span previous_line, struct span line) {
    (void)line;
    return is_count(previous_line);
}

struct counted_format {
    frame_parser *parse_frame;
};

static void parse_block(struct reading *reading, void *cache, const void *shared) {
    const struct counted_format *format = shared;
    struct span last_frame = SPAN("");
    for (struct span line; reading_next_line(reading, &line);) {
        uint64_t count = 0;
        if (is_count(line)) {
            if (!integer_parse(span_trim(line), &count))
                reading_skip_line(reading, line, "the count is negative");
            reading_add_frames(reading, count, NULL);
        } else if (is_indented(line) && frame_cache_take(cache, reading, line, format->parse_frame)) {
            last_frame = line;
        }
    }
    if (reading->frames.count)
        reading_skip_line(reading, last_frame, "the input ends before this stack's count");
    reading->frames.count = 0;
}

static void collect(struct reading *reading, void *cache, void *shared) {
    (void)reading;
    (void)shared;
    frame_cache_destroy(cache);
}

static bool read_counted(struct reading *reading, frame_parser *parse_frame) {
    static const struct block_parser parser = {sizeof(struct frame_cache), ends_stack, parse_block, collect};
    return read_in_parallel(reading, &parser, &(struct counted_format){parse_frame});
}

// Bids if a count closes a stack that has a line of the telling kind.
static enum bid bid_counted(struct span head, bool (*is_telling)(struct span line)) {
    bool told = false, after_frame = false;
    for (struct span line; span_next_line(&head, &line);) {
        if (told && after_frame && is_count(line))
            return BID_LIKELY;
        told = told || is_telling(line);
        after_frame = line.length ? is_indented(line) && !is_count(line) : after_frame;
    }
    return BID_NONE;
}

// ---- DTrace

// The line that says which probe fired: `  0  64091   :tick-60s`.
static bool is_probe_line(struct span text) {
    for (int column = 0; column < 2; column++)
        if (!span_take(&text, is_digit).length || !span_take(&text, is_space).length)
            return false;
    return span_has(text, ":");
}

static bool parse_dtrace_frame(struct reading *reading, struct span line) {
    line = span_trim(line);
    if (is_probe_line(line) || (span_starts(line, "CPU ") && span_ends(line, "FUNCTION:NAME")))
        return false;
    symbol_push(reading, symbol_without_offset(line), KIND_UNKNOWN, "");
    return true;
}

static bool is_dtrace_line(struct span line) {
    return (is_indented(line) && span_has(line, "`")) || span_ends(line, "FUNCTION:NAME");
}

static enum bid bid_dtrace(struct span head) {
    return bid_counted(head, is_dtrace_line);
}

static bool read_dtrace(struct reading *reading) {
    reading_use_given_unit(reading);
    return read_counted(reading, parse_dtrace_frame);
}

const struct reader dtrace_reader = {.format = {"dtrace", "DTrace's aggregations of stack() and ustack()"},
                                     .bid = bid_dtrace,
                                     .read = read_dtrace};

// ---- bcc

// Returns COMM from `-    COMM (PID)`, or an empty span.
static struct span bcc_task(struct span text) {
    struct span task = span_trim(span_from(text, 1));
    bool has_pid =
        span_skip_last(&task, ")") && span_take_last(&task, is_digit).length && span_skip_last(&task, "(");
    return span_starts(text, "- ") && has_pid ? span_trim(task) : SPAN("");
}

static bool parse_bcc_frame(struct reading *reading, struct span line) {
    line = span_trim(line);
    struct span task = bcc_task(line);
    if (task.length || span_is(line, "--"))
        id_list_push(&reading->frames, reading_name(reading, task.length ? task : SPAN("-"), KIND_UNKNOWN));
    else
        symbol_push(reading, symbol_without_offset(line), KIND_UNKNOWN, "");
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
    return read_counted(reading, parse_bcc_frame);
}

const struct reader bcc_reader = {
    .format = {"bcc", "bcc's profile, offcputime and stackcount"}, .bid = bid_bcc, .read = read_bcc};

// ---- SystemTap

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
    return read_counted(reading, parse_stap_frame);
}

const struct reader stap_reader = {.format = {"stap", "SystemTap's print_stack, with a count after each"},
                                   .bid = bid_stap,
                                   .read = read_stap};
