// The shape that DTrace, bcc and SystemTap share: indented frames, leaf first, closed by a count.
//
// Unindented lines are banners and warnings, or do not belong. A blank line parts the kernel's frames from
// the user's, and does not end a stack.
#ifndef FLAMEC_READ_NATIVE_COUNTED_H
#define FLAMEC_READ_NATIVE_COUNTED_H

#include "read/frame_cache.h"

// What is known of the stack in hand, besides its frames.
struct counted_roots {
    struct buffer keys; // see keys.h
    uint32_t labels;    // for a format that says what its keys are
};

// What a format makes of an indented line that is not a known frame.
enum line_use {
    LINE_LEFT,  // it is a frame or a count, if anything
    LINE_TAKEN, // the format has dealt with it
    LINE_COUNTS // the same, and its last word is the stack's count
};

struct counted_format {
    struct metric metric;
    uint64_t period; // what a count of 1 weighs, if the metric has counts; otherwise the count is the weight
    // May be NULL. Returns a number for what a banner says is measured, or 0 if the text has none. The counts
    // of joined outputs add up only while it is `measure`.
    uint64_t (*measure_in)(struct span text);
    uint64_t measure;
    frame_parser *parse_frame;
    enum line_use (*take_line)(struct reading *reading, struct counted_roots *roots,
                               struct span line); // may be NULL
    bool has_blank_after_count;                   // and so a number with a frame right after it is no count
};

bool read_counted(struct reading *reading, struct counted_format format);

// Bids if a count closes a stack, and a telling line is in that stack or is a banner before it.
enum bid bid_counted(struct span head, bool (*is_telling)(struct span line));

static inline bool is_indented(struct span line) {
    return line.length && is_space(line.at[0]);
}

#endif
