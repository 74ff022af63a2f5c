// DTrace's aggregations of stacks. Frames stand 14 columns in. Other keys stand 2 columns in, or are
// right-aligned numbers, and become roots. After a last key, the count is on the same line.
//
//     CPU     ID                    FUNCTION:NAME
//       0  64091                        :tick-60s
//
//       bash                         4242
//                   unix`trap+0xe0a
//                   bash`main+0x1f
//                   412
#include "read/native/counted.h"
#include "read/native/keys.h"
#include "read/native/native_frame.h"

enum { KEY_INDENT = 2, LEAST_FRAME_INDENT = 8 };

// The line that says which probe fired.
static bool is_probe_line(struct span text) {
    for (int column = 0; column < 2; column++)
        if (!span_take(&text, is_digit).length || !span_take(&text, is_space).length)
            return false;
    return span_has(text, ":");
}

static bool is_heading(struct span line) {
    return span_ends(line, "FUNCTION:NAME");
}

// The name keeps its module, as DTrace's users know it, and so needs no origin. jstack() prints Java's frames
// without one.
static bool parse_frame(struct reading *reading, struct span line) {
    struct span text = span_trim(line);
    if (!span_has(text, "`") && (symbol_is_prose(text) || (line.length - text.length < LEAST_FRAME_INDENT &&
                                                           !span_starts(text, "0x"))))
        return false;
    size_t backtick = span_find_byte(text, '`');
    struct span module = span_head(text, backtick == NOT_FOUND ? 0 : backtick);
    struct native_frame frame = {.symbol = symbol_without_offset(text),
                                 .kind = module.length ? KIND_NATIVE : KIND_UNKNOWN};
    // The kernel's own modules on illumos, FreeBSD and macOS.
    if (span_is(module, "unix") || span_is(module, "genunix") || span_is(module, "kernel") ||
        span_starts(module, "kernel.") || span_is(module, "mach_kernel") || span_ends(module, ".ko"))
        frame.kind = KIND_KERNEL;
    native_frame_push(reading, frame);
    return true;
}

static bool frame_comes_next(const struct reading *reading) {
    struct span rest = reading->unread, line = span_trim_end(span_cut(&rest, '\n'));
    return span_take(&line, is_space).length >= LEAST_FRAME_INDENT && !span_is_digits(line);
}

static void add_keys(struct buffer *keys, struct span text) {
    while ((text = span_trim(text)).length) {
        struct span key = span_head(text, span_find(text, "  "));
        keys_add(keys, key);
        text = span_from(text, key.length);
    }
}

static void drop_stack(struct reading *reading, struct buffer *keys, struct span line, const char *fault) {
    reading_skip_line(reading, line, fault);
    reading->frames.count = keys->length = 0;
}

static enum line_use take_keys(struct reading *reading, struct buffer *keys, struct span line) {
    struct span names = line;
    if (!span_is_digits(span_take_last(&names, is_not_space)) || frame_comes_next(reading)) {
        add_keys(keys, line);
        return LINE_TAKEN;
    }
    if (reading->frames.count == 0) {
        drop_stack(reading, keys, line, "this row has no stack");
        return LINE_TAKEN;
    }
    add_keys(keys, names);
    return LINE_COUNTS;
}

static enum line_use take_line(struct reading *reading, struct counted_roots *roots, struct span line) {
    struct span text = line;
    size_t indent = span_take(&text, is_space).length;
    if (span_is_digits(text))
        return reading->frames.count == 0 && frame_comes_next(reading)
                   ? take_keys(reading, &roots->keys, line)
                   : LINE_LEFT;
    if (span_has(text, "`") || span_starts(text, "0x"))
        return LINE_LEFT;
    bool is_histogram = span_has(text, "- Distribution -");
    if (is_histogram || is_probe_line(text) || is_heading(text)) {
        if (reading->frames.count)
            drop_stack(reading, &roots->keys, line,
                       is_histogram ? "a stack has a histogram, not a count"
                                    : "the stack before this has no count");
        buffer_clear(&roots->keys);
        return LINE_TAKEN;
    }
    if (span_has(text, " |")) // a row of a histogram
        return LINE_TAKEN;
    bool has_keys = indent == KEY_INDENT && !symbol_is_prose(span_head(text, span_find(text, "  ")));
    return has_keys ? take_keys(reading, &roots->keys, line) : LINE_LEFT;
}

// Prose has backticks too, but in pairs or at the start of a word.
static bool is_dtrace_line(struct span line) {
    struct span function = span_trim(line), module = span_cut(&function, '`');
    bool is_frame = is_indented(line) && module.length && function.length && !span_has(function, "`");
    bool has_offset = symbol_without_offset(function).length < function.length;
    return is_heading(line) ||
           (is_frame && (has_offset || (!span_has(module, " ") && !symbol_is_prose(function))));
}

static enum bid bid_dtrace(struct span head) {
    return bid_counted(head, is_dtrace_line);
}

static bool read_dtrace(struct reading *reading) {
    return read_counted(reading, (struct counted_format){.metric = reading_plain_metric(reading),
                                                         .parse_frame = parse_frame,
                                                         .take_line = take_line,
                                                         .has_blank_after_count = true});
}

const struct reader dtrace_reader = {.format = {"dtrace", "DTrace's aggregations of stack() and ustack()"},
                                     .bid = bid_dtrace,
                                     .read = read_dtrace,
                                     .honours = NATIVE_HONOURS};
