#include "view/code/guess.h"

#include "profile/java_package.h"
#include "view/code/whereabouts.h"

static const struct guess no_clue = {LAYER_UNKNOWN, CALLS_AS_CALLER}, yours = {LAYER_YOURS, CALLS_ANYTHING};

bool is_marker(struct span name) {
    return span_is(name, "-") || span_is(name, "--") || span_is(name, "[truncated]") ||
           span_is(name, NO_STACK_NAME) || span_is(name, "[smaller frames]");
}

// Code in a managed language may call anything, even if a virtual machine called it.
static struct guess managed(enum layer layer) {
    return (struct guess){layer == LAYER_UNKNOWN ? LAYER_YOURS : layer, CALLS_ANYTHING};
}

// ---- By file

static bool has_any(struct span text, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (span_has(text, parts[i]))
            return true;
    return false;
}

static enum layer layer_of_folder(struct span file) {
    static const char *const packages[] = {
        "node_modules/", "site-packages/", "dist-packages/", "/.cargo/", "/pkg/mod/",
        "/gems/",        "vendor/",        "third_party/",   "/.conan",  "vcpkg_installed/"};
    static const char *const standard[] = {"/lib/python",   "/lib64/python", "/lib/ruby/",
                                           "/rustc/",       "/rustlib/",     "/usr/include/",
                                           "/include/c++/", "/usr/lib/gcc/", "sysdeps/"};
    if (has_any(file, packages, COUNT_OF(packages)))
        return LAYER_PACKAGE;
    if (span_starts(file, "node:") || span_starts(file, "<frozen ") ||
        has_any(file, standard, COUNT_OF(standard)))
        return LAYER_STANDARD;
    return LAYER_UNKNOWN;
}

static bool is_script(struct span file) {
    struct span extension = span_take_last(&file, is_letter);
    return span_ends(file, ".") &&
           (span_is(extension, "py") || span_is(extension, "js") || span_is(extension, "mjs") ||
            span_is(extension, "cjs") || span_is(extension, "ts") || span_is(extension, "rb") ||
            span_is(extension, "php"));
}

static enum layer layer_of_file(const struct known *known, struct span file) {
    enum layer layer = layer_of_folder(file);
    if (layer != LAYER_UNKNOWN || !is_script(file))
        return layer;
    // py-spy gives paths from the package on, and Node before 15 had no node: in front of its own.
    if (span_ends(file, ".py"))
        layer = known_find(known, LIST_PYTHON_FILES, file).layer;
    else if (span_starts(file, "internal/"))
        layer = LAYER_STANDARD;
    return managed(layer).layer;
}

// ---- By binary

static struct guess guess_binary(const struct known *known, struct span path) {
    static const char *const system_folders[] = {"/usr/lib", "/lib/",  "/lib64/",
                                                 "/system/", "/apex/", "/nix/store/"};
    struct span file = span_basename(path);
    struct guess guess = known_find(known, LIST_BINARIES, file);
    if (guess.layer != LAYER_UNKNOWN)
        return guess;
    // Programs live in those folders too.
    bool is_shared = span_has(file, ".so") || span_ends(file, ".dylib");
    bool is_installed = span_starts(path, "/System/") || layer_of_folder(path) != LAYER_UNKNOWN;
    for (size_t i = 0; is_shared && i < COUNT_OF(system_folders); i++)
        is_installed |= span_starts(path, system_folders[i]);
    return is_installed ? (struct guess){LAYER_PACKAGE, CALLS_AS_CALLER} : no_clue;
}

// ---- By name

// C and C++ keep names with two underscores for the implementation. Python's __init__, Fortran's modules,
// Cython and Objective-C's blocks use them for the user's code all the same.
static bool is_reserved(struct span name) {
    return span_skip(&name, "__") && name.length && !is_digit(name.at[0]) && !span_has(name, "_MOD_") &&
           !span_starts(name, "pyx_") && !span_ends(span_take(&name, is_word), "__");
}

static struct guess guess_symbol(const struct known *known, struct span name) {
    if (span_starts(name, "0x"))
        return (struct guess){LAYER_UNNAMED, CALLS_AS_CALLER};
    struct guess guess = known_find(known, LIST_SYMBOLS, name);
    return guess.layer == LAYER_UNKNOWN && is_reserved(name) ? (struct guess){LAYER_STANDARD, CALLS_AS_CALLER}
                                                             : guess;
}

static struct guess guess_rust_path(const struct known *known, struct span path, bool *has_crate) {
    while (span_skip(&path, "<") || span_skip(&path, "&") || span_skip(&path, "mut ") ||
           span_skip(&path, "dyn "))
        continue;
    struct guess guess = known_find(known, LIST_SYMBOLS, path);
    *has_crate = span_take(&path, is_word).length && (span_starts(path, "::") || span_starts(path, ".."));
    return guess;
}

// In <Type as Trait>::method the code is a library's unless the type's crate or the trait's is the user's. A
// type such as u64 or T has no crate. Old tools leave the brackets and spaces escaped.
static struct guess guess_rust_impl(const struct known *known, struct span name) {
    const char *as = span_skip(&name, "_$LT$") ? "$u20$as$u20$" : " as ";
    struct span trait = span_from(name, span_find_last(name, as));
    bool has_crate;
    struct guess guess = guess_rust_path(known, name, &has_crate);
    if (has_crate && guess.layer == LAYER_UNKNOWN)
        return guess;
    if (span_skip(&trait, as))
        return guess_rust_path(known, trait, &has_crate);
    return has_crate ? guess : (struct guess){LAYER_STANDARD, CALLS_AS_CALLER};
}

// Go's sync.Mutex.Lock looks like a Java method in a package of one part.
static bool is_java_method(struct span name, enum kind kind) {
    struct span package = java_package(name, kind);
    span_take(&package, is_java_identifier_part);
    return kind == KIND_JAVA || package.length > 1;
}

static struct guess guess_dotted_name(const struct known *known, struct span name, enum kind kind) {
    struct span java = name;
    // perf-map-agent writes Ljava/lang/String;::hashCode.
    if (span_starts(name, "L") && span_has(name, "/"))
        java = span_from(name, 1);
    struct guess guess = known_find(known, LIST_JVM, java);
    if (guess.layer != LAYER_UNKNOWN || is_java_method(java, kind))
        return managed(guess.layer);
    if (go_package(name).length)
        return managed(known_find(known, LIST_GO, name).layer);
    return no_clue;
}

static struct guess guess_name(const struct known *known, struct span name, enum kind kind) {
    if ((span_starts(name, "<") && span_has(name, ">::")) || span_starts(name, "_$LT$"))
        return guess_rust_impl(known, name);
    if (span_is(name, "??"))
        return (struct guess){LAYER_UNNAMED, CALLS_AS_CALLER};
    if (span_ends(name, " Runtime1 stub"))
        return (struct guess){LAYER_RUNTIME, CALLS_ANYTHING};
    if (span_ends(name, "@plt"))
        return (struct guess){LAYER_STANDARD, CALLS_AS_CALLER};
    name = without_return_type(name);
    struct guess guess = guess_symbol(known, name);
    if (guess.layer != LAYER_UNKNOWN)
        return guess;
    bool is_dotted = span_find_byte(name, '.') != NOT_FOUND || span_find_byte(name, '/') != NOT_FOUND;
    return is_dotted || kind == KIND_JAVA ? guess_dotted_name(known, name, kind) : no_clue;
}

// ---- All clues together

static struct guess guess_in_binary(const struct known *known, struct span name, enum kind kind,
                                    struct span binary) {
    struct guess guess = guess_binary(known, binary);
    if (guess.layer != LAYER_UNKNOWN)
        return guess;
    // The program has libraries inlined into it and linked to it.
    if (!span_starts(name, "[") && !span_starts(name, "0x"))
        guess = guess_name(known, name, kind);
    // Without a folder, the binary may as well be a module of the kernel.
    return guess.layer == LAYER_UNKNOWN && span_has(binary, "/") ? yours : guess;
}

static bool is_identifier(struct span text) {
    span_take(&text, is_word);
    return text.length == 0;
}

struct guess guess_frame(const struct known *known, const struct names *names, uint32_t name) {
    struct span text = name_shown(names, name);
    enum kind kind = name_kind(names, name);
    // Large profiles have a great many bare identifiers and addresses, which hold no other clue.
    if (kind == KIND_UNKNOWN && !names->has_origins && (span_starts(text, "0x") || is_identifier(text)))
        return guess_symbol(known, text);
    if (is_marker(text))
        return (struct guess){LAYER_MARKER, CALLS_ANYTHING};
    struct origin origin =
        origin_with_name(names->has_origins ? name_origin(names, name) : (struct origin){0}, text);
    // Where a mark tells the kernel's frames, one without is none of them. Its many modules are not all
    // known.
    if (kind == KIND_KERNEL)
        return (struct guess){LAYER_KERNEL, origin.module.length ? CALLS_OWN_LAYER : CALLS_ANYTHING};

    // The line that a native function was at may be in a header that was inlined into it.
    bool is_own_file = origin.first_line || (kind != KIND_NATIVE && kind != KIND_CPP);
    enum layer layer = origin.file.length && is_own_file ? layer_of_file(known, origin.file) : LAYER_UNKNOWN;
    if (layer != LAYER_UNKNOWN)
        return managed(layer);

    if (origin.module.length && kind != KIND_JAVA && !is_jit_map(origin.module)) {
        if (text.length > origin.module.length && span_starts(span_from(text, origin.module.length), "`"))
            text = span_from(text, origin.module.length + 1);
        return guess_in_binary(known, text, kind, origin.module);
    }
    struct guess guess = guess_name(known, text, kind);
    // What a JIT compiler makes that is no method is a stub of its own.
    if (guess.layer == LAYER_UNKNOWN && is_jit_map(origin.module) && !origin.file.length &&
        !span_has(text, ".") && !span_has(text, ":"))
        return (struct guess){LAYER_RUNTIME, CALLS_ANYTHING};
    return guess;
}
