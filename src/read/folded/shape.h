// Any line that ends in a number could be a stack with a weight. This tells how much it looks like one.
#ifndef FLAMEC_READ_FOLDED_SHAPE_H
#define FLAMEC_READ_FOLDED_SHAPE_H

#include "base/span.h"

enum shape {
    SHAPE_STACK,  // main;parse 5
    SHAPE_NAME,   // parse 5
    SHAPE_NUMBER, // 2024 5, or 0x4010 5
    SHAPE_TABLE,  // Samples: 5, or a row of columns
    SHAPE_PROSE,  // command terminated with exit code 137
    SHAPE_COUNT
};

// Both take a line less its last number.
enum shape shape_of_unusual(struct span text);

static inline enum shape shape_of(struct span text) {
    size_t semicolon = span_find_byte(text, ';');
    bool is_usual = semicolon != NOT_FOUND && !span_starts(span_from(text, semicolon), "; ");
    return is_usual ? SHAPE_STACK : shape_of_unusual(text);
}

// Whether input with so many lines of each shape, and so many that end in no number, is folded stacks.
bool shapes_are_stacks(const uint64_t counts[SHAPE_COUNT], uint64_t other_lines);

#endif
