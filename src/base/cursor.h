// Bounds-checked reading of binary data. A read past the end yields zero or nothing, sets `overrun` and
// leaves the cursor at the end, so a parser may check once per record. Loops must check it too.
#ifndef FLAMEC_BASE_CURSOR_H
#define FLAMEC_BASE_CURSOR_H

#include "base/span.h"

struct cursor {
    const uint8_t *at, *end;
    bool overrun;
};

static inline struct cursor cursor_over(struct span bytes) {
    return (struct cursor){(const uint8_t *)bytes.at, (const uint8_t *)span_end(bytes), false};
}

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline void cursor_fail(struct cursor *cursor) {
    cursor->at = cursor->end;
    cursor->overrun = true;
}

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t count) {
    if (count > cursor_left(cursor)) {
        cursor_fail(cursor);
        count = 0;
    }
    struct span bytes = {(const char *)cursor->at, (size_t)count};
    cursor->at += count;
    return bytes;
}

static inline uint8_t cursor_byte(struct cursor *cursor) {
    if (cursor->at < cursor->end)
        return *cursor->at++;
    cursor->overrun = true;
    return 0;
}

// Reads an unsigned number of up to 8 bytes.
static inline uint64_t cursor_big_endian(struct cursor *cursor, size_t size) {
    struct span bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value = value << 8 | (uint8_t)bytes.at[i];
    return value;
}

static inline uint64_t cursor_little_endian(struct cursor *cursor, size_t size) {
    struct span bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;
    for (size_t i = bytes.length; i-- > 0;)
        value = value << 8 | (uint8_t)bytes.at[i];
    return value;
}

// Seven bits a byte, low group first, in up to ten bytes, as in protobuf.
static inline uint64_t cursor_varint(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor_fail(cursor);
    return 0;
}

#endif
