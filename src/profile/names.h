// The distinct frames of a profile: each a name, a kind and, where the format tells, an origin. All text in
// here is clean UTF-8.
//
// A frame with an origin is kept under one key, with tabs between the name and the origin's parts. So
// frames of one name from two modules or lines are two entries here, until a view merges them.
#ifndef FLAMEC_PROFILE_NAMES_H
#define FLAMEC_PROFILE_NAMES_H

#include "base/buffer.h"
#include "base/dictionary.h"

// What sort of code a name belongs to. A name that is given two kinds keeps the later one in this list,
// so the order of the input does not matter. SVG files store these numbers.
enum kind {
    KIND_UNKNOWN,
    KIND_NATIVE,
    KIND_CPP,
    KIND_JAVA,
    KIND_JIT,
    KIND_INLINED,
    KIND_KERNEL,
    KIND_WAKER,
    KIND_COUNT
};

// Whose code a name is. A name that is given two keeps the later one in this list.
enum owner { OWNER_UNKNOWN, OWNER_LIBRARY, OWNER_USER };

// The root's name, "all", which is not the name of a function called all. It is also what interning
// returns once memory has run out.
enum { ROOT_NAME = 0 };

#define NO_STACK_NAME "[no stack]"

// Where a frame's code is. Any part may be empty, or 0.
struct origin {
    struct span file;   // of source code
    struct span module; // a binary's path, or a Java package
    uint32_t line;      // where the frame was when it was sampled
    // Where the function begins. It also says that `file` is the function's own, so that one of the same name
    // in another file is another function.
    uint32_t first_line;
};

struct names {
    struct dictionary clean;    // the value is the kind, plus the owner times OWNER_STEP
    struct dictionary repaired; // from text that needed repair to the name that it became
    bool keep_semicolons;       // otherwise they become colons, as in folded output
    bool saw_bad_encoding;
    bool has_origins, has_definitions; // any frame has an origin, or one with a first line
    struct buffer key;                 // for putting one together
};

bool names_init(struct names *names);
void names_destroy(struct names *names);

// Returns the id of the name, adding it if it is new. Repairs the text, and takes the kind from a final
// mark such as _[k] if there is one. Empty text is [unknown].
uint32_t names_intern(struct names *names, struct span text, enum kind kind);

// The same for a frame whose origin is known.
uint32_t names_intern_at(struct names *names, struct span text, enum kind kind, const struct origin *origin);

// Returns an array that gives, for each name in `from`, its id in `into`; NULL when memory has run out.
uint32_t *names_import(struct names *into, const struct names *from);

static inline size_t names_count(const struct names *names) {
    return names->clean.count;
}

// The name with its origin. It stays valid for as long as the names do, and has a NUL after it.
static inline struct span name_key(const struct names *names, uint32_t name) {
    return name == ROOT_NAME ? SPAN("all") : dictionary_key(&names->clean, name);
}

// The name alone.
static inline struct span name_text(const struct names *names, uint32_t name) {
    struct span key = name_key(names, name);
    return names->has_origins ? span_head(key, span_find_byte(key, '\t')) : key;
}

// The name by which flamegraph.pl's files know a frame: the same, but empty for the root.
static inline struct span name_in_files(const struct names *names, uint32_t name) {
    return name == ROOT_NAME ? SPAN("") : name_text(names, name);
}

// Returns the origin that a key holds.
struct origin key_origin(struct span key);

static inline struct origin name_origin(const struct names *names, uint32_t name) {
    return key_origin(name_key(names, name));
}

enum { OWNER_STEP = 16 };

static inline enum kind name_kind(const struct names *names, uint32_t name) {
    return (enum kind)(names->clean.entries[name].value % OWNER_STEP);
}

static inline enum owner name_owner(const struct names *names, uint32_t name) {
    return (enum owner)(names->clean.entries[name].value / OWNER_STEP);
}

static inline bool name_is_library(const struct names *names, uint32_t name) {
    return name_owner(names, name) == OWNER_LIBRARY;
}

static inline void name_set_owner(struct names *names, uint32_t name, enum owner owner) {
    names->clean.entries[name].value = name_kind(names, name) + owner * OWNER_STEP;
}

// For a name that has come to stand for a frame with that owner, perhaps among others. Returns the name.
static inline uint32_t name_add_owner(struct names *names, uint32_t name, enum owner owner) {
    if (name != ROOT_NAME && owner > name_owner(names, name))
        name_set_owner(names, name, owner);
    return name;
}

// The kind that a final _[k], _[j], _[i], _[w], _[0] or _[1] stands for, and the text without that mark.
enum kind marked_kind(struct span text);
struct span without_mark(struct span text);

// The name as a picture shows it.
static inline struct span name_shown(const struct names *names, uint32_t name) {
    return without_mark(name_text(names, name));
}

#endif
