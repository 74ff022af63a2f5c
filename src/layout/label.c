// A name that is too long loses its least telling parts first, and only as many as it must:
//
//   src/ui::Menu::draw<Dark>(int)
//   ui::Menu::draw<Dark>(int)       directories, and packages that are written with slashes
//   ui::Menu::draw(int)             template arguments
//   Menu::draw(int)                 packages and namespaces
//   Menu::draw                      parameters
//   draw                            the class or module
//   dr…
//
// Each step takes one pass, and shortens the text in place.
#include "layout/label.h"

#include "base/text.h"

enum { RUST_HASH_DIGITS = 16 };

// What may follow a dot without being a name: a file's extension, or a compiler's mark on a clone.
static const char *const SUFFIXES[] = {"c",    "cc",   "cpp",       "h",    "go",   "rs",      "java", "js",
                                       "mjs",  "ts",   "py",        "rb",   "php",  "so",      "dll",  "exe",
                                       "cold", "part", "constprop", "isra", "llvm", "lto_priv"};

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static bool starts_word(char c) {
    return is_letter(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool is_name_part(char c) {
    return starts_word(c) || is_digit(c) || c == '$';
}

static size_t drop_directories(char *text, size_t length) {
    size_t kept = 0, path_start = 0;
    for (size_t at = 0; at < length; at++) {
        char c = text[kept++] = text[at];
        if (!is_name_part(c) && !is_one_of(c, ".@~+-/\\"))
            path_start = kept;
        else if (is_one_of(c, "/\\") && at + 1 < length && starts_word(text[at + 1]))
            kept = path_start;
    }
    return kept;
}

// Drops the brackets that follow a name. Those in `operator<`, `(anonymous)` and `Foo.<init>` are the name.
static size_t drop_brackets(char *text, size_t length, char open, char close) {
    size_t kept = 0, kept_outside = 0, depth = 0;
    char previous = 0;
    for (size_t at = 0; at < length; at++) {
        char c = text[at];
        if (depth == 0)
            kept_outside = kept;
        bool follows_name = is_name_part(previous) || previous == ')';
        if (c == open && (depth > 0 || (follows_name && !span_ends((struct span){text, kept}, "operator"))))
            depth++;
        text[kept++] = c;
        if (c == close && previous != '-' && depth > 0 && --depth == 0)
            kept = kept_outside;
        previous = c;
    }
    return kept;
}

static bool starts_segment(struct span rest) {
    if (rest.length == 0 || !(starts_word(rest.at[0]) || is_one_of(rest.at[0], "$~(")))
        return false;
    struct span word = span_take(&rest, is_name_part);
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++)
        if (span_is(word, SUFFIXES[i]))
            return false;
    return !(span_skip(&word, "h") && span_take(&word, is_hex).length >= RUST_HASH_DIGITS);
}

// Keeps the last one or two parts of a qualified name. What follows a space may be prose or a file, so only
// `::` divides it, until a class turns up, as in `void org.Menu.draw`.
static size_t keep_segments(char *text, size_t length, size_t count) {
    size_t starts[2] = {0, 0}, depth = 0; // the last first
    bool spaced = false;
    for (size_t at = 0; at < length; at++) {
        char c = text[at];
        if (depth == 0 && c == '.' && at + 1 < length && text[at + 1] >= 'A' && text[at + 1] <= 'Z')
            spaced = false;
        if (is_one_of(c, "<([{"))
            depth++;
        else if (depth > 0)
            depth -= is_one_of(c, ">)]}");
        else if (c == ' ')
            spaced = true;
        else if (at > 0 && (spaced ? c == ':' && text[at - 1] == ':' : is_one_of(c, ".:`#")) &&
                 starts_segment((struct span){text + at + 1, length - at - 1})) {
            starts[1] = starts[0];
            starts[0] = at + 1;
        }
    }
    memmove(text, text + starts[count - 1], length - starts[count - 1]);
    return length - starts[count - 1];
}

static size_t drop_template_arguments(char *text, size_t length) {
    return drop_brackets(text, length, '<', '>');
}

static size_t drop_packages(char *text, size_t length) {
    return keep_segments(text, length, 2);
}

static size_t drop_parameters(char *text, size_t length) {
    return drop_brackets(text, length, '(', ')');
}

static size_t drop_class(char *text, size_t length) {
    return keep_segments(text, length, 1);
}

static size_t (*const SHORTENINGS[])(char *text, size_t length) = {
    drop_directories, drop_template_arguments, drop_packages, drop_parameters, drop_class};

static bool fits(struct span text, size_t columns) {
    return text_prefix(text, columns).length == text.length;
}

size_t label_fit(struct buffer *out, struct span name, size_t columns) {
    char *text = buffer_reserve(out, name.length);
    if (!text || name.length == 0 || columns == 0)
        return 0;
    struct span label = {memcpy(text, name.at, name.length), name.length};
    for (size_t step = 0; step < COUNT_OF(SHORTENINGS) && !fits(label, columns); step++)
        label.length = SHORTENINGS[step](text, label.length);
    bool cut = !fits(label, columns);
    if (cut)
        label = text_prefix(label, columns - 1);
    size_t width = text_width(label) + cut;
    out->length += label.length;
    buffer_add_string(out, cut ? "…" : "");
    return width;
}
