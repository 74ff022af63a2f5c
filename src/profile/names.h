// The distinct frame names of a profile. Every name in here is clean UTF-8.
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

// The root's name, "all", which is not the name of a function called all. It is also what interning
// returns once memory has run out.
enum { ROOT_NAME = 0 };

#define NO_STACK_NAME "[no stack]"

struct names {
    struct dictionary clean;    // the value is the kind
    struct dictionary repaired; // from text that needed repair to the name that it became
    bool keep_semicolons;       // otherwise they become colons, as in folded output
    bool saw_bad_encoding;
};

bool names_init(struct names *names);
void names_destroy(struct names *names);

// Returns the id of the name, adding it if it is new. Repairs the text, and takes the kind from a final
// _[k], _[j], _[i] or _[w] if there is one. Empty text is [unknown].
uint32_t names_intern(struct names *names, struct span text, enum kind kind);

// Returns an array that gives, for each name in `from`, its id in `into`; NULL when memory has run out.
uint32_t *names_import(struct names *into, const struct names *from);

static inline size_t names_count(const struct names *names) {
    return names->clean.count;
}

// The text stays valid for as long as the names do.
static inline struct span name_text(const struct names *names, uint32_t name) {
    return name == ROOT_NAME ? SPAN("all") : dictionary_key(&names->clean, name);
}

static inline enum kind name_kind(const struct names *names, uint32_t name) {
    return (enum kind)names->clean.entries[name].value;
}

// The name as a picture shows it: without a final _[k] or the like.
struct span name_shown(const struct names *names, uint32_t name);

#endif
