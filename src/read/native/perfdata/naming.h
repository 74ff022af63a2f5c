// From locations to the profile's names, and from a stack of them to its node.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_NAMING_H
#define FLAMEC_READ_NATIVE_PERFDATA_NAMING_H

#include "read/native/perfdata/locations.h"
#include "read/reader.h"

// A location's frames in `names`, outermost first.
struct named_location {
    uint32_t first, count;
    uint32_t nameless_in; // its module if it has no name, or else NO_ITEM
};

// The stacks that have a frame without a name in one module.
struct nameless_tally {
    uint64_t stacks;
    uint64_t last_stack; // its number, so that a stack counts once
};

// A recent step down the tree: from a node, through a location's frames.
struct step {
    uint32_t from, location;
    uint32_t to; // ROOT if the slot is empty
    uint32_t nameless_in;
};

enum { STEP_BITS = 14 };

// Set the first two, and leave the rest zeroed.
struct naming {
    struct reading *reading;
    struct locations *locations;

    struct named_location *named; // in step with the locations, as far as they have been named
    size_t count, capacity;
    struct id_list names;
    struct dictionary spelled; // from what decides a frame's name to that name
    struct buffer demangled;
    uint64_t stack_count;
    struct nameless_tally *tallies; // in step with the modules, as far as they have been seen
    size_t tally_count, tally_capacity;
    // Last, so that it keeps the count above out of the cache lines of whatever another thread writes after
    // it.
    struct step steps[1 << STEP_BITS];
};

void naming_destroy(struct naming *naming);

// Names the locations that are new, with a thread for each module. Returns false when memory has run out.
bool naming_catch_up(struct naming *naming);

// Returns the node of a stack of named locations, which are listed leaf first. This does not look at the
// locations or modules, so another thread may be adding to those.
uint32_t naming_node(struct naming *naming, const uint32_t *locations, size_t count);

#endif
