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
    hash_index_clear(&tree->distant_children);
    *tree = (struct tree){0};
}

static inline uint32_t child_hash(uint32_t parent, uint32_t name) {
    return hash_integer((uint64_t)parent << 32 | name);
}

void tree_drop_index(struct tree *tree) {
    hash_index_clear(&tree->distant_children);
    tree->first_unindexed = ROOT + 1;
}

static void complete_index(struct tree *tree) {
    for (size_t child = tree->first_unindexed; child != ROOT && child < tree->node_count; child++) {
        struct node node = tree->nodes[child];
        if (node.parent != child - 1 &&
            !hash_index_add(&tree->distant_children, child_hash(node.parent, node.name), (uint32_t)child)) {
            fail(tree, OUT_OF_MEMORY);
            break;
        }
    }
    tree->first_unindexed = ROOT;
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

static inline uint32_t find_in_index(const struct tree *tree, struct node wanted, uint32_t hash) {
    size_t probe = hash;
    for (uint32_t child; (child = hash_index_next(&tree->distant_children, hash, &probe)) != NO_ITEM;)
        if (tree->nodes[child].name == wanted.name && tree->nodes[child].parent == wanted.parent)
            return child;
    return ROOT;
}

uint32_t tree_distant_child(struct tree *tree, uint32_t parent, uint32_t name) {
    if (tree->first_unindexed)
        complete_index(tree);
    uint32_t hash = child_hash(parent, name), child = find_in_index(tree, (struct node){name, parent}, hash);
    if (child != ROOT || tree->fault)
        return child;
    child = tree_append(tree, parent, name);
    if (child != ROOT && !hash_index_add(&tree->distant_children, hash, child))
        fail(tree, OUT_OF_MEMORY);
    return child;
}

// ---- Importing

// Among the first `known` nodes. Returns ROOT if there is none.
static inline uint32_t find_known(const struct tree *tree, struct node wanted, size_t known) {
    uint32_t next = wanted.parent + 1;
    if (next >= known)
        return ROOT;
    if (child_is_next(tree, wanted.parent, wanted.name))
        return next;
    return find_in_index(tree, wanted, child_hash(wanted.parent, wanted.name));
}

// Only a node whose parent is among the known ones will need a look-up.
static inline void prefetch_import(const struct tree *into, struct node node, size_t known) {
    if (node.parent < known) {
        __builtin_prefetch(&into->nodes[node.parent + 1]);
        hash_index_prefetch(&into->distant_children, child_hash(node.parent, node.name));
    }
}

static inline struct node mapped_node(struct node node, const uint32_t *node_map, const uint32_t *name_map) {
    return (struct node){name_map[node.name], node_map[node.parent]};
}

// The new nodes differ from each other, so they are not looked up, and go into the index only if it is needed
// again.
uint32_t *tree_import(struct tree *into, const struct tree *from, const uint32_t *name_map) {
    enum { NODES_A_BATCH = 1024 };
    complete_index(into);
    const struct node *nodes = from->nodes;
    size_t count = from->node_count, known = into->node_count;
    uint32_t *node_map = array_new(count, sizeof *node_map);
    for (size_t first = ROOT + 1, end; node_map && first < count; first = end) {
        end = first + NODES_A_BATCH < count ? first + NODES_A_BATCH : count;
        // The nodes whose parents came before this batch can all wait for their memory together.
        uint32_t early[NODES_A_BATCH];
        size_t early_count = 0;
        for (size_t node = first; node < end; node++) {
            early[early_count] = (uint32_t)node;
            early_count += nodes[node].parent < first;
        }
        for (size_t i = 0; i < early_count; i++)
            __builtin_prefetch(&node_map[nodes[early[i]].parent]);
        for (size_t i = 0; i < early_count; i++)
            prefetch_import(into, mapped_node(nodes[early[i]], node_map, name_map), known);
        for (size_t node = first; node < end; node++) {
            struct node own = mapped_node(nodes[node], node_map, name_map);
            uint32_t found = find_known(into, own, known);
            node_map[node] = found != ROOT ? found : tree_append(into, own.parent, own.name);
        }
    }
    into->first_unindexed = known;
    return node_map;
}

uint32_t *node_depths(const struct node *nodes, size_t count) {
    uint32_t *depths = array_new(count, sizeof *depths);
    for (size_t node = 1; depths && node < count; node++)
        depths[node] = depths[nodes[node].parent] + 1;
    return depths;
}
