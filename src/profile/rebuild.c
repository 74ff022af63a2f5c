#include "profile/rebuild.h"

void move_samples(struct profile *profile, const uint32_t *node_map) {
    for (size_t i = 0; i < profile->series_count; i++)
        series_remap(&profile->series[i], &(struct row_map){.nodes = node_map});
}

// Frames that earlier filters emptied are left behind.
static uint8_t *find_live_nodes(const struct profile *profile) {
    const struct tree *tree = &profile->tree;
    uint8_t *live = array_new(tree->node_count, sizeof *live);
    for (size_t i = 0; live && i < profile->series_count; i++) {
        const struct series *series = &profile->series[i];
        for (size_t row = 0; row < series->row_count; row++)
            for (uint32_t node = series->nodes[row]; !live[node]; node = tree->nodes[node].parent)
                live[node] = true;
    }
    return live;
}

void rebuild_tree(struct profile *profile, uint32_t root, frame_placer *place, void *context) {
    struct tree *old = &profile->tree, tree;
    uint32_t *node_map = array_new(old->node_count, sizeof *node_map);
    uint8_t *live = find_live_nodes(profile);
    bool ready = tree_init(&tree) && node_map && live;
    if (ready) {
        node_map[ROOT] = root;
        for (size_t node = 1; node < old->node_count; node++)
            if (live[node])
                node_map[node] =
                    place(context, &tree, node_map[old->nodes[node].parent], old->nodes[node].name);
    }
    free(live);
    if (!ready || tree.fault || old->fault) {
        profile_fail(profile, tree.fault ? tree.fault : OUT_OF_MEMORY);
        tree_destroy(&tree);
    } else {
        tree_destroy(old);
        *old = tree;
        move_samples(profile, node_map);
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
