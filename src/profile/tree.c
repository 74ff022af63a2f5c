#include "profile/tree.h"

#include "profile/names.h"

// A bound can be far too high, and address space is sometimes capped.
enum { MOST_EXPECTED_NODES = 1 << 24 };

static bool fail(struct tree *tree, const char *fault) {
    tree->fault = tree->fault ? tree->fault : fault;
    return false;
}

bool tree_init(struct tree *tree) {
    *tree = (struct tree){0};
    tree_append(tree, ROOT, ROOT_NAME);
    return !tree->fault;
}

void tree_destroy(struct tree *tree) {
    free(tree->nodes);
    hash_index_clear(&tree->later_children);
    *tree = (struct tree){0};
}

void tree_reindex(struct tree *tree) {
    for (uint32_t child = 1; child < tree->node_count && !tree->fault; child++) {
        const struct node *node = &tree->nodes[child];
        if (tree->nodes[node->parent].first_child != child &&
            !hash_index_add(&tree->later_children, child_hash(node->parent, node->name), child))
            fail(tree, OUT_OF_MEMORY);
    }
}

bool tree_grow_nodes(struct tree *tree) {
    if (tree->fault || tree->node_count >= MAX_NODES)
        return fail(tree, TOO_MANY);
    if (!ARRAY_RESERVE(tree->nodes, tree->node_capacity, tree->node_count + 1))
        return fail(tree, OUT_OF_MEMORY);
    tree->node_capacity = tree->node_capacity < MAX_NODES ? tree->node_capacity : MAX_NODES;
    return true;
}

void tree_expect_nodes(struct tree *tree, uint64_t most) {
    if (most > tree->node_capacity && most <= MOST_EXPECTED_NODES &&
        array_resize(&tree->nodes, tree->node_count, most, sizeof *tree->nodes))
        tree->node_capacity = most;
}

uint32_t tree_later_child(struct tree *tree, uint32_t parent, uint32_t name) {
    uint32_t hash = child_hash(parent, name);
    size_t probe = hash;
    uint32_t child;
    while ((child = hash_index_next(&tree->later_children, hash, &probe)) != NO_ITEM)
        if (tree->nodes[child].name == name && tree->nodes[child].parent == parent)
            return child;
    child = tree->fault ? ROOT : tree_append(tree, parent, name);
    if (child != ROOT && !hash_index_add(&tree->later_children, hash, child))
        fail(tree, OUT_OF_MEMORY);
    return child;
}

// A node that starts a run of only children is the one that will need a look-up.
static void prefetch_import(const struct tree *into, const struct node *node, size_t mapped,
                            const uint32_t *node_map, const uint32_t *name_map) {
    if (node->parent < mapped) {
        __builtin_prefetch(&into->nodes[node_map[node->parent]]);
        hash_index_prefetch(&into->later_children, child_hash(node_map[node->parent], name_map[node->name]));
    }
}

uint32_t *tree_import(struct tree *into, const struct tree *from, const uint32_t *name_map) {
    enum { LOOK_AHEAD = 24 };
    const struct node *nodes = from->nodes;
    size_t count = from->node_count;
    uint32_t *node_map = array_new(count, sizeof *node_map);
    for (size_t node = 1; node_map && node < count; node++) {
        if (node + 2 * LOOK_AHEAD < count) {
            __builtin_prefetch(&node_map[nodes[node + 2 * LOOK_AHEAD].parent]);
            prefetch_import(into, &nodes[node + LOOK_AHEAD], node, node_map, name_map);
        }
        node_map[node] = tree_child(into, node_map[nodes[node].parent], name_map[nodes[node].name]);
    }
    return node_map;
}

uint32_t *node_depths(const struct node *nodes, size_t count) {
    uint32_t *depths = array_new(count, sizeof *depths);
    for (size_t node = 1; depths && node < count; node++)
        depths[node] = depths[nodes[node].parent] + 1;
    return depths;
}
