#include "read/indent.h"

static void close_rows(struct indent_stack *stack, struct tree *tree, size_t indent) {
    while (stack->count > 0 && stack->rows[stack->count - 1].indent >= indent) {
        const struct open_row *row = &stack->rows[--stack->count];
        uint64_t taken = row->inclusive ? row->callees : 0;
        tree_add(tree, row->node, row->weight > taken ? row->weight - taken : 0, NULL);
    }
}

uint32_t indent_add_row(struct indent_stack *stack, struct tree *tree, size_t indent, uint32_t name,
                        uint64_t weight, bool inclusive) {
    close_rows(stack, tree, indent);
    if (stack->count == MAX_STACK_DEPTH || !ARRAY_RESERVE(stack->rows, stack->capacity, stack->count + 1) ||
        !stack->rows) {
        tree->fault = stack->count == MAX_STACK_DEPTH ? TOO_DEEP : OUT_OF_MEMORY;
        return ROOT;
    }
    struct open_row *parent = stack->count ? &stack->rows[stack->count - 1] : NULL;
    if (parent)
        parent->callees = saturating_add(parent->callees, weight);
    uint32_t node = tree_child(tree, parent ? parent->node : ROOT, name);
    stack->rows[stack->count++] = (struct open_row){indent, node, weight, inclusive, 0};
    return node;
}

void indent_finish(struct indent_stack *stack, struct tree *tree) {
    close_rows(stack, tree, 0);
    free(stack->rows);
    *stack = (struct indent_stack){0};
}
