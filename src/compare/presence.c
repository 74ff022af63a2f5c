#include "compare/presence.h"

void presence_destroy(struct presence *presence) {
    free(presence->of_node);
    free(presence->of_name);
    free(presence->roots.ids);
}

bool presence_find(struct presence *presence, const struct selection *selection) {
    free(presence->of_node);
    free(presence->of_name);
    presence->name_count = names_count(selection->names);
    presence->roots.count = 0;
    uint8_t *of_node = presence->of_node = array_new(selection->node_count, sizeof *of_node);
    uint8_t *of_name = presence->of_name = array_new(presence->name_count, sizeof *of_name);
    if (!of_node || !of_name)
        return false;
    const struct node *nodes = selection->nodes;
    const struct stacks *stacks = &selection->stacks;
    for (size_t stack = 0; stack < stacks->count; stack++)
        of_node[stacks->leaves[stack]] =
            (stacks->weights[AFTER][stack] ? ON_AFTER : 0) | (stacks->weights[BEFORE][stack] ? ON_BEFORE : 0);
    for (uint32_t node = (uint32_t)selection->node_count - 1; node > ROOT; node--) {
        uint8_t sides = of_node[node];
        of_node[nodes[node].parent] |= sides;
        of_name[nodes[node].name] |= sides;
        if (nodes[node].parent == ROOT && sides)
            id_list_push(&presence->roots, node);
    }
    return !presence->roots.failed;
}

uint32_t *root_of_each_node(const struct selection *selection) {
    uint32_t *roots = array_new(selection->node_count, sizeof *roots);
    for (uint32_t node = ROOT + 1; roots && node < selection->node_count; node++) {
        uint32_t parent = selection->nodes[node].parent;
        roots[node] = parent == ROOT ? node : roots[parent];
    }
    return roots;
}
