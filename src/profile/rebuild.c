#include "profile/rebuild.h"

// Frames that earlier filters emptied are left behind.
static uint8_t *find_live_nodes(const struct tree *tree) {
    uint8_t *live = array_new(tree->node_count, sizeof *live);
    for (size_t stack = 0; live && stack < tree->stack_count; stack++)
        for (uint32_t node = tree->stack_nodes[stack]; !live[node]; node = tree->nodes[node].parent)
            live[node] = true;
    return live;
}

static void place_nodes(struct profile *profile, struct tree *tree, uint32_t *node_map, frame_placer *place,
                        void *context) {
    const struct tree *old = &profile->tree;
    uint8_t *live = find_live_nodes(old);
    if (!live) {
        tree->fault = OUT_OF_MEMORY;
        return;
    }
    for (size_t node = 1; node < old->node_count; node++)
        if (live[node])
            node_map[node] = place(context, tree, node_map[old->nodes[node].parent], old->nodes[node].name);
    free(live);
    for (size_t stack = 0; stack < old->stack_count; stack++) {
        uint32_t *leaf = &node_map[old->stack_nodes[stack]];
        *leaf = profile_node_or_no_stack(profile, tree, *leaf);
    }
}

void rebuild_tree(struct profile *profile, uint32_t root, frame_placer *place, void *context) {
    struct tree *old = &profile->tree, tree;
    uint32_t *node_map = array_new(old->node_count, sizeof *node_map);
    if (tree_init(&tree, old->column_count, old->ordered) && node_map) {
        node_map[ROOT] = root;
        place_nodes(profile, &tree, node_map, place, context);
        tree_copy_stacks(&tree, old, node_map, 0);
    }
    if (!node_map || tree.fault) {
        old->fault = tree.fault ? tree.fault : OUT_OF_MEMORY;
        tree_destroy(&tree);
    } else {
        for (unsigned column = 0; column < old->column_count; column++)
            profile->filtered_out[column] += old->totals[column] - tree.totals[column];
        tree_destroy(old);
        *old = tree;
    }
    free(node_map);
}

static uint32_t place_renamed(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const uint32_t *name_map = context;
    return name_map[name] == DROPPED ? parent : tree_child(tree, parent, name_map[name]);
}

void rebuild_with_names(struct profile *profile, uint32_t *name_map) {
    rebuild_tree(profile, ROOT, place_renamed, name_map);
}
