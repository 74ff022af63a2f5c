// What is mapped where in a process, or in the kernel.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_SPACE_H
#define FLAMEC_READ_NATIVE_PERFDATA_SPACE_H

#include "base/memory.h"

struct mapping {
    uint64_t start, end;
    uint64_t shift;  // added to an address, it gives the one that the module knows
    uint32_t module; // an index
};

// A forked process shares its parent's until one of them changes it. NULL is an empty space.
struct space {
    struct mapping *mappings; // in order, and without overlaps
    size_t count, capacity;
    size_t sharers;
};

// Maps over whatever was there: the kernel does not report unmapping. Returns false when memory has run out.
bool space_map(struct space **space, struct mapping mapping);

// Returns the mapping that holds the address, or NULL.
const struct mapping *space_find(const struct space *space, uint64_t address);

struct space *space_share(struct space *space);
void space_release(struct space *space);

#endif
