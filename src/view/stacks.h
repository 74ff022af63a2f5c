// The distinct stacks of a tree, with their weights. In most profiles few nodes have a stack that ends in
// them, so these are listed, and there is no array by node.
#ifndef FLAMEC_VIEW_STACKS_H
#define FLAMEC_VIEW_STACKS_H

#include "base/ranked_set.h"
#include "profile/series.h"

struct stacks {
    size_t count;
    uint32_t *leaves; // distinct and in rising order, unless these are parts that are yet to be summed
    uint64_t *weights[SIDES]; // the second only in a differential. A stack may weigh nothing
};

// Lists a stack without weight for each member of a set. Like the next function, it returns false when memory
// has run out. Either way, call stacks_destroy.
bool stacks_init(struct stacks *stacks, const struct ranked_set *leaves, unsigned side_count);

// Adds up `parts`, whose leaves may repeat and be in any order. With `places`, each leaf first goes to the
// node that it gives. Either way the nodes are those of a tree of `node_count`.
bool stacks_sum(struct stacks *stacks, const struct stacks *parts, const uint32_t *places, size_t node_count);

void stacks_destroy(struct stacks *stacks);

static inline bool stack_has_weight(const struct stacks *stacks, size_t stack) {
    return stacks->weights[AFTER][stack] || (stacks->weights[BEFORE] && stacks->weights[BEFORE][stack]);
}

#endif
