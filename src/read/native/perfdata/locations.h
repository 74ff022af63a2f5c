// The distinct places in code that stacks pass through. Each is named once, and its rule for unwinding found
// once.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_LOCATIONS_H
#define FLAMEC_READ_NATIVE_PERFDATA_LOCATIONS_H

#include "read/native/perfdata/modules.h"

enum role {
    ROLE_LEAF,   // where the sample was taken
    ROLE_CALLER, // an address within the instruction that called, or was interrupted
    ROLE_RETURN  // the address after a call
};

struct location {
    uint64_t address; // as its module knows it
    uint32_t module;
    uint8_t role;
    bool wants_inlines;
    bool has_sought_rule;
    struct unwind_rule *rule;
};

// Most frames are found here, by the address at run time, without a search of the mappings.
struct recent_location {
    uint64_t address;
    uint64_t context; // the process's version, with the role and the wish for inlines; 0 if the slot is empty
    uint32_t location;
};

enum { RECENT_BITS = 14 };

// Set the first two, and leave the rest zeroed.
struct locations {
    struct modules *modules;
    bool tells_addresses_apart; // also where nothing can name them

    struct location *items;
    size_t count, capacity;
    struct hash_index index;
    struct recent_location recent[1 << RECENT_BITS];
    bool failed; // memory ran out
};

// Whose addresses are being looked up.
struct address_owner {
    const struct process *process;
    uint32_t default_module; // for what the process has not mapped
    bool wants_inlines;
};

void locations_destroy(struct locations *locations);

uint32_t locations_search(struct locations *locations, const struct address_owner *owner, uint64_t address,
                          enum role role);

// Returns the location of an address at run time, or NO_ITEM when memory has run out.
static inline uint32_t locations_at(struct locations *locations, const struct address_owner *owner,
                                    uint64_t address, enum role role) {
    uint64_t context = owner->process->version << 3 | (uint64_t)owner->wants_inlines << 2 | role;
    struct recent_location *recent =
        &locations->recent[(address + context * 0x10001) * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
    if (recent->address != address || recent->context != context)
        *recent =
            (struct recent_location){address, context, locations_search(locations, owner, address, role)};
    return recent->location;
}

// Returns NULL if its module has none.
const struct unwind_rule *locations_rule(struct locations *locations, uint32_t index);

#endif
