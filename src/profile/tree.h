// The call tree: nodes only, callers first. Weights are kept apart, in profile/series.h.
//
// A parent's index is always below its children's, so one pass over the nodes, up or down, does what
// would otherwise take recursion. When memory or a limit runs out, `fault` is set and later calls do
// nothing harmful, so a reader need not check each one.
#ifndef FLAMEC_PROFILE_TREE_H
#define FLAMEC_PROFILE_TREE_H

#include "base/hash_index.h"

// The root is nobody's child, so its index also stands for "none" in links to children and siblings.
enum { ROOT = 0, MAX_NODES = 500000000 };
#define TOO_MANY "the profile has more than 500,000,000 frames or samples"

// The limit on a stack's depth, for the formats in which a little input can claim a lot of it.
enum { MAX_STACK_DEPTH = 1000000 };
#define TOO_DEEP "a stack is deeper than the limit of 1,000,000 frames"

// In a map from nodes to nodes: the stacks that end here are left out.
#define DROPPED UINT32_MAX

struct node {
    uint32_t name;
    uint32_t parent;
};

enum { NODES_A_LINE = 64 / sizeof(struct node) }; // of the cache

struct tree {
    struct node *nodes;
    size_t node_count, node_capacity;
    // Stacks are added from caller to callee, so most nodes directly follow their parent. This has the
    // others,
    struct hash_index distant_children;
    size_t first_unindexed; // but none from this node on, until one is looked for. 0 if it has them all
    const char *fault;
};

// On failure, tree_destroy is still safe.
bool tree_init(struct tree *tree);
void tree_destroy(struct tree *tree);

// Frees the index. It is built again if a child is looked for.
void tree_drop_index(struct tree *tree);

// Sets room aside for a number of nodes that will not be passed, which spares copying as the tree grows.
// Untouched room costs nothing. If there is not that much, the tree grows as usual.
void tree_expect_nodes(struct tree *tree, uint64_t most);

// Asks the processor for a stack's last frames, which are mostly its own and lie just before its leaf.
static inline void prefetch_stack(const struct node *nodes, uint32_t leaf) {
    enum { LINES = 4 };
    for (uint32_t back = 0; back < leaf && back < LINES * NODES_A_LINE; back += NODES_A_LINE)
        __builtin_prefetch(&nodes[leaf - back]);
}

// The slow paths of the two functions that follow.
bool tree_grow_nodes(struct tree *tree);
uint32_t tree_distant_child(struct tree *tree, uint32_t parent, uint32_t name);

// Adds a node without looking for an equal sibling. tree_child may not find it.
static inline uint32_t tree_append(struct tree *tree, uint32_t parent, uint32_t name) {
    if (tree->node_count == tree->node_capacity && !tree_grow_nodes(tree))
        return ROOT;
    tree->nodes[tree->node_count] = (struct node){.name = name, .parent = parent};
    return (uint32_t)tree->node_count++;
}

// Whether the node after `parent`, which must exist, is its child of that name.
static inline bool child_is_next(const struct tree *tree, uint32_t parent, uint32_t name) {
    return tree->nodes[parent + 1].parent == parent && tree->nodes[parent + 1].name == name;
}

// Returns the child of that name, adding it if it is new.
static inline uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t name) {
    uint32_t next = parent + 1;
    if (next == tree->node_count)
        return tree_append(tree, parent, name);
    return child_is_next(tree, parent, name) ? next : tree_distant_child(tree, parent, name);
}

// Adds all of another tree's nodes, with the names that `name_map` gives for theirs, no two of which may be
// the same. Returns each one's place in `into`, or NULL when memory has run out.
uint32_t *tree_import(struct tree *into, const struct tree *from, const uint32_t *name_map);

// Returns each node's distance from the root, or NULL when memory has run out.
uint32_t *node_depths(const struct node *nodes, size_t count);

#endif
