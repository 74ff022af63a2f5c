// Turns the text `root;child;leaf` into a node of the call tree. This is flamec's hottest loop.
#ifndef FLAMEC_READ_FOLDED_STACK_H
#define FLAMEC_READ_FOLDED_STACK_H

#include "profile/builder.h"

// Starts zeroed, and serves one builder.
struct stack_parser {
    struct guesses *guesses; // for each name, the callees that are likely to follow it
    size_t guess_count, guess_capacity;
    struct span previous; // the last stack's text
    struct step *steps;   // and its frames
    size_t step_count, step_capacity;
};

void stack_parser_destroy(struct stack_parser *parser);

// The text must stay where it is until the next call, or until stack_parser_forget.
uint32_t stack_parse(struct stack_parser *parser, struct builder *builder, struct span stack);

static inline void stack_parser_forget(struct stack_parser *parser) {
    parser->previous.length = 0;
}

#endif
