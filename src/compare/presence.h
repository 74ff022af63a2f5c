// Which sides of a differential have each frame and each name.
#ifndef FLAMEC_COMPARE_PRESENCE_H
#define FLAMEC_COMPARE_PRESENCE_H

#include "view/selection.h"

// Sets of sides are bits.
enum { ON_AFTER = 1 << AFTER, ON_BEFORE = 1 << BEFORE, ON_BOTH = ON_AFTER | ON_BEFORE };

static inline bool is_one_sided(unsigned sides) {
    return sides == ON_AFTER || sides == ON_BEFORE;
}

struct presence {
    uint8_t *of_node, *of_name;
    size_t name_count;
    struct id_list roots; // the frames of the first row that some side has
};

// Replaces what `presence`, which starts zeroed, has held. Returns false when memory has run out.
bool presence_find(struct presence *presence, const struct selection *selection);
void presence_destroy(struct presence *presence);

// Returns, for each node, the frame of the first row that it is under; NULL when memory has run out.
uint32_t *root_of_each_node(const struct selection *selection);

#endif
