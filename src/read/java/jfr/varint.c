#include "read/java/jfr/varint.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Blocks overlap by a word, so that a nine-byte varint is seen in the block where it starts.
enum { BLOCK_BYTES = 64, STRIDE_BYTES = BLOCK_BYTES - 8 };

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

// Returns the top bits of 16 bytes.
static uint64_t top_bits(const uint8_t *bytes) {
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)bytes));
#else
    const uint64_t gather = 0x0002040810204081U;
    uint64_t words[2];
    memcpy(words, bytes, sizeof words);
    return (words[0] & CONTINUATION_BITS) * gather >> 56 | (words[1] & CONTINUATION_BITS) * gather >> 56 << 8;
#endif
}

static uint64_t continuation_mask(const uint8_t *block) {
    return top_bits(block) | top_bits(block + 16) << 16 | top_bits(block + 32) << 32 |
           top_bits(block + 48) << 48;
}

// The builtin is a call unless the build assumes a newer x86 processor.
static unsigned count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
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
        unsigned found = count_bits(last_bytes);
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
