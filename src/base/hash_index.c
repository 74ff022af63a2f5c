#include "base/hash_index.h"

enum { FIRST_CAPACITY = 64, SMALL_CAPACITY = 1 << 18 };

const char hash_seed_anchor;

static void place(struct hash_index *index, struct hash_slot slot) {
    size_t mask = index->capacity - 1;
    size_t at = slot.hash & mask;
    while (index->slots[at].item_plus_one)
        at = (at + 1) & mask;
    index->slots[at] = slot;
}

static bool grow(struct hash_index *index) {
    struct hash_index old = *index;
    // While a table is small, its memory matters less than the time that growing takes.
    size_t capacity = old.capacity ? old.capacity * (old.capacity < SMALL_CAPACITY ? 4 : 2) : FIRST_CAPACITY;
    struct hash_slot *slots = array_new(capacity, sizeof *slots);
    if (!slots)
        return false;
    index->slots = slots;
    index->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].item_plus_one)
            place(index, old.slots[i]);
    free(old.slots);
    return true;
}

void hash_index_clear(struct hash_index *index) {
    free(index->slots);
    *index = (struct hash_index){0};
}

bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t item) {
    if (index->count >= index->capacity / 8 * 5 && !grow(index))
        return false;
    place(index, (struct hash_slot){hash, item + 1});
    index->count++;
    return true;
}
