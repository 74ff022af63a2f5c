// The steps by which one profile takes in what another holds.
#ifndef FLAMEC_PROFILE_IMPORT_H
#define FLAMEC_PROFILE_IMPORT_H

#include "profile/profile.h"

// Where the nodes and the label sets of the other profile went. Both are NULL after a fault.
struct merged_ids {
    uint32_t *nodes, *labels;
};

// Adds the names, nodes and label sets. A fault of either profile becomes one of `into`.
struct merged_ids profile_import_ids(struct profile *into, const struct profile *from);
void merged_ids_destroy(struct merged_ids *ids);

// Adds the notes, the skipped lines and the lines for `info`.
void profile_import_remarks(struct profile *into, const struct profile *from);

// Adds a series' rows, notes and caveats. Its weights must be in the same unit and decimals.
void series_absorb(struct series *into, const struct series *from, const struct row_map *map);

#endif
