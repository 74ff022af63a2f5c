// Allocation of arrays that may be large. All are released with free().
#ifndef FLAMEC_BASE_MEMORY_H
#define FLAMEC_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define OUT_OF_MEMORY "out of memory"

// Returns a zeroed array, or NULL. A count of 0 is no failure.
void *array_new(size_t count, size_t item_size);

// Enlarges an array, given the address of the pointer to it, and zeroes nothing. On failure it stays as it
// was.
bool array_resize(void *pointer, size_t old_count, size_t count, size_t item_size);

// Like array_resize, but at least doubles `capacity`.
bool array_grow(void *pointer, size_t *capacity, size_t needed, size_t item_size);

// Makes `array` hold at least `needed` items. Is false when memory has run out.
#define ARRAY_RESERVE(array, capacity, needed)                                                               \
    ((needed) <= (capacity) || array_grow(&(array), &(capacity), (needed), sizeof *(array)))

// A growing list of names, nodes or other indexes. Starts zeroed.
struct id_list {
    uint32_t *ids;
    size_t count, capacity;
    bool failed; // memory ran out, so an id is missing
};

static inline void id_list_push(struct id_list *list, uint32_t id) {
    if (ARRAY_RESERVE(list->ids, list->capacity, list->count + 1))
        list->ids[list->count++] = id;
    else
        list->failed = true;
}

#endif
