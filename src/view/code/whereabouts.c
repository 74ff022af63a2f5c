#include "view/code/whereabouts.h"

#include "profile/java_package.h"

enum { LONGEST_EXTENSION = 4 };

// ---- Files and binaries in names

static struct span without_line_and_column(struct span place) {
    for (int i = 0; i < 2; i++) {
        struct span rest = place;
        if (span_take_last(&rest, is_digit).length && span_skip_last(&rest, ":"))
            place = rest;
    }
    return place;
}

static bool looks_like_file(struct span text) {
    if (span_starts(text, "node:") || span_starts(text, "<frozen "))
        return true;
    size_t extension = span_take_last(&text, is_letter).length;
    return extension > 0 && extension <= LONGEST_EXTENSION && span_ends(text, ".");
}

// The part of the name in which a profiler would have put a file.
static struct span place_in_name(struct span name) {
    if (span_skip_last(&name, ")")) {
        size_t open = span_find_last_byte(name, '(');
        struct span inside = span_from(name, open);
        bool stands_apart = open != NOT_FOUND && span_ends(span_head(name, open), " ");
        return span_skip(&inside, "(anonymous ") ? inside : stands_apart ? span_from(inside, 1) : SPAN("");
    }
    if (span_find_byte(name, ':') == NOT_FOUND)
        return SPAN("");
    if (span_skip(&name, "py::"))
        return span_from(name, span_find_byte(name, ':') + 1);
    // Austin has the file first.
    if (span_starts(name, "<frozen ") || span_has(span_head(name, span_find_byte(name, ' ')), ".py:"))
        return span_head(name, span_find_byte(name, ':'));
    // V8's names end in a place that has a line.
    if (without_line_and_column(name).length == name.length || span_find_byte(name, ' ') == NOT_FOUND)
        return SPAN("");
    return span_from(name, span_find_last_byte(name, ' ') + 1);
}

static struct span binary_in_name(struct span name) {
    if (span_starts(name, "/"))
        return span_has(name, ".so") ? name : SPAN("");
    if (span_starts(name, "[") && span_ends(name, "]"))
        return span_has(name, ".so") ? (struct span){name.at + 1, name.length - 2} : SPAN("");
    size_t backtick = span_find_byte(name, '`');
    // .NET has one in List`1.
    bool is_module = backtick != NOT_FOUND && backtick + 1 < name.length &&
                     (!is_digit(name.at[backtick + 1]) || span_starts(span_from(name, backtick), "`0x"));
    return is_module ? span_head(name, backtick) : SPAN("");
}

struct origin origin_with_name(struct origin origin, struct span name) {
    struct span place = origin.file.length ? SPAN("") : place_in_name(name);
    if (place.length) {
        struct span file = without_line_and_column(place);
        span_skip(&file, "file://");
        origin.file = looks_like_file(file) ? file : SPAN("");
    }
    if (origin.module.length == 0)
        origin.module = binary_in_name(name);
    return origin;
}

bool is_jit_map(struct span module) {
    return span_ends(module, ".map") || span_starts(span_basename(module), "jitted-");
}

// ---- Packages in names

struct span without_return_type(struct span name) {
    if (span_find_byte(name, ' ') == NOT_FOUND)
        return name;
    size_t start = 0, depth = 0;
    for (size_t at = 0; at < name.length && (depth > 0 || name.at[at] != '('); at++) {
        if (name.at[at] == '<')
            depth++;
        else if (name.at[at] == '>' && depth > 0)
            depth--;
        else if (name.at[at] == ' ' && depth == 0)
            start = at + 1;
    }
    // Only templates and Java methods are spelled with one. This leaves `operator new` and `itable stub`.
    struct span rest = span_from(name, start), head = span_head(rest, span_find_byte(rest, '('));
    bool is_qualified = span_has(head, "<") || span_has(head, "::") || span_has(head, ".");
    return is_qualified && !span_has(span_head(name, start), "operator ") ? rest : name;
}

static bool is_import_path_part(char c) {
    return is_word(c) || c == '.' || c == '/' || c == '-' || c == '%';
}

// gcc and clang call their copies of a C function sort.part.0, sort.cold and so on.
static bool is_clone_suffix(struct span text) {
    struct span word = span_take(&text, is_word);
    return span_is(word, "cold") || span_is(word, "part") || span_is(word, "isra") ||
           span_is(word, "constprop") || span_is(word, "lto_priv") || span_is(word, "llvm") ||
           span_is_digits(word);
}

struct span go_package(struct span name) {
    struct span rest = name, path = span_take(&rest, is_import_path_part), last = span_basename(path);
    size_t dot = span_find_byte(last, '.');
    if (dot == NOT_FOUND || name.at[0] < 'a' || name.at[0] > 'z' || is_clone_suffix(span_from(last, dot + 1)))
        return SPAN("");
    return span_head(path, path.length - last.length + dot);
}

// The crate or the outermost namespace. Rust has <std::vec::Vec<T> as Trait>::method too.
static struct span first_namespace(struct span name) {
    span_skip(&name, "<");
    struct span word = span_take(&name, is_word);
    return span_starts(name, "::") ? word : SPAN("");
}

static bool is_class_name_part(char c) {
    return is_java_identifier_part(c) && c != '$';
}

// The package and the outermost class, which is what a source file holds. Empty for a name that is not
// Java's.
static struct span java_class(struct span name, enum kind kind) {
    struct span package = java_package(name, kind), rest = span_from(name, package.length);
    if (package.length == 0 && kind != KIND_JAVA)
        return package;
    return span_head(name, package.length + span_take(&rest, is_class_name_part).length);
}

// npm and pip keep each package in a folder of its own.
static struct span installed_package(struct span file) {
    static const char *const folders[] = {"node_modules/", "site-packages/", "dist-packages/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct span path = span_from(file, span_find_last(file, folders[i]));
        if (!span_skip(&path, folders[i]))
            continue;
        struct span rest = path;
        size_t length = span_cut(&rest, '/').length;
        return span_head(path, span_starts(path, "@") ? length + 1 + span_cut(&rest, '/').length : length);
    }
    return SPAN("");
}

// ---- Granularities

struct frame {
    struct span whole, code; // the name; and that without its mark and its return type
    enum kind kind;
    struct origin origin;
};

static struct frame frame_named(const struct names *names, uint32_t name) {
    struct span shown = name_shown(names, name);
    return (struct frame){name_text(names, name), without_return_type(shown), name_kind(names, name),
                          origin_with_name(name_origin(names, name), shown)};
}

static void add_with_dots(struct buffer *out, struct span java_name) {
    for (size_t i = 0; i < java_name.length; i++)
        buffer_add_byte(out, java_name.at[i] == '/' ? '.' : java_name.at[i]);
}

static struct span first_of(struct span first, struct span second) {
    return first.length ? first : second;
}

void add_module_of(struct buffer *out, const struct names *names, uint32_t name) {
    struct frame frame = frame_named(names, name);
    struct span file = frame.origin.file, binary = span_basename(frame.origin.module);
    struct span package = java_package(frame.code, frame.kind);
    if (span_ends(file, ".go") || (span_ends(file, ".s") && go_package(frame.code).length)) {
        // A Go program is one binary, so that would tell nothing.
        buffer_add(out, first_of(go_package(frame.code), file));
    } else if (binary.length && !is_jit_map(binary)) {
        buffer_add(out, binary);
    } else if (frame.kind == KIND_KERNEL) {
        buffer_add_string(out, "[kernel]");
    } else if (package.length && (file.length == 0 || frame.kind == KIND_JAVA)) {
        add_with_dots(out, span_head(package, package.length - 1));
    } else if (file.length) {
        buffer_add(out, first_of(installed_package(file), file));
    } else {
        struct span scope = first_of(go_package(frame.code), first_namespace(frame.code));
        scope = first_of(java_class(frame.code, frame.kind), scope);
        buffer_add(out, first_of(scope, first_of(binary, frame.whole)));
    }
}

void add_file_of(struct buffer *out, const struct names *names, uint32_t name) {
    struct frame frame = frame_named(names, name);
    struct span class_name = java_class(frame.code, frame.kind);
    if (frame.origin.file.length)
        buffer_add(out, frame.origin.file);
    else if (class_name.length)
        add_with_dots(out, class_name);
    else
        add_module_of(out, names, name);
}
