#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

// Page faults and TLB misses on a large tree cost as much as building it does, so a large array gets whole
// huge pages. It counts as large from three quarters of one.
enum { FIRST_CAPACITY = 16, HUGE_PAGE_BYTES = 2 << 20, LARGE_BYTES = 3 << 19, VERY_LARGE_BYTES = 16 << 20 };

static size_t round_to_huge_pages(size_t bytes) {
    return (bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

#ifdef MADV_HUGEPAGE

// A huge page mostly comes in a tenth of this time. But where the kernel must first compact memory, or a
// virtual machine has given idle pages back to its host, it takes several times as long as small pages would.
enum { SLOW_PAGE_NANOSECONDS = 1000000 };

static atomic_bool huge_pages_are_slow;

static int64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Takes an array that is new, and asks for huge pages until one has been slow to come.
static void *prefer_huge_pages(void *array, size_t bytes) {
    if (!array || huge_pages_are_slow)
        return array;
    size_t lead = -(uintptr_t)array % HUGE_PAGE_BYTES;
    char *first = (char *)array + lead;
    size_t length = (bytes - lead) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    madvise(first, length, MADV_HUGEPAGE);
    int64_t start = nanoseconds_now();
    *(volatile char *)first = 0;
    if (nanoseconds_now() - start > SLOW_PAGE_NANOSECONDS) {
        huge_pages_are_slow = true;
        madvise(first, length, MADV_NOHUGEPAGE);
    }
    return array;
}

#else

static void *prefer_huge_pages(void *array, size_t bytes) {
    (void)bytes;
    return array;
}

#endif

static void *allocate_large(size_t bytes) {
    bytes = round_to_huge_pages(bytes);
    return prefer_huge_pages(aligned_alloc(HUGE_PAGE_BYTES, bytes), bytes);
}

void *array_new(size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    size_t bytes = count * item_size;
    if (bytes < LARGE_BYTES)
        return calloc(bytes ? bytes : 1, 1);
    // calloc knows that new pages are zero, and by this size its unaligned ends no longer matter.
    if (bytes >= VERY_LARGE_BYTES)
        return prefer_huge_pages(calloc(bytes, 1), bytes);
    void *array = allocate_large(bytes);
    return array ? memset(array, 0, bytes) : NULL;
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
    // Pages that are never touched cost nothing, and copying a large array does.
    if (*capacity * item_size >= 2 * HUGE_PAGE_BYTES && *capacity * item_size <= 2 * VERY_LARGE_BYTES)
        doubled *= 2;
    size_t count = needed > doubled ? needed : doubled;
    if (count < SIZE_MAX / 2 / item_size && count * item_size >= LARGE_BYTES)
        count = round_to_huge_pages(count * item_size) / item_size;
    if (!array_resize(pointer, *capacity, count, item_size))
        return false;
    *capacity = count;
    return true;
}
