#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

// Page faults and TLB misses on a large tree cost as much as building it does, so a large array gets whole
// huge pages.
enum {
    FIRST_CAPACITY = 16,
    HUGE_PAGE_BYTES = 2 << 20,
    LARGE_BYTES = 1 << 19
};

static size_t round_to_huge_pages(size_t bytes) {
    return (bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

static void *allocate_large(size_t bytes) {
    void *array;
    if (posix_memalign(&array, HUGE_PAGE_BYTES, round_to_huge_pages(bytes)) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(array, round_to_huge_pages(bytes), MADV_HUGEPAGE);
#endif
    return array;
}

void *array_new(size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    if (count * item_size < LARGE_BYTES)
        return calloc(count ? count : 1, item_size);
    void *array = allocate_large(count * item_size);
    return array ? memset(array, 0, count * item_size) : NULL;
}

static void *move(void *array, size_t old_bytes, size_t bytes) {
    if (bytes < LARGE_BYTES)
        return realloc(array, bytes ? bytes : 1);
    void *moved = allocate_large(bytes);
    if (moved && old_bytes)
        memcpy(moved, array, old_bytes);
    if (moved)
        free(array);
    return moved;
}

bool array_resize(void *pointer, size_t old_count, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size)
        return false;
    void *array;
    memcpy(&array, pointer, sizeof array);
    array = move(array, old_count * item_size, count * item_size);
    if (array)
        memcpy(pointer, &array, sizeof array);
    return array;
}

bool array_grow(void *pointer, size_t *capacity, size_t needed, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    size_t count = needed > doubled ? needed : doubled;
    if (count < SIZE_MAX / 2 / item_size && count * item_size >= LARGE_BYTES)
        count = round_to_huge_pages(count * item_size) / item_size;
    if (!array_resize(pointer, *capacity, count, item_size))
        return false;
    *capacity = count;
    return true;
}
