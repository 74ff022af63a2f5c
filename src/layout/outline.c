#include "layout/outline.h"

#include "layout/chart.h"

enum {
    FEW_SIBLINGS = 12
};

struct sibling {
    uint64_t width; // 0 when ordering by name
    const struct dictionary_entry *name;
    uint32_t frame;
};

struct sorter {
    struct sibling *siblings;
    size_t capacity;
};

static int compare_siblings(const void *left, const void *right) {
    const struct sibling *a = left, *b = right;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return strcmp(a->name->text, b->name->text);
}

static void sort_siblings(struct sibling *siblings, size_t count) {
    if (count > FEW_SIBLINGS) {
        qsort(siblings, count, sizeof *siblings, compare_siblings);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        struct sibling next = siblings[sorted];
        size_t at = sorted;
        for (; at > 0 && compare_siblings(&siblings[at - 1], &next) > 0; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = next;
    }
}

static bool sort_children(struct outline *outline, uint32_t frame, enum order order, struct sorter *sorter) {
    size_t count = 0;
    FOR_EACH_CHILD (child, outline, frame) {
        if (!ARRAY_RESERVE(sorter->siblings, sorter->capacity, count + 1))
            return false;
        sorter->siblings[count++] =
            (struct sibling){order == ORDER_WIDTH ? frame_width(outline, child) : 0,
                             &outline->names->clean.entries[frame_name(outline, child)], child};
    }
    sort_siblings(sorter->siblings, count);
    uint32_t *link = &outline->links[frame].first_child;
    for (size_t i = 0; i < count; i++) {
        *link = sorter->siblings[i].frame;
        link = &outline->links[*link].next_sibling;
    }
    *link = ROOT;
    return true;
}

// From the last node to the first: by a node's turn, all its children have added themselves to it.
static bool link_frames(struct outline *outline, enum order order) {
    struct sorter sorter = {0};
    struct links *links = outline->links;
    bool sorts = order == ORDER_WIDTH || order == ORDER_NAME, linked = true;
    for (uint32_t frame = (uint32_t)outline->node_count; linked && frame-- > 0;) {
        uint32_t first = links[frame].first_child, parent = outline->nodes[frame].parent;
        if (sorts && first != ROOT && links[first].next_sibling != ROOT)
            linked = sort_children(outline, frame, order, &sorter);
        if (frame == ROOT || frame_size(outline, frame) == 0)
            continue;
        for (unsigned column = 0; column < outline->column_count; column++)
            outline->totals[column][parent] += outline->totals[column][frame];
        links[frame].next_sibling = links[parent].first_child;
        links[parent].first_child = frame;
        outline->frame_count++;
    }
    free(sorter.siblings);
    return linked;
}

const char *outline_init(struct outline *outline, const struct profile *profile, enum order order) {
    const struct tree *tree = &profile->tree;
    *outline =
        (struct outline){.names = &profile->names, .column_count = tree->column_count, .frame_count = 1};
    if (order == ORDER_TIME) {
        chart_unroll(outline, tree);
        tree = &outline->own_nodes;
    }
    if (tree->fault)
        return tree->fault;
    outline->nodes = tree->nodes;
    outline->node_count = tree->node_count;
    for (unsigned column = 0; column < tree->column_count; column++) {
        uint64_t *totals = outline->totals[column] = array_new(tree->node_count, sizeof *totals);
        if (!totals)
            return OUT_OF_MEMORY;
        for (size_t stack = 0; stack < tree->stack_count; stack++)
            totals[tree->stack_nodes[stack]] += tree->weights[column][stack];
    }
    outline->links = array_new(tree->node_count, sizeof *outline->links);
    return outline->links && link_frames(outline, order) ? NULL : OUT_OF_MEMORY;
}

void outline_destroy(struct outline *outline) {
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        free(outline->totals[column]);
    free(outline->links);
    free(outline->gaps);
    tree_destroy(&outline->own_nodes);
}
