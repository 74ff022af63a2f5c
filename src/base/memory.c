#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 16,
    HUGE_ARRAY_BYTES = 4 << 20
};

// Page faults and TLB misses on a large tree cost as much as building it does.
static void prefer_huge_pages(void *array, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_ARRAY_BYTES) {
        // Advising whole pages keeps the mapping in one piece, which realloc needs to move it cheaply.
        size_t lead = (uintptr_t)array % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)array - lead, bytes + lead, MADV_HUGEPAGE);
    }
#else
    (void)array;
    (void)bytes;
#endif
}

void *array_new(size_t count, size_t item_size) {
    void *array = calloc(count ? count : 1, item_size);
    if (array)
        prefer_huge_pages(array, count * item_size);
    return array;
}

bool array_resize(void *pointer, size_t count, size_t item_size) {
    if (count > SIZE_MAX / item_size)
        return false;
    void *array;
    memcpy(&array, pointer, sizeof array);
    array = realloc(array, count ? count * item_size : 1);
    if (!array)
        return false;
    prefer_huge_pages(array, count * item_size);
    memcpy(pointer, &array, sizeof array);
    return true;
}

bool array_grow(void *pointer, size_t *capacity, size_t needed, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    size_t count = needed > doubled ? needed : doubled;
    if (!array_resize(pointer, count, item_size))
        return false;
    *capacity = count;
    return true;
}
