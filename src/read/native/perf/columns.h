// perf pads each field to a fixed width, and that is often all that tells two numbers apart.
#ifndef FLAMEC_READ_NATIVE_PERF_COLUMNS_H
#define FLAMEC_READ_NATIVE_PERF_COLUMNS_H

#include "base/span.h"

// The least width of each field, with the space that parts it from the one before.
enum {
    TID_WIDTH = 6, // 8 in newer versions
    PERIOD_WIDTH = 11,
    TIME_WIDTH = 14,
    COMM_WIDTH = 17, // only without call chains
    ADDRESS_WIDTH = 17,
    IP_WIDTH = 18 // on a header's line
};

// A word, and its width with the white space before it. A line's first word gets one more, for the
// separator that it lacks.
struct column {
    struct span text;
    size_t width;
};

static inline struct column take_column(struct span *text) {
    size_t spaces = span_take(text, is_space).length;
    struct span word = span_take(text, is_not_space);
    return (struct column){word, spaces + word.length};
}

static inline struct column take_first_column(struct span *line) {
    struct column column = take_column(line);
    column.width++;
    return column;
}

// The text must start where its line does, and end in a word.
static inline struct column take_last_column(struct span *text) {
    struct span word = span_take_last(text, is_not_space);
    size_t spaces = span_take_last(text, is_space).length;
    return (struct column){word, spaces + word.length + (text->length == 0)};
}

// Whether the word is hexadecimal as perf prints it: with no 0x, and no zeros in front.
static inline bool is_address(struct span word) {
    if (span_starts(word, "0"))
        return word.length == 1;
    return span_take(&word, is_hex).length && word.length == 0;
}

#endif
