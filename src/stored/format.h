// The constants of the profile that an SVG embeds, and the codes that its encoder and decoder share.
// docs/svg-format.md describes it.
#ifndef FLAMEC_STORED_FORMAT_H
#define FLAMEC_STORED_FORMAT_H

#include "base/buffer.h"
#include "base/cursor.h"

enum { STORED_VERSION = 2 };
#define STORED_CLASS "flamec-profile"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// The parts of a name's byte in the kinds section.
enum { KIND_MASK = 0x0f, IS_LIBRARY = 0x80 };

// The parts of a frame's number in a tree section.
enum {
    RECENT_CALLEES = 4, // name codes below this are places in the caller's list
    CODE_REFERENCE = 4,
    CODE_NEW_NAME = 5,
    CODE_MASK = 7,
    IS_LEAF = 8,
    CHILDREN_SHIFT = 4
};

struct recent_callees {
    uint32_t names[RECENT_CALLEES];
};

static inline void remember_callee(struct recent_callees *recent, uint32_t name) {
    memmove(recent->names + 1, recent->names, sizeof recent->names - sizeof name);
    recent->names[0] = name;
}

// A step holds the difference from the number before, which `last` keeps track of. Sums wrap around, so that
// damaged steps give wrong numbers to check and no undefined ones.
static inline void buffer_add_step(struct buffer *out, int64_t *last, int64_t number) {
    uint64_t difference = (uint64_t)number - (uint64_t)*last;
    buffer_add_varint(out, number < *last ? ~(difference << 1) : difference << 1);
    *last = number;
}

static inline int64_t cursor_step(struct cursor *cursor, int64_t *last) {
    uint64_t step = cursor_varint(cursor);
    *last = (int64_t)((uint64_t)*last + (step & 1 ? ~(step >> 1) : step >> 1));
    return *last;
}

// The sections that hold a metric's rows.
enum row_section { LEAVES, LABELS, TIMES, DURATIONS, COUNTS, WEIGHTS, ROW_SECTION_COUNT };

static inline const char *row_section_name(enum row_section section) {
    static const char *const names[] = {"leaves", "labels", "times", "durations", "counts", "weights"};
    return names[section];
}

#endif
