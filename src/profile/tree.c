#include "profile/tree.h"

#include "profile/names.h"

#define TOO_MANY "the profile has more than 500,000,000 frames or samples"

// A bound can be far too high, and address space is sometimes capped.
enum { MOST_EXPECTED_NODES = 1 << 24 };

static bool fail(struct tree *tree, const char *fault) {
    tree->fault = tree->fault ? tree->fault : fault;
    return false;
}

bool tree_init(struct tree *tree, unsigned column_count, bool ordered) {
    *tree = (struct tree){.column_count = column_count, .ordered = ordered};
    tree_append(tree, ROOT, ROOT_NAME);
    return !tree->fault;
}

void tree_destroy(struct tree *tree) {
    free(tree->nodes);
    hash_index_clear(&tree->later_children);
    free(tree->stack_nodes);
    free(tree->moments);
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        free(tree->weights[column]);
    *tree = (struct tree){0};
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

uint32_t tree_descend_leaf_first(struct tree *tree, uint32_t node, const struct id_list *names) {
    for (size_t i = names->count; i-- > 0;)
        node = tree_child(tree, node, names->ids[i]);
    return node;
}

void tree_widen(struct tree *tree, unsigned column_count) {
    for (; tree->column_count < column_count; tree->column_count++) {
        tree->weights[tree->column_count] = array_new(tree->stack_capacity, sizeof(uint64_t));
        if (!tree->weights[tree->column_count]) {
            fail(tree, OUT_OF_MEMORY);
            return;
        }
    }
}

static bool grow_stacks(struct tree *tree) {
    if (tree->fault || tree->stack_count >= MAX_NODES)
        return fail(tree, TOO_MANY);
    size_t capacity = tree->stack_capacity;
    bool grown =
        ARRAY_RESERVE(tree->stack_nodes, capacity, tree->stack_count + 1) &&
        (!tree->ordered || array_resize(&tree->moments, tree->stack_count, capacity, sizeof *tree->moments));
    for (unsigned column = 0; grown && column < tree->column_count; column++)
        grown = array_resize(&tree->weights[column], tree->stack_count, capacity, sizeof(uint64_t));
    if (!grown)
        return fail(tree, OUT_OF_MEMORY);
    tree->stack_capacity = capacity < MAX_NODES ? capacity : MAX_NODES;
    return true;
}

uint32_t tree_stack(struct tree *tree, uint32_t node, const struct moment *moment) {
    if (tree->nodes[node].stack_plus_one)
        return tree->nodes[node].stack_plus_one - 1;
    if (tree->stack_count == tree->stack_capacity && !grow_stacks(tree))
        return NO_ITEM;
    uint32_t stack = (uint32_t)tree->stack_count++;
    tree->stack_nodes[stack] = node;
    for (unsigned column = 0; column < tree->column_count; column++)
        tree->weights[column][stack] = 0;
    if (tree->ordered)
        tree->moments[stack] = moment ? *moment : (struct moment){.sequence = stack};
    else
        tree->nodes[node].stack_plus_one = stack + 1;
    return stack;
}

static bool weighs_nothing(const struct tree *tree, size_t stack) {
    for (unsigned column = 0; column < tree->column_count; column++)
        if (tree->weights[column][stack])
            return false;
    return true;
}

static void drop_empty_stacks(struct tree *tree) {
    size_t kept = 0;
    for (size_t stack = 0; stack < tree->stack_count; stack++) {
        uint32_t node = tree->stack_nodes[stack];
        if (weighs_nothing(tree, stack)) {
            tree->nodes[node].stack_plus_one = 0;
            continue;
        }
        tree->stack_nodes[kept] = node;
        for (unsigned column = 0; column < tree->column_count; column++)
            tree->weights[column][kept] = tree->weights[column][stack];
        if (tree->ordered)
            tree->moments[kept] = tree->moments[stack];
        else
            tree->nodes[node].stack_plus_one = (uint32_t)kept + 1;
        kept++;
    }
    tree->stack_count = kept;
}

void tree_keep_columns(struct tree *tree, unsigned first, unsigned count) {
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        if (column < first || column >= first + count)
            free(tree->weights[column]);
    for (unsigned column = 0; column < MAX_COLUMNS; column++) {
        tree->weights[column] = column < count ? tree->weights[first + column] : NULL;
        tree->totals[column] = column < count ? tree->totals[first + column] : 0;
    }
    tree->column_count = count;
    drop_empty_stacks(tree);
}

void tree_copy_stack(struct tree *into, uint32_t node, const struct tree *from, size_t stack,
                     unsigned first_column) {
    uint32_t row = tree_stack(into, node, from->ordered ? &from->moments[stack] : NULL);
    for (unsigned column = 0; column < from->column_count; column++)
        tree_weigh(into, row, first_column + column, from->weights[column][stack]);
}

void tree_copy_stacks(struct tree *into, const struct tree *from, const uint32_t *node_map,
                      unsigned first_column) {
    tree_widen(into, first_column + from->column_count);
    enum { LOOK_AHEAD = 8 };
    for (size_t stack = 0; stack < from->stack_count; stack++) {
        if (stack + LOOK_AHEAD < from->stack_count &&
            node_map[from->stack_nodes[stack + LOOK_AHEAD]] != DROPPED)
            __builtin_prefetch(&into->nodes[node_map[from->stack_nodes[stack + LOOK_AHEAD]]]);
        if (node_map[from->stack_nodes[stack]] != DROPPED)
            tree_copy_stack(into, node_map[from->stack_nodes[stack]], from, stack, first_column);
    }
    // A single weight may have wrapped around; its total has not.
    for (unsigned column = 0; column < from->column_count; column++)
        if (from->totals[column] > MAX_WEIGHT)
            into->totals[first_column + column] = UINT64_MAX;
}

void tree_move_stacks(struct tree *tree, const uint32_t *node_map, uint64_t dropped[]) {
    struct tree old = *tree;
    *tree = (struct tree){.nodes = old.nodes,
                          .node_count = old.node_count,
                          .node_capacity = old.node_capacity,
                          .later_children = old.later_children,
                          .ordered = old.ordered,
                          .column_count = old.column_count,
                          .fault = old.fault};
    old.nodes = NULL;
    old.later_children.slots = NULL;
    for (size_t stack = 0; stack < old.stack_count; stack++)
        tree->nodes[old.stack_nodes[stack]].stack_plus_one = 0;
    tree_copy_stacks(tree, &old, node_map, 0);
    for (unsigned column = 0; column < old.column_count; column++)
        dropped[column] = saturating_add(dropped[column], old.totals[column] - tree->totals[column]);
    tree_destroy(&old);
}

void tree_multiply(struct tree *tree, uint64_t factor) {
    for (unsigned column = 0; column < tree->column_count && factor != 1; column++) {
        for (size_t stack = 0; stack < tree->stack_count; stack++)
            tree->weights[column][stack] *= factor;
        tree->totals[column] = saturating_multiply(tree->totals[column], factor);
    }
}

struct sample {
    struct moment moment;
    uint32_t node, row;
};

static int compare_moments(const void *left, const void *right) {
    const struct moment *a = left, *b = right;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void tree_sort_samples(struct tree *tree) {
    size_t count = tree->stack_count;
    struct sample *samples = array_new(count, sizeof *samples);
    uint64_t *weights = array_new(count, sizeof *weights);
    if (!samples || !weights) {
        fail(tree, OUT_OF_MEMORY);
    } else if (count > 0) {
        for (uint32_t row = 0; row < count; row++)
            samples[row] = (struct sample){tree->moments[row], tree->stack_nodes[row], row};
        qsort(samples, count, sizeof *samples, compare_moments);
        for (size_t row = 0; row < count; row++) {
            tree->moments[row] = samples[row].moment;
            tree->stack_nodes[row] = samples[row].node;
        }
        for (unsigned column = 0; column < tree->column_count; column++) {
            for (size_t row = 0; row < count; row++)
                weights[row] = tree->weights[column][samples[row].row];
            memcpy(tree->weights[column], weights, count * sizeof *weights);
        }
    }
    free(samples);
    free(weights);
}

uint32_t *tree_depths(const struct tree *tree) {
    uint32_t *depths = array_new(tree->node_count, sizeof *depths);
    for (size_t node = 1; depths && node < tree->node_count; node++)
        depths[node] = depths[tree->nodes[node].parent] + 1;
    return depths;
}
