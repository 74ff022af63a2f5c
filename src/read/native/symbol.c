#include "read/native/symbol.h"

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

static bool is_inline_chain(struct span symbol) {
    if (!span_has(symbol, "->") || span_has(symbol, " "))
        return false;
    for (;;) {
        struct span piece = span_head(symbol, span_find(symbol, "->"));
        if (!span_has(piece, "::") || span_ends(piece, "operator"))
            return false;
        if (piece.length == symbol.length)
            return true;
        symbol = span_from(symbol, piece.length + 2);
    }
}

static void push_marked(struct reading *reading, struct span symbol, enum kind kind, const char *mark) {
    struct span name = symbol_trim(symbol);
    if (mark[0]) {
        buffer_add(buffer_clear(&reading->scratch), name);
        buffer_add_string(&reading->scratch, mark);
        name = buffer_span(&reading->scratch);
    }
    id_list_push(&reading->frames, reading_name(reading, name, kind));
}

void symbol_push(struct reading *reading, struct span symbol, enum kind kind, const char *mark) {
    bool is_chain = is_inline_chain(symbol);
    for (size_t arrow; is_chain && (arrow = span_find_last(symbol, "->")) != NOT_FOUND; symbol.length = arrow)
        push_marked(reading, span_from(symbol, arrow + 2), KIND_INLINED, "_[i]");
    push_marked(reading, symbol, kind, mark);
}
