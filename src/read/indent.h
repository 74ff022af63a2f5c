// Follows an indented tree: a row's parent is the nearest earlier row with less indent, whatever the step.
#ifndef FLAMEC_READ_INDENT_H
#define FLAMEC_READ_INDENT_H

#include "profile/tree.h"

// A row whose children may still come.
struct open_row {
    size_t indent;
    uint32_t node;
    uint64_t weight;
    bool inclusive;   // the weight includes that of the rows below it
    uint64_t callees; // the sum of its children's inclusive weights
};

// Starts zeroed.
struct indent_stack {
    struct open_row *rows;
    size_t count, capacity;
};

// Adds a row and returns its node. A row weighs its own weight or, if that is inclusive, what its children
// leave of it, and never less than nothing.
uint32_t indent_add_row(struct indent_stack *stack, struct tree *tree, size_t indent, uint32_t name,
                        uint64_t weight, bool inclusive);

// Ends all open rows, and leaves the stack as new.
void indent_finish(struct indent_stack *stack, struct tree *tree);

#endif
