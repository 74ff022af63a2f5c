#include "read/native/symbol.h"

bool starts_with_any(struct span text, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (span_starts(text, starts[i]))
            return true;
    return false;
}

struct span symbol_without_offset(struct span symbol) {
    struct span rest = symbol;
    return span_take_last(&rest, is_hex).length && span_skip_last(&rest, "+0x") ? rest : symbol;
}

size_t opening_bracket(struct span text) {
    size_t depth = 0;
    for (size_t at = span_ends(text, ")") ? text.length : 0; at-- > 0;) {
        depth += text.at[at] == ')';
        if (text.at[at] == '(' && --depth == 0)
            return at;
    }
    return NOT_FOUND;
}

struct span symbol_take_module(struct span text, struct span *module) {
    size_t open = opening_bracket(text);
    *module = SPAN("");
    if (open == NOT_FOUND || (open > 0 && !is_space(text.at[open - 1])))
        return text;
    *module = span_from(span_head(text, text.length - 1), open + 1);
    span_skip_last(module, " (deleted)");
    return span_trim_end(span_head(text, open));
}

static bool is_class_part(char c) {
    return is_word(c) || c == '$';
}

static bool is_jvm_class(struct span symbol) {
    return span_skip(&symbol, "L") && span_take(&symbol, is_class_part).length &&
           (span_starts(symbol, "/") || span_starts(symbol, ";"));
}

static struct span without_clone_mark(struct span symbol) {
    size_t open = opening_bracket(symbol);
    bool marked = open != NOT_FOUND && open > 0 && span_starts(span_from(symbol, open - 1), " (.");
    return marked ? span_head(symbol, open - 1) : symbol;
}

static bool skip_qualifier(struct span *symbol) {
    size_t bracket = span_ends(*symbol, "]") ? span_find_last_byte(*symbol, '[') : NOT_FOUND;
    if (bracket != NOT_FOUND && bracket > 0 && span_starts(span_from(*symbol, bracket - 1), " [clone ")) {
        symbol->length = bracket - 1;
        return true;
    }
    return span_skip_last(symbol, " const") || span_skip_last(symbol, " volatile") ||
           span_skip_last(symbol, " &&") || span_skip_last(symbol, " &");
}

static bool ends_in_operator(struct span text) {
    return span_is(span_take_last(&text, is_word), "operator");
}

struct span symbol_signature(struct span symbol) {
    if (is_jvm_class(symbol))
        return span_from(symbol, 1);
    symbol = without_clone_mark(symbol);
    return span_ends(symbol, "]") ? span_head(symbol, span_find(symbol, " [clone ")) : symbol;
}

struct span symbol_trim(struct span symbol) {
    if (is_jvm_class(symbol))
        return span_from(span_head(symbol, span_find_byte(symbol, '(')), 1);
    symbol = without_clone_mark(symbol);
    struct span call = symbol;
    while (skip_qualifier(&call))
        continue;
    size_t open = opening_bracket(call);
    struct span name = span_trim_end(span_head(call, open));
    return open == NOT_FOUND || name.length == 0 || ends_in_operator(name) ? symbol : name;
}

static bool is_plain_text(char c) {
    return is_word(c) || (c && strchr(" .,:!'\"-=%", c));
}

// Symbols have spaces too, as in `operator new`, `TLS init function for x` and `vtable chunks`, but a longer
// run of words with no bracket or :: is a sentence.
bool symbol_is_prose(struct span text) {
    enum { LEAST_SPACES = 3 };
    static const char *const starts[] = {"at ",   "File \"",   "Caused by: ", "... ",    "WARN",
                                         "ERROR", "Warning: ", "warning: ",   "Error: ", "error: "};
    if (span_find_byte(text, ' ') == NOT_FOUND)
        return false;
    if (starts_with_any(text, starts, COUNT_OF(starts)))
        return true;
    struct span rest = text;
    span_take(&rest, is_plain_text);
    if (rest.length || span_has(text, "::") || span_starts(text, "TLS "))
        return false;
    size_t spaces = 0;
    for (size_t i = 1; i < text.length; i++)
        spaces += text.at[i] == ' ' && text.at[i - 1] != ' ';
    return spaces >= LEAST_SPACES;
}
