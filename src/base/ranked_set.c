#include "base/ranked_set.h"

bool ranked_set_init(struct ranked_set *set, size_t largest) {
    *set = (struct ranked_set){.word_count = largest / NUMBERS_A_WORD + 1};
    set->words = array_new(set->word_count, sizeof *set->words);
    return set->words;
}

void ranked_set_finish(struct ranked_set *set) {
    uint32_t count = 0;
    for (struct ranked_word *word = set->words; word < set->words + set->word_count; word++) {
        word->members_before = count;
        count += (uint32_t)__builtin_popcount(word->bits);
    }
    set->count = count;
}

void ranked_set_destroy(struct ranked_set *set) {
    free(set->words);
    *set = (struct ranked_set){0};
}
