// Backtraces from lldb's `bt` and `bt all` in its default formats, as many as were appended.
//
//     * thread #1, name = 'shop', queue = 'com.apple.main-thread', stop reason = signal SIGSTOP
//       * frame #0: 0x00000001000031f4 shop`Cart::add(this=0x16fdff2a0, n=3) at cart.cc:12:5 [opt]
//         frame #1: 0x0000000100003300 shop`run [inlined] step(n=3) at main.cc:8:3
//         frame #2: 0x000000018d373e50 dyld`start + 2544
//
// When the program stops, lldb reports the innermost frame with its source or code. That is no backtrace.
#include "read/gaps.h"
#include "read/native/backtrace.h"

#define INLINED " [inlined]"

// Removes the indent, and the star that marks the selected thread or frame.
static struct span without_star(struct span line) {
    line = span_trim(line);
    span_skip(&line, "* ");
    return line;
}

static bool take_number(struct span *text, const char *word, uint64_t *number) {
    return span_skip(text, word) && integer_parse(span_take(text, is_digit), number);
}

// Removes what follows the function: its marks, and its place or offset.
static struct span take_details(struct span text, struct native_frame *frame) {
    while (span_skip_last(&text, " [opt]") || span_skip_last(&text, " [artificial]") ||
           span_ends(text, INLINED))
        frame->is_inlined |= span_skip_last(&text, INLINED);
    size_t at = span_find_last(text, " at ");
    if (at != NOT_FOUND && parse_place_and_column(span_from(text, at + strlen(" at ")), &frame->place))
        text.length = at;
    struct span rest = text;
    return span_take_last(&rest, is_digit).length && span_skip_last(&rest, " + ") ? rest : text;
}

// Arguments are printed with their values, which may hold anything. They start at the first `(NAME=`.
static struct span without_arguments(struct span function) {
    for (struct span rest = function; rest.length;) {
        span_cut(&rest, '(');
        struct span after = rest;
        span_take(&after, is_word);
        if (span_starts(after, "=") || span_starts(after, "(null)="))
            return span_head(function, function.length - rest.length - 1);
    }
    return function;
}

static struct native_frame parse_frame(struct span text) {
    struct native_frame frame = {.kind = KIND_NATIVE};
    span_skip(&text, ": ");
    if (span_skip(&text, "0x"))
        frame.address = span_take(&text, is_hex);
    text = span_trim(text);
    frame.module = span_cut(&text, '`');
    text = take_details(text, &frame);
    // Before version 21 an inlined function follows the one that holds it, which has a frame of its own too.
    size_t inlined = span_find(text, INLINED " ");
    if (inlined != NOT_FOUND) {
        text = span_from(text, inlined + strlen(INLINED " "));
        frame.is_inlined = true;
    }
    span_skip(&text, "::");
    if (!span_starts(text, "___lldb_unnamed_symbol"))
        frame.symbol = without_arguments(text);
    return frame;
}

// Returns what stands between `start` and the next `end`.
static struct span field_of(struct span line, const char *start, char end) {
    line = span_from(line, span_find(line, start));
    span_skip(&line, start);
    return span_cut(&line, end);
}

static uint32_t thread_labels(struct reading *reading, struct span line) {
    struct span name = field_of(line, "name = '", '\''), numbered = line;
    span_skip(&numbered, "thread #");
    span_take(&numbered, is_digit);
    struct label labels[] = {
        {SPAN(LABEL_THREAD), name.length ? name : span_head(line, line.length - numbered.length), false},
        {SPAN("queue"), field_of(line, "queue = '", '\''), false}};
    return builder_labels(reading->builder, labels, COUNT_OF(labels));
}

// What lldb prints as it starts, attaches, stops and leaves.
static bool is_chatter(struct span text) {
    static const char *const starts[] = {
        "Target ",     "Executable ", "Architecture ", "Current executable ",
        "Breakpoint ", "Core file ",  "warning: ",     "Executing commands "};
    return text.length == 0 || starts_with_any(text, starts, COUNT_OF(starts));
}

static bool read_lldb(struct reading *reading) {
    struct backtrace backtrace = backtrace_start(reading);
    bool in_stop_report = false;
    for (struct span line; next_line_or_warn(reading, &line);) {
        struct span text = without_star(line), rest = text;
        uint64_t number;
        // Without prompts, a backtrace shows itself by the star on its first frame.
        in_stop_report &= !span_starts(span_trim(line), "* frame #0");
        if (span_starts(text, "(lldb)") || span_starts(text, "Process ")) {
            backtrace_end(&backtrace);
            backtrace.labels = NO_LABELS;
            in_stop_report = span_starts(text, "Process ") && span_ends(text, " stopped");
        } else if (take_number(&rest, "frame #", &number)) {
            if (!in_stop_report && backtrace_expect(&backtrace, line, number))
                native_frame_push(reading, parse_frame(rest));
        } else if (take_number(&rest, "thread #", &number)) {
            backtrace_end(&backtrace);
            backtrace.labels = thread_labels(reading, text);
        } else if (!in_stop_report && !is_chatter(text)) {
            reading_skip_line(reading, line, "it is not part of a backtrace");
        }
    }
    backtrace_end(&backtrace);
    return true;
}

static enum bid bid_lldb(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (span_starts(without_star(line), "frame #0: "))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader lldb_reader = {
    .format = {"lldb", "backtraces from lldb"},
    .bid = bid_lldb,
    .read = read_lldb,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS,
    .keeps_order = true,
};
