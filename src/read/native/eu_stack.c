// Backtraces from elfutils' eu-stack, as many as were appended. See src/stack.c in elfutils.
//
//     PID 400 - process
//     TID 401:
//     #0  0x00007f0000001400     add - /opt/shop/shop      the module with -m
//         [8c1f...]@0x7f0000000000+0x1400                  with -b
//         /src/shop/cart.c:12:5                            with -s
//     #1  0x0000560000002000 - 1 run                       `- 1` with -a
#include "read/gaps.h"
#include "read/native/backtrace.h"

static bool parse_thread(struct span line, struct span *tid) {
    *tid = line;
    return span_skip(tid, "TID ") && span_skip_last(tid, ":") && span_is_digits(*tid);
}

static bool parse_frame(struct span text, uint64_t *number, struct native_frame *frame) {
    if (!span_skip(&text, "#") || !integer_parse(span_take(&text, is_digit), number))
        return false;
    span_take(&text, is_space);
    if (!span_skip(&text, "0x"))
        return false;
    *frame = (struct native_frame){.address = span_take(&text, is_hex), .kind = KIND_NATIVE};
    if (span_is(text, " - 1") || span_starts(text, " - 1 "))
        span_skip(&text, " - 1");
    size_t dash = span_find_last(text, " - ");
    if (dash != NOT_FOUND)
        frame->module = span_from(text, dash + strlen(" - "));
    text = span_trim(span_head(text, dash));
    // A symbol's version is no part of its name.
    frame->symbol = span_head(text, span_find_byte(text, '@'));
    return true;
}

static bool read_eu_stack(struct reading *reading) {
    struct backtrace backtrace = backtrace_start(reading);
    struct buffer pid = {0};
    for (struct span line; next_line_or_warn(reading, &line);) {
        struct span text = span_trim(line), tid;
        struct native_frame frame;
        struct source_place place = {0};
        uint64_t number;
        if (parse_frame(text, &number, &frame)) {
            if (backtrace_expect(&backtrace, line, number))
                native_frame_push(reading, frame);
        } else if (parse_thread(text, &tid)) {
            backtrace_end(&backtrace);
            struct label labels[] = {{SPAN(LABEL_THREAD), tid, false},
                                     {SPAN(LABEL_TID), tid, false},
                                     {SPAN(LABEL_PID), buffer_span(&pid), false}};
            backtrace.labels = builder_labels(reading->builder, labels, COUNT_OF(labels));
        } else if (span_skip(&text, "PID ")) {
            buffer_add(buffer_clear(&pid), span_take(&text, is_digit));
        } else if (span_has(text, "eu-stack: ")) {
            // It stops at 256 frames unless it is given -n.
            if (reading->frames.count && span_has(text, "shown max number of frames"))
                id_list_push(&reading->frames, truncated_frame(reading));
        } else if (reading->frames.count && parse_place_and_column(text, &place) && is_space(line.at[0])) {
            place.may_be_foreign = true; // without -i, inlined calls have no frames
            native_frame_amend(reading, place, false);
        } else if (text.length && !(span_starts(text, "[") && span_has(text, "]@0x"))) {
            reading_skip_line(reading, line, "it is not part of a backtrace");
        }
    }
    backtrace_end(&backtrace);
    buffer_destroy(&pid);
    return true;
}

static enum bid bid_eu_stack(struct span head) {
    bool follows_thread = false;
    for (struct span line, tid; span_next_line(&head, &line);) {
        struct native_frame frame;
        uint64_t number;
        line = span_trim(line);
        if (follows_thread && parse_frame(line, &number, &frame))
            return BID_CERTAIN;
        follows_thread = line.length ? parse_thread(line, &tid) : follows_thread;
    }
    return BID_NONE;
}

const struct reader eu_stack_reader = {
    .format = {"eu-stack", "backtraces from eu-stack"},
    .bid = bid_eu_stack,
    .read = read_eu_stack,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS,
    .keeps_order = true,
};
