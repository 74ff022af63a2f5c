// The shape that DTrace, bcc and SystemTap share: indented frames, leaf first, closed by a count.
//
// Unindented lines are banners and warnings, or do not belong. A blank line parts the kernel's frames from
// the user's, and does not end a stack.
#ifndef FLAMEC_READ_NATIVE_COUNTED_H
#define FLAMEC_READ_NATIVE_COUNTED_H

#include "read/frame_cache.h"

struct counted_format {
    frame_parser *parse_frame;
    // May be NULL. Sees each indented line first, and returns true if it has dealt with it. What it adds to
    // `keys` becomes the roots of the stack in hand.
    bool (*take_line)(struct reading *reading, struct id_list *keys, struct span line);
    bool has_blank_after_count; // and so a number with a frame right after it is no count
};

bool read_counted(struct reading *reading, struct counted_format format);

// Bids if a count closes a stack, and there is a line of the telling kind before it.
enum bid bid_counted(struct span head, bool (*is_telling)(struct span line));

static inline bool is_indented(struct span line) {
    return line.length && is_space(line.at[0]);
}

#endif
