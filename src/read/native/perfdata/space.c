#include "read/native/perfdata/space.h"

#include <string.h>

struct space *space_share(struct space *space) {
    if (space)
        space->sharers++;
    return space;
}

void space_release(struct space *space) {
    if (space && --space->sharers == 0) {
        free(space->mappings);
        free(space);
    }
}

static bool make_own(struct space **space) {
    struct space *shared = *space;
    if (shared && shared->sharers == 1)
        return true;
    struct space *own = calloc(1, sizeof *own);
    if (!own || (shared && !ARRAY_RESERVE(own->mappings, own->capacity, shared->count + 1))) {
        free(own);
        return false;
    }
    if (shared && own->mappings) {
        own->count = shared->count;
        memcpy(own->mappings, shared->mappings, shared->count * sizeof *own->mappings);
    }
    space_release(shared);
    own->sharers = 1;
    *space = own;
    return true;
}

static size_t first_that_ends_after(const struct space *space, uint64_t address) {
    size_t low = 0, high = space->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool space_map(struct space **handle, struct mapping mapping) {
    if (mapping.start >= mapping.end)
        return true;
    if (!make_own(handle))
        return false;
    struct space *space = *handle;
    if (!ARRAY_RESERVE(space->mappings, space->capacity, space->count + 2))
        return false;
    struct mapping *all = space->mappings;
    size_t first = first_that_ends_after(space, mapping.start), after = first;
    while (after < space->count && all[after].start < mapping.end)
        after++;

    // Those from `first` up to `after` give way to the new one, and to what sticks out on either side of it.
    struct mapping pieces[3];
    size_t count = 0;
    if (first < after && all[first].start < mapping.start) {
        pieces[count] = all[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (first < after && all[after - 1].end > mapping.end) {
        pieces[count] = all[after - 1];
        pieces[count++].start = mapping.end;
    }
    memmove(&all[first + count], &all[after], (space->count - after) * sizeof *all);
    memcpy(&all[first], pieces, count * sizeof *all);
    space->count += count - (after - first);
    return true;
}

const struct mapping *space_find(const struct space *space, uint64_t address) {
    if (!space)
        return NULL;
    size_t at = first_that_ends_after(space, address);
    return at < space->count && space->mappings[at].start <= address ? &space->mappings[at] : NULL;
}
