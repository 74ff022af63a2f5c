#include "read/native/perfdata/locations.h"

void locations_destroy(struct locations *locations) {
    for (size_t i = 0; i < locations->count; i++)
        free(locations->items[i].rule);
    free(locations->items);
    hash_index_clear(&locations->index);
}

static uint32_t intern(struct locations *locations, struct location wanted) {
    uint32_t hash = hash_integer(wanted.address + ((uint64_t)wanted.module << 40));
    size_t probe = hash;
    for (uint32_t item; (item = hash_index_next(&locations->index, hash, &probe)) != NO_ITEM;) {
        const struct location *known = &locations->items[item];
        if (known->address == wanted.address && known->module == wanted.module &&
            known->role == wanted.role && known->wants_inlines == wanted.wants_inlines)
            return item;
    }
    if (locations->count >= NO_ITEM ||
        !ARRAY_RESERVE(locations->items, locations->capacity, locations->count + 1) ||
        !hash_index_add(&locations->index, hash, (uint32_t)locations->count)) {
        locations->failed = true;
        return NO_ITEM;
    }
    locations->items[locations->count] = wanted;
    return (uint32_t)locations->count++;
}

uint32_t locations_search(struct locations *locations, const struct address_owner *owner, uint64_t address,
                          enum role role) {
    const struct mapping *mapping = process_find(owner->process, address);
    struct location location = {.address = mapping ? address + mapping->shift : address,
                                .module = mapping ? mapping->module : owner->default_module,
                                .role = (uint8_t)role,
                                .wants_inlines = owner->wants_inlines};
    // A chain through code without frame pointers ends in any number, and there is no end to those.
    const struct module_identity *identity =
        module_identity(locations->modules->items[location.module].symbols);
    if (identity->kind == MODULE_NAMELESS && !locations->tells_addresses_apart)
        location.address = 0;
    return intern(locations, location);
}

const struct unwind_rule *locations_rule(struct locations *locations, uint32_t index) {
    struct location *location = &locations->items[index];
    if (!location->has_sought_rule)
        location->rule =
            module_unwind_rule(locations->modules->items[location->module].symbols, location->address);
    location->has_sought_rule = true;
    return location->rule;
}
