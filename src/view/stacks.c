#include "view/stacks.h"

bool stacks_init(struct stacks *stacks, const struct ranked_set *leaves, unsigned side_count) {
    *stacks =
        (struct stacks){.count = leaves->count, .leaves = array_new(leaves->count, sizeof *stacks->leaves)};
    bool ready = stacks->leaves;
    for (uint32_t stack = 0, next = ROOT; ready && stack < stacks->count; next = stacks->leaves[stack++] + 1)
        stacks->leaves[stack] = ranked_set_next(leaves, next);
    for (unsigned side = 0; ready && side < side_count; side++) {
        stacks->weights[side] = array_new(stacks->count, sizeof *stacks->weights[side]);
        ready = stacks->weights[side];
    }
    return ready;
}

static uint32_t placed_leaf(const struct stacks *parts, size_t part, const uint32_t *places) {
    return places ? places[parts->leaves[part]] : parts->leaves[part];
}

bool stacks_sum(struct stacks *stacks, const struct stacks *parts, const uint32_t *places,
                size_t node_count) {
    *stacks = (struct stacks){0};
    struct ranked_set leaves;
    if (!ranked_set_init(&leaves, node_count))
        return false;
    for (size_t part = 0; part < parts->count; part++)
        ranked_set_add(&leaves, placed_leaf(parts, part, places));
    ranked_set_finish(&leaves);
    unsigned side_count = parts->weights[BEFORE] ? 2 : 1;
    bool ready = stacks_init(stacks, &leaves, side_count);
    for (size_t part = 0; ready && part < parts->count; part++) {
        uint32_t stack = ranked_set_place(&leaves, placed_leaf(parts, part, places));
        for (unsigned side = 0; side < side_count; side++)
            stacks->weights[side][stack] += parts->weights[side][part];
    }
    ranked_set_destroy(&leaves);
    return ready;
}

void stacks_destroy(struct stacks *stacks) {
    free(stacks->leaves);
    free(stacks->weights[AFTER]);
    free(stacks->weights[BEFORE]);
    *stacks = (struct stacks){0};
}
