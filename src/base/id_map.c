#include "base/id_map.h"

void id_map_destroy(struct id_map *map) {
    free(map->entries);
    hash_index_clear(&map->index);
    *map = (struct id_map){0};
}

struct id_map_entry *id_map_insert(struct id_map *map, uint64_t key, uint64_t value) {
    struct id_map_entry *entry = id_map_find(map, key);
    if (entry)
        return entry;
    if (map->count >= NO_ITEM || !ARRAY_RESERVE(map->entries, map->capacity, map->count + 1) ||
        !hash_index_add(&map->index, hash_integer(key), (uint32_t)map->count)) {
        map->failed = true;
        return NULL;
    }
    map->entries[map->count] = (struct id_map_entry){key, value};
    return &map->entries[map->count++];
}
