// What a recording holds, for `-f info` and for the messages that say why there is nothing to draw.
#ifndef FLAMEC_READ_JFR_INVENTORY_H
#define FLAMEC_READ_JFR_INVENTORY_H

#include "read/java/jfr/harvest.h"

// Starts zeroed.
struct jfr_inventory {
    uint64_t chunk_count;
    int64_t start, end;
    struct dictionary versions;
    struct jfr_tally tally;
    struct dictionary types; // those that have events with stacks
    uint64_t *type_counts;
    size_t type_capacity;
};

void jfr_inventory_destroy(struct jfr_inventory *inventory);

// Returns false when memory has run out.
bool jfr_inventory_add(struct jfr_inventory *inventory, const struct jfr_chunk *chunk,
                       const struct jfr_harvest *harvest);

void jfr_inventory_describe(const struct jfr_inventory *inventory, struct reading *reading);

// Fail the reading because the recording has none of the events asked for, or none in the time window.
bool jfr_fail_absent(const struct jfr_inventory *inventory, struct reading *reading,
                     const struct jfr_choice *choice);
bool jfr_fail_empty_window(const struct jfr_inventory *inventory, struct reading *reading,
                           const struct jfr_choice *choice);

#endif
