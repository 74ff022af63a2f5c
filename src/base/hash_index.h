// An open-addressed table from a hash to the items that may have it. The items, and the test for
// equality, belong to the user: dictionaries, id maps and the call tree are built on this.
#ifndef FLAMEC_BASE_HASH_INDEX_H
#define FLAMEC_BASE_HASH_INDEX_H

#include "base/memory.h"

#define NO_ITEM UINT32_MAX

struct hash_slot {
    uint32_t hash;
    uint32_t item_plus_one; // 0 marks an empty slot
};

// Starts zeroed.
struct hash_index {
    struct hash_slot *slots;
    size_t capacity, count;
};

// Its address differs from run to run, which seeds the hashes: no file can be made to collide in them.
extern const char hash_seed_anchor;
#define HASH_SEED ((uint64_t)(uintptr_t)&hash_seed_anchor)

static inline uint32_t hash_integer(uint64_t key) {
    key = (key ^ HASH_SEED) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(((key ^ (key >> 32)) * 0xd6e8feb86659fd93U) >> 32);
}

// Returns the next item that has the hash, or NO_ITEM. Start `probe` at the hash.
static inline uint32_t hash_index_next(const struct hash_index *index, uint32_t hash, size_t *probe) {
    while (index->capacity) {
        struct hash_slot slot = index->slots[(*probe)++ & (index->capacity - 1)];
        if (slot.hash == hash || !slot.item_plus_one)
            return slot.item_plus_one - 1;
    }
    return NO_ITEM;
}

// Asks the processor for the slot that a look-up will soon need.
static inline void hash_index_prefetch(const struct hash_index *index, uint32_t hash) {
    if (index->capacity)
        __builtin_prefetch(&index->slots[hash & (index->capacity - 1)]);
}

// Frees the table and leaves it empty.
void hash_index_clear(struct hash_index *index);

// Returns false when memory has run out.
bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t item);

#endif
