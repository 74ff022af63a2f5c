// Follows an indented tree: a row's parent is the nearest earlier row with less indent, whatever the step.
#ifndef FLAMEC_READ_INDENT_H
#define FLAMEC_READ_INDENT_H

#include "profile/builder.h"

// Removes leading spaces, and returns how many. In a deep tree they are much of the file.
static inline size_t take_spaces(struct span *text) {
    size_t length = text->length;
    while (span_skip(text, "        "))
        continue;
    span_take(text, is_plain_space);
    return length - text->length;
}

struct indent_row {
    size_t indent;
    uint32_t name;      // ROOT_NAME for a row that is no frame, such as a thread's
    uint32_t leaf_name; // for its own weight, if that differs from `name`
    uint32_t labels;    // if they differ from its parent's
    struct amount amount;
    bool weight_is_total, count_is_total; // they include the rows below it
};

// A row whose children may still come.
struct open_row {
    struct indent_row row;
    uint32_t node;
    struct amount callees;
};

// Starts zeroed, but for the first group.
struct indent_stack {
    struct builder *builder;
    void (*add)(void *context, struct sample sample); // is given what each row has of its own
    void *context;

    struct open_row *rows;
    size_t count, capacity;
};

// Returns the parent that a row with that indent would have, or NULL.
const struct open_row *indent_find_parent(struct indent_stack *stack, size_t indent);

// Of a total, a row owns what its children leave, and never less than nothing.
void indent_add_row(struct indent_stack *stack, struct indent_row row);

// Ends all open rows, and frees them. More rows may follow.
void indent_finish(struct indent_stack *stack);

#endif
