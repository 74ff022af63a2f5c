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

bool symbol_take_location(struct span text, struct native_frame *frame) {
    struct span file = text;
    if (!span_take_last(&file, is_digit).length || !span_skip_last(&file, ":"))
        return false;
    frame->file = file;
    frame->line = span_line_number(text);
    return true;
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

static bool is_kernel(struct span module) {
    static const char *const user_maps[] = {"[unknown", "[vdso", "[vsyscall", "[heap", "[stack", "[anon"};
    for (size_t i = 0; i < COUNT_OF(user_maps); i++)
        if (span_starts(module, user_maps[i]))
            return false;
    struct span file = span_basename(module), unpacked = span_head(file, span_find_last_byte(file, '.'));
    return span_starts(module, "[") || span_is(module, "kernel") || span_starts(file, "vmlinux") ||
           span_ends(file, ".ko") || span_ends(unpacked, ".ko");
}

static bool is_jit(struct span module) {
    struct span file = span_basename(module);
    return (span_starts(file, "jitted-") && span_ends(file, ".so")) ||
           (span_skip(&file, "perf-") && span_skip_last(&file, ".map") && span_is_digits(file));
}

static enum kind kind_of(const struct native_frame *frame) {
    if (frame->module.length == 0)
        return frame->kind;
    if (frame->kind == KIND_KERNEL || is_kernel(frame->module))
        return KIND_KERNEL;
    return is_jit(frame->module) ? KIND_JIT : KIND_NATIVE;
}

static void push_unknown(struct reading *reading, struct span address, struct span module, enum kind kind,
                         const char *mark) {
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add_byte(name, '[');
    buffer_add(name,
               module.length == 0 || span_is(module, "[unknown]") ? SPAN("unknown") : span_basename(module));
    if (reading->options->addrs)
        buffer_printf(name, " <%.*s>", SPAN_ARG(address));
    buffer_add_byte(name, ']');
    buffer_add_string(name, mark);
    id_list_push(&reading->frames, reading_name(reading, buffer_span(name), kind));
}

void symbol_push(struct reading *reading, struct native_frame frame) {
    enum kind kind = kind_of(&frame);
    const char *mark = "";
    if (reading->options->annotate && (kind == KIND_JIT || kind == KIND_KERNEL))
        mark = kind == KIND_JIT ? "_[j]" : "_[k]";
    struct span symbol = frame.symbol;
    if (symbol.length == 0 || span_is(symbol, "[unknown]")) {
        push_unknown(reading, frame.address, frame.module, kind, mark);
        return;
    }
    bool is_chain = is_inline_chain(symbol);
    for (size_t arrow; is_chain && (arrow = span_find_last(symbol, "->")) != NOT_FOUND; symbol.length = arrow)
        push_marked(reading, span_from(symbol, arrow + 2), KIND_INLINED, "_[i]");
    push_marked(reading, symbol, kind, mark);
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
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(text, starts[i]))
            return span_has(text, " ");
    struct span rest = text;
    span_take(&rest, is_plain_text);
    if (rest.length || span_has(text, "::") || span_starts(text, "TLS "))
        return false;
    size_t spaces = 0;
    for (size_t i = 1; i < text.length; i++)
        spaces += text.at[i] == ' ' && text.at[i - 1] != ' ';
    return spaces >= LEAST_SPACES;
}
