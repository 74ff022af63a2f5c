// libiberty does the work. A symbol comes in one of four forms:
//
//     _ZN4shop3addEi                          C++, and Rust's legacy scheme; macOS puts another _ in front
//     _RNvCs1234_4shop3add                    Rust's v0 scheme
//     _$LT$T$GT$::add::h5f1e2d3c4b5a6978      legacy Rust that a tool took for C++, and left half done
//     <T>::add::h5f1e2d3c4b5a6978             legacy Rust that lacks only the removal of its hash
#include "symbols/demangle.h"

#include <setjmp.h>

#ifndef WITHOUT_LIBIBERTY
// Debian has the header in a folder, and Fedora does not.
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
#endif

enum {
    // libiberty's use of the stack grows with a C++ symbol. Its own limit of 1,024 bytes is too low for
    // templates, and this one fits a thread's stack.
    LONGEST_CPP_SYMBOL = 4000,
    // A symbol refers back to its own parts, so a short one can stand for gigabytes.
    LONGEST_RESULT = 1 << 16,
    HASH_DIGITS = 16
};

#ifdef WITHOUT_LIBIBERTY

static bool add_demangled(const char *symbol, bool with_parameters, struct buffer *out) {
    (void)symbol, (void)with_parameters, (void)out;
    return false;
}

#else

struct output {
    struct buffer *text;
    size_t limit;
    jmp_buf give_up;
};

static void collect(const char *piece, size_t length, void *context) {
    struct output *output = context;
    buffer_add(output->text, (struct span){piece, length});
    if (output->text->length > output->limit || output->text->failed)
        longjmp(output->give_up, 1); // the callback has no other way to stop libiberty
}

typedef int demangler(const char *symbol, int options, demangle_callbackref callback, void *context);

static bool try_demangler(demangler *run, int options, const char *symbol, struct buffer *out) {
    const size_t start = out->length;
    struct output output = {.text = out, .limit = start + LONGEST_RESULT};
    if (setjmp(output.give_up) == 0) {
        if (run(symbol, options, collect, &output))
            return true;
    }
    out->length = start;
    return false;
}

static bool add_demangled(const char *symbol, bool with_parameters, struct buffer *out) {
    int cpp_options = DMGL_NO_RECURSE_LIMIT | (with_parameters ? DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP : 0);
    // A legacy Rust symbol is valid C++ too, so Rust goes first.
    return try_demangler(rust_demangle_callback, DMGL_NO_OPTS, symbol, out) ||
           (strlen(symbol) <= LONGEST_CPP_SYMBOL &&
            try_demangler(cplus_demangle_v3_callback, cpp_options, symbol, out));
}

#endif

static bool is_symbol_part(char c) {
    return is_word(c) || c == '$' || c == '.';
}

// The _ of a mark such as _[k] looks like the end of the symbol before it.
static void give_back_mark(struct span *symbol, struct span *rest) {
    if (span_starts(*rest, "[") && span_skip_last(symbol, "_"))
        *rest = (struct span){rest->at - 1, rest->length + 1};
}

// Removes the _Z or _R, and returns the letter; or returns 0. macOS adds an underscore, and some of its tools
// take both off.
static char take_scheme(struct span *text) {
    if (span_skip(text, "_Z") || span_skip(text, "__Z") || (span_starts(*text, "ZN") && span_skip(text, "Z")))
        return 'Z';
    return span_skip(text, "_R") || span_skip(text, "__R") ? 'R' : 0;
}

// The compiler's marks of a clone, such as .cold and .isra.0, follow a dot. Legacy Rust has dots within, and
// ends in E.
static struct span without_clone_marks(struct span symbol) {
    size_t hash = span_find_last(symbol, "17h");
    struct span after_hash = span_from(span_from(symbol, hash), strlen("17h") + HASH_DIGITS);
    if (span_starts(after_hash, "E"))
        return span_head(symbol, symbol.length - after_hash.length + 1);
    return span_head(symbol, span_find_byte(symbol, '.'));
}

static bool take_mangled(char scheme, struct span *text, bool with_parameters, struct buffer *out) {
    struct span body = span_take(text, is_symbol_part);
    give_back_mark(&body, text);
    struct buffer symbol = {0};
    buffer_add(&symbol, (struct span){(char[]){'_', scheme}, 2});
    buffer_add(&symbol, without_clone_marks(body));
    bool done = add_demangled(buffer_string(&symbol), with_parameters, out);
    out->failed |= symbol.failed;
    buffer_destroy(&symbol);
    return done;
}

// Returns where the last ::h and its 16 digits are, or NOT_FOUND.
static size_t find_rust_hash(struct span text) {
    size_t at = text.length > HASH_DIGITS && span_has(text, "::h") ? span_find_last(text, "::h") : NOT_FOUND;
    if (at == NOT_FOUND)
        return NOT_FOUND;
    struct span rest = span_from(text, at + strlen("::h"));
    bool has_digits = span_take(&rest, is_hex).length == HASH_DIGITS;
    return has_digits && (rest.length == 0 || !is_word(rest.at[0]) || span_starts(rest, "_[")) ? at
                                                                                               : NOT_FOUND;
}

static bool is_path_part(char c) {
    return is_symbol_part(c) || c == ':';
}

// libiberty takes only whole symbols, so a path with $LT$ and the like is mangled again for it.
static bool add_unescaped(struct span path, struct buffer *out) {
    struct span rest = path;
    if (span_take(&rest, is_path_part).length == 0 || rest.length)
        return false;
    struct buffer symbol = {0};
    buffer_add_string(&symbol, "_ZN");
    while (path.length) {
        struct span part = span_head(path, span_find(path, "::"));
        buffer_printf(&symbol, "%zu%.*s", part.length, SPAN_ARG(part));
        path = span_from(path, part.length + strlen("::"));
    }
    buffer_add_string(&symbol, "17h0123456789abcdefE");
    bool done = add_demangled(buffer_string(&symbol), false, out);
    out->failed |= symbol.failed;
    buffer_destroy(&symbol);
    return done;
}

static bool has_rust_escapes(struct span text) {
    return span_find_byte(text, '$') != NOT_FOUND && (span_has(text, "$LT$") || span_has(text, "$u7b$"));
}

static bool take_half_demangled(struct span *text, struct buffer *out) {
    size_t hash = find_rust_hash(*text);
    if (hash != NOT_FOUND) {
        struct span path = span_head(*text, hash);
        *text = span_from(*text, hash + strlen("::h") + HASH_DIGITS);
        if (span_skip(text, ".llvm."))
            span_take(text, is_hex);
        if (!add_unescaped(path, out))
            buffer_add(out, path);
        return true;
    }
    if (!has_rust_escapes(*text))
        return false;
    struct span path = span_take(text, is_path_part);
    give_back_mark(&path, text);
    return has_rust_escapes(path) && add_unescaped(path, out);
}

bool demangle(struct span *text, bool with_parameters, struct buffer *out) {
    struct span rest = *text;
    char scheme = take_scheme(&rest);
    bool done = scheme ? take_mangled(scheme, &rest, with_parameters, out) : take_half_demangled(&rest, out);
    if (done)
        *text = rest;
    return done;
}
