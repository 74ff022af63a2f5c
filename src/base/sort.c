#include "base/sort.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

uint32_t *order_new(size_t count) {
    uint32_t *order = array_new(count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (uint32_t)i;
    return order;
}

static void sort_by_digit(uint32_t *into, const uint32_t *from, size_t count, const uint64_t *keys,
                          unsigned shift) {
    uint32_t starts[DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        starts[keys[from[i]] >> shift & (DIGIT_VALUES - 1)]++;
    uint32_t start = 0;
    for (size_t digit = 0; digit < DIGIT_VALUES; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        into[starts[keys[from[i]] >> shift & (DIGIT_VALUES - 1)]++] = from[i];
}

bool order_sort(uint32_t *order, size_t count, const uint64_t *keys) {
    uint64_t varying_bits = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying_bits |= keys[order[i]] ^ keys[order[0]];
        is_sorted &= keys[order[i - 1]] <= keys[order[i]];
    }
    if (is_sorted)
        return true;
    uint32_t *spare = array_new(count, sizeof *spare);
    if (!spare)
        return false;
    while (varying_bits) {
        unsigned shift = (unsigned)__builtin_ctzll(varying_bits);
        sort_by_digit(spare, order, count, keys, shift);
        memcpy(order, spare, count * sizeof *order);
        varying_bits &= ~((uint64_t)(DIGIT_VALUES - 1) << shift);
    }
    free(spare);
    return true;
}
