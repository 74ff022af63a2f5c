#include "view/prune.h"

bool prune_chart(struct selection *selection, double least_weight) {
    const struct node *nodes = selection->nodes;
    uint32_t *shown_as = array_new(selection->node_count, sizeof *shown_as);
    uint64_t *totals = shown_as ? array_new(selection->node_count, sizeof *totals) : NULL;
    if (!totals) {
        free(shown_as);
        return false;
    }
    for (size_t stack = 0; stack < selection->stacks.count; stack++)
        totals[selection->stacks.leaves[stack]] = selection->stacks.weights[AFTER][stack];
    for (size_t node = selection->node_count; node-- > 1;)
        totals[nodes[node].parent] += totals[node];
    for (uint32_t node = 1; node < selection->node_count; node++) {
        uint32_t parent = nodes[node].parent;
        shown_as[node] = parent != ROOT && (double)totals[parent] < least_weight ? shown_as[parent] : node;
    }
    for (size_t sample = 0; sample < selection->chart.count; sample++)
        selection->chart.leaves[sample] = shown_as[selection->chart.leaves[sample]];
    free(shown_as);
    free(totals);
    return true;
}
