// The call tree, and the weighted stacks that end in its nodes.
//
// A parent's index is always below its children's, so one pass over the nodes, up or down, does what
// would otherwise take recursion. When memory or a limit runs out, `fault` is set and later calls do
// nothing harmful, so a reader need not check each one.
#ifndef FLAMEC_PROFILE_TREE_H
#define FLAMEC_PROFILE_TREE_H

#include "base/hash_index.h"
#include "base/number.h"

#define MAX_WEIGHT ((uint64_t)1 << 63)

// The root is nobody's child, so its index also stands for "none" in links to children and siblings.
enum { ROOT = 0, MAX_COLUMNS = 6, MAX_NODES = 500000000 };

// The limit on a stack's depth, for the formats in which a little input can claim a lot of it.
enum { MAX_STACK_DEPTH = 1000000 };
#define TOO_DEEP "a stack is deeper than the limit of 1,000,000 frames"

// In a map from nodes to nodes: the stacks that end here are left out.
#define DROPPED UINT32_MAX

struct node {
    uint32_t name;
    uint32_t parent;
    uint32_t first_child;    // most nodes have no other; the rest are in `later_children`
    uint32_t stack_plus_one; // the stack that ends here, unless the tree is ordered
};

enum { NODES_A_LINE = 64 / sizeof(struct node) }; // of the cache

// A clock that starts at boot does not reach this time, which on one that starts in 1970 is in 2001.
#define EARLIEST_DATE ((int64_t)BILLION * BILLION)

// When a sample was taken. Charts go by lane, then time, then sequence.
struct moment {
    uint64_t lane;     // the thread
    int64_t time;      // nanoseconds; 0 where the format has no clock
    uint64_t sequence; // the place in the input
};

struct tree {
    struct node *nodes;
    size_t node_count, node_capacity;
    struct hash_index later_children;

    // One row a stack. An ordered tree has a row for each sample; any other adds equal stacks up.
    bool ordered;
    size_t stack_count, stack_capacity;
    uint32_t *stack_nodes;
    struct moment *moments; // only if ordered
    unsigned column_count;
    uint64_t *weights[MAX_COLUMNS];
    uint64_t totals[MAX_COLUMNS]; // past MAX_WEIGHT, the column's weights mean nothing

    const char *fault;
};

bool tree_init(struct tree *tree, unsigned column_count, bool ordered);
void tree_destroy(struct tree *tree);

// Adds columns of zeros until there are that many.
void tree_widen(struct tree *tree, unsigned column_count);

// Keeps `count` columns, starting with `first`, and drops the stacks that weigh nothing in them.
void tree_keep_columns(struct tree *tree, unsigned first, unsigned count);

static inline uint32_t child_hash(uint32_t parent, uint32_t name) {
    return hash_integer((uint64_t)parent << 32 | name);
}

// Sets room aside for a number of nodes that will not be passed, which spares copying as the tree grows.
// Untouched room costs nothing. If there is not that much, the tree grows as usual.
void tree_expect_nodes(struct tree *tree, uint64_t most);

// Asks the processor for a stack's last frames, which are mostly its own and lie just before its leaf.
static inline void tree_prefetch_stack(const struct tree *tree, size_t stack) {
    enum { LINES = 6 };
    uint32_t leaf = stack < tree->stack_count ? tree->stack_nodes[stack] : ROOT;
    for (uint32_t back = 0; back < leaf && back < LINES * NODES_A_LINE; back += NODES_A_LINE)
        __builtin_prefetch(&tree->nodes[leaf - back]);
}

// The slow paths of the two functions that follow.
bool tree_grow_nodes(struct tree *tree);
uint32_t tree_later_child(struct tree *tree, uint32_t parent, uint32_t name);

// Adds a node without looking for an equal sibling. tree_child will not find it.
static inline uint32_t tree_append(struct tree *tree, uint32_t parent, uint32_t name) {
    if (tree->node_count == tree->node_capacity && !tree_grow_nodes(tree))
        return ROOT;
    tree->nodes[tree->node_count] = (struct node){.name = name, .parent = parent};
    return (uint32_t)tree->node_count++;
}

// Returns the child of that name, adding it if it is new.
static inline uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t name) {
    uint32_t child = tree->nodes[parent].first_child;
    if (child == ROOT) {
        child = tree_append(tree, parent, name);
        tree->nodes[parent].first_child = child;
        return child;
    }
    return tree->nodes[child].name == name ? child : tree_later_child(tree, parent, name);
}

// Follows names that are listed leaf first down from `node`, and returns the leaf's node.
uint32_t tree_descend_leaf_first(struct tree *tree, uint32_t node, const struct id_list *names);

// Returns the row for a stack that ends in `node`, or NO_ITEM on a fault. Only an ordered tree reads
// `moment`; with NULL, samples keep the order in which they were added.
uint32_t tree_stack(struct tree *tree, uint32_t node, const struct moment *moment);

static inline void tree_weigh(struct tree *tree, uint32_t stack, unsigned column, uint64_t weight) {
    if (stack != NO_ITEM && column < tree->column_count) {
        tree->weights[column][stack] += weight;
        tree->totals[column] = saturating_add(tree->totals[column], weight);
    }
}

// Adds a sample to the first column. A weight of zero adds nothing.
static inline void tree_add(struct tree *tree, uint32_t node, uint64_t weight, const struct moment *moment) {
    if (weight)
        tree_weigh(tree, tree_stack(tree, node, moment), 0, weight);
}

// Adds one of another tree's stacks at `node`. Its columns go to `first_column` and those after it.
void tree_copy_stack(struct tree *into, uint32_t node, const struct tree *from, size_t stack,
                     unsigned first_column);

// Adds all of another tree's stacks, each at the node that `node_map` gives for its own.
void tree_copy_stacks(struct tree *into, const struct tree *from, const uint32_t *node_map,
                      unsigned first_column);

// Moves each stack to the node that `node_map` gives for its own. Adds the weight that is dropped to
// `dropped`.
void tree_move_stacks(struct tree *tree, const uint32_t *node_map, uint64_t dropped[]);

// Multiplies every weight.
void tree_multiply(struct tree *tree, uint64_t factor);

// Puts an ordered tree's samples in the order of their moments.
void tree_sort_samples(struct tree *tree);

// Initialises `into` with the stacks of `from`, leaf first. Failure shows as its fault.
void tree_reverse(struct tree *into, const struct tree *from);

// Returns each node's distance from the root, or NULL when memory has run out.
uint32_t *tree_depths(const struct tree *tree);

#endif
