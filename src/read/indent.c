#include "read/indent.h"

static uint64_t own_part(uint64_t figure, bool is_total, uint64_t callees) {
    if (!is_total)
        return figure;
    return figure > callees ? figure - callees : 0;
}

static void close_row(struct indent_stack *stack) {
    const struct open_row *open = &stack->rows[--stack->count];
    const struct indent_row *row = &open->row;
    struct sample sample = {.node = open->node,
                            .labels = row->labels,
                            .weight =
                                own_part(row->amount.weight, row->weight_is_total, open->callees.weight),
                            .count = own_part(row->amount.count, row->count_is_total, open->callees.count)};
    if (sample.weight == 0 && sample.count == 0)
        return;
    if (row->leaf_name != ROOT_NAME)
        sample.node = builder_child(stack->builder, stack->count ? stack->rows[stack->count - 1].node : ROOT,
                                    row->leaf_name);
    stack->add(stack->context, sample);
}

const struct open_row *indent_find_parent(struct indent_stack *stack, size_t indent) {
    while (stack->count > 0 && stack->rows[stack->count - 1].row.indent >= indent)
        close_row(stack);
    return stack->count ? &stack->rows[stack->count - 1] : NULL;
}

void indent_add_row(struct indent_stack *stack, struct indent_row row) {
    indent_find_parent(stack, row.indent);
    if (stack->count == MAX_STACK_DEPTH || !ARRAY_RESERVE(stack->rows, stack->capacity, stack->count + 1) ||
        !stack->rows) {
        builder_fail(stack->builder, stack->count == MAX_STACK_DEPTH ? TOO_DEEP : OUT_OF_MEMORY);
        return;
    }
    uint32_t node = ROOT;
    if (stack->count) {
        struct open_row *parent = &stack->rows[stack->count - 1];
        parent->callees.weight = saturating_add(parent->callees.weight, row.amount.weight);
        parent->callees.count = saturating_add(parent->callees.count, row.amount.count);
        node = parent->node;
        if (row.labels == NO_LABELS)
            row.labels = parent->row.labels;
    }
    if (row.name != ROOT_NAME)
        node = builder_child(stack->builder, node, row.name);
    stack->rows[stack->count++] = (struct open_row){.row = row, .node = node};
}

void indent_finish(struct indent_stack *stack) {
    indent_find_parent(stack, 0);
    free(stack->rows);
    stack->rows = NULL;
    stack->capacity = 0;
}
