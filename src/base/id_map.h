// A map from the 64-bit ids that input formats use to a value of the user's.
#ifndef FLAMEC_BASE_ID_MAP_H
#define FLAMEC_BASE_ID_MAP_H

#include "base/hash_index.h"

struct id_map_entry {
    uint64_t key, value;
};

// Starts zeroed. The entries are in order of arrival.
struct id_map {
    struct id_map_entry *entries;
    size_t count, capacity;
    struct hash_index index;
    bool failed; // memory ran out
};

void id_map_destroy(struct id_map *map);

// Returns the key's entry, valid until the next insertion, or NULL.
static inline struct id_map_entry *id_map_find(const struct id_map *map, uint64_t key) {
    // Many formats number their ids from 1, in order.
    if (key - 1 < map->count && map->entries[key - 1].key == key)
        return &map->entries[key - 1];
    uint32_t hash = hash_integer(key);
    size_t probe = hash;
    for (uint32_t item; (item = hash_index_next(&map->index, hash, &probe)) != NO_ITEM;)
        if (map->entries[item].key == key)
            return &map->entries[item];
    return NULL;
}

// Like id_map_find, but a new key is added with that value. Returns NULL when memory has run out.
struct id_map_entry *id_map_insert(struct id_map *map, uint64_t key, uint64_t value);

#endif
