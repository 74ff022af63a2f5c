// Sorts by numbers without comparing them, which for a million rows takes a tenth of qsort's time.
#ifndef FLAMEC_BASE_SORT_H
#define FLAMEC_BASE_SORT_H

#include "base/memory.h"

// Returns the numbers from 0 to count - 1, or NULL when memory has run out.
uint32_t *order_new(size_t count);

// Sorts `order`, whose members are indexes into `keys`, by those keys. Equals keep their order, so to sort by
// several keys, start with the one that matters least. Returns false when memory has run out.
bool order_sort(uint32_t *order, size_t count, const uint64_t *keys);

#endif
