#include "read/folded/shape.h"

#include "read/log_prefix.h"

// Signatures have many words too: `non-virtual thunk to Shop::add(int const&)`, `block in <main> - a.rb:3`.
static bool looks_like_code(struct span text) {
    for (size_t i = 1; i < text.length; i++)
        if (text.at[i] == '(' && is_word(text.at[i - 1]))
            return true;
    // `main (at shop.c:6)` ends in its place.
    struct span place = text;
    if (span_skip_last(&place, ")") && span_line_number(place).length && span_has(place, "."))
        return true;
    return span_has(text, "::") || span_has(text, "<");
}

// Four words, counting the number that the line ends in. Two start with a letter, or it is a row of figures.
static bool is_prose(struct span text) {
    size_t words = 1, lettered = 0;
    for (struct span rest = text; rest.length; span_take(&rest, is_space)) {
        words++;
        lettered += is_letter(span_take(&rest, is_not_space).at[0]);
    }
    return words >= 4 && lettered >= 2 && !looks_like_code(text);
}

static bool is_number_or_space(char c) {
    return is_digit(c) || c == '.' || is_space(c);
}

static bool is_table_row(struct span text) {
    // A number at the end may be the first weight of a differential.
    span_take_last(&text, is_number_or_space);
    bool is_key = text.length && strchr(",:=|", text.at[text.length - 1]) && !span_has(text, "[");
    return is_key || span_starts(text, "#") || span_has(text, "  ") || span_has(text, "\t") ||
           span_has(text, "\" \"");
}

enum shape shape_of_unusual(struct span text) {
    // Sentences and source code have a space after a semicolon, as few stacks do.
    if (span_has(text, ";"))
        return log_prefix_of(text).length ? SHAPE_PROSE : SHAPE_NAME;
    if (is_prose(text))
        return SHAPE_PROSE;
    if (is_table_row(text))
        return SHAPE_TABLE;
    return text.length == 0 || is_digit(text.at[0]) ? SHAPE_NUMBER : SHAPE_NAME;
}

bool shapes_are_stacks(const uint64_t counts[SHAPE_COUNT], uint64_t other_lines) {
    enum { FEW = 2 };
    uint64_t likely = counts[SHAPE_STACK] + counts[SHAPE_NAME];
    uint64_t unlikely = counts[SHAPE_TABLE] + counts[SHAPE_PROSE], numbers = counts[SHAPE_NUMBER];
    // Little else ends in a number after semicolons, so stacks count even behind a long preamble.
    uint64_t stacks = counts[SHAPE_STACK];
    if (stacks > 0 && stacks * 2 >= likely + unlikely + numbers)
        return true;
    // A profile that is mostly one frame deep has only its regularity to show.
    if (numbers > FEW)
        unlikely += numbers;
    else
        likely += numbers;
    return likely >= unlikely + other_lines && (other_lines <= FEW || other_lines * 4 <= likely);
}
