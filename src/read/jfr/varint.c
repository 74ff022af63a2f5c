#include "read/jfr/varint.h"

// Blocks overlap by a word, so that a nine-byte varint is seen in the block where it starts.
enum {
    BLOCK_BYTES = 64,
    STRIDE_BYTES = BLOCK_BYTES - 8
};

uint64_t jfr_varint_bytewise(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)cursor_byte(cursor) << 56;
}

// Returns the top bit of each byte in a block.
static uint64_t continuation_mask(const uint8_t *block) {
    uint64_t mask = 0;
    for (unsigned at = 0; at < BLOCK_BYTES; at += 8) {
        uint64_t word;
        memcpy(&word, block + at, sizeof word);
        mask |= ((word & CONTINUATION_BITS) * 0x0002040810204081U >> 56) << at;
    }
    return mask;
}

static bool has_eight_in_a_row(uint64_t bits) {
    bits &= bits >> 1;
    bits &= bits >> 2;
    return (bits & bits >> 4) != 0;
}

// Skips by counting last bytes, which is right unless a ninth byte is among them. Returns how many are left.
static uint64_t skip_blocks(struct cursor *cursor, uint64_t count) {
    for (const uint8_t *block = cursor->at; cursor->end - block >= BLOCK_BYTES; block += STRIDE_BYTES) {
        uint64_t continued = continuation_mask(block);
        if (has_eight_in_a_row(continued))
            break;
        uint64_t last_bytes = ~continued & (((uint64_t)1 << STRIDE_BYTES) - 1);
        unsigned found = (unsigned)__builtin_popcountll(last_bytes);
        if (found >= count) {
            while (--count)
                last_bytes &= last_bytes - 1;
            cursor->at = block + __builtin_ctzll(last_bytes) + 1;
            break;
        }
        count -= found;
        cursor->at = block + BLOCK_BYTES - __builtin_clzll(last_bytes);
    }
    return count;
}

void jfr_skip_varints(struct cursor *cursor, uint64_t count) {
    while (count && !cursor->overrun) {
        count = skip_blocks(cursor, count);
        if (count) {
            jfr_varint(cursor);
            count--;
        }
    }
}
