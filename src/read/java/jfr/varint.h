// JFR's variable-length integers: seven bits a byte, low group first, but all eight bits of a ninth byte.
#ifndef FLAMEC_READ_JFR_VARINT_H
#define FLAMEC_READ_JFR_VARINT_H

#include "base/cursor.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "varints are decoded a little-endian word at a time"
#endif

#define CONTINUATION_BITS 0x8080808080808080U

// The slow path of jfr_varint.
uint64_t jfr_varint_bytewise(struct cursor *cursor);

static inline uint64_t jfr_varint(struct cursor *cursor) {
    uint64_t word = CONTINUATION_BITS;
    if (cursor_left(cursor) >= sizeof word)
        memcpy(&word, cursor->at, sizeof word);
    uint64_t last_bytes = ~word & CONTINUATION_BITS;
    if (!last_bytes) {
        // Through a copy, so that the caller's cursor can stay in registers.
        struct cursor copy = *cursor;
        word = jfr_varint_bytewise(&copy);
        *cursor = copy;
        return word;
    }
    // Lengths follow no pattern that a processor could predict, so the groups are packed without a branch.
    cursor->at += __builtin_ctzll(last_bytes) / 8 + 1;
    word &= last_bytes ^ (last_bytes - 1);
    word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
    word = (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
    return (word & 0x000000000fffffffU) | (word & 0x0fffffff00000000U) >> 4;
}

// Most of a recording is stack frames that are never drawn. This passes over them without decoding.
void jfr_skip_varints(struct cursor *cursor, uint64_t count);

#endif
