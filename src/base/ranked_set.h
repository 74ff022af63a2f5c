// A set of small numbers that tells each one's place among its members, in two bits a number. With it, an
// array that has entries for only a few of a tree's nodes can still be looked up by node.
#ifndef FLAMEC_BASE_RANKED_SET_H
#define FLAMEC_BASE_RANKED_SET_H

#include "base/memory.h"

enum { NUMBERS_A_WORD = 32 };

struct ranked_word {
    uint32_t bits;
    uint32_t members_before;
};

// Add all members, then call ranked_set_finish.
struct ranked_set {
    struct ranked_word *words;
    size_t word_count;
    size_t count; // of members
};

// For numbers up to and including `largest`. Returns false when memory has run out.
bool ranked_set_init(struct ranked_set *set, size_t largest);
void ranked_set_finish(struct ranked_set *set);
void ranked_set_destroy(struct ranked_set *set);

static inline void ranked_set_add(struct ranked_set *set, uint32_t number) {
    set->words[number / NUMBERS_A_WORD].bits |= 1U << number % NUMBERS_A_WORD;
}

static inline bool ranked_set_has(const struct ranked_set *set, uint32_t number) {
    return set->words[number / NUMBERS_A_WORD].bits >> number % NUMBERS_A_WORD & 1;
}

// The first member that is not below the number. There must be one.
static inline uint32_t ranked_set_next(const struct ranked_set *set, uint32_t number) {
    uint32_t word = number / NUMBERS_A_WORD, bits = set->words[word].bits & ~0U << number % NUMBERS_A_WORD;
    while (!bits)
        bits = set->words[++word].bits;
    return word * NUMBERS_A_WORD + (uint32_t)__builtin_ctz(bits);
}

// The place of the last member that is not above the number. There must be one.
static inline uint32_t ranked_set_place(const struct ranked_set *set, uint32_t number) {
    struct ranked_word word = set->words[number / NUMBERS_A_WORD];
    uint32_t up_to_number = word.bits << (NUMBERS_A_WORD - 1 - number % NUMBERS_A_WORD);
    return word.members_before + (uint32_t)__builtin_popcount(up_to_number) - 1;
}

#endif
