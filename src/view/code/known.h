// The names of well-known libraries and runtimes, and a quick way to look a frame up among them.
#ifndef FLAMEC_VIEW_CODE_KNOWN_H
#define FLAMEC_VIEW_CODE_KNOWN_H

#include "profile/names.h"

// From the user's code outwards. Those from LAYER_PACKAGE on are libraries, unless the program itself is one.
enum layer {
    LAYER_UNKNOWN, // nothing tells, so it counts as the user's
    LAYER_MARKER,  // no code at all
    LAYER_YOURS,
    LAYER_PACKAGE,  // a third party's
    LAYER_RUNTIME,  // the inside of the JVM, V8 or CPython
    LAYER_STANDARD, // a language's own library, or the system's
    LAYER_KERNEL,
    LAYER_UNNAMED, // an address
    LAYER_COUNT
};

// What a frame tells of those that it calls. No list could hold every function of the kernel or of a virtual
// machine, but they are all reached through a few.
enum calls { CALLS_AS_CALLER, CALLS_ANYTHING, CALLS_OWN_LAYER };

struct guess {
    uint8_t layer, calls;
};

enum list { LIST_SYMBOLS, LIST_BINARIES, LIST_JVM, LIST_GO, LIST_PYTHON_FILES };

// Names with a comma after each, of three characters or more. One that ends in * is a prefix. Any other is
// a whole name, but for parameters or a suffix such as .cold or .so.6. The characters . / and : match each
// other.
struct name_list {
    enum list list;
    struct guess guess;
    const char *names;
};

extern const struct name_list name_lists[];
extern const size_t name_list_count;

enum { KNOWN_BUCKETS = 4096 };

struct known {
    struct known_name *names;
    uint16_t first[KNOWN_BUCKETS]; // by a hash of the first three characters: a place in `names`, or 0
};

// Returns false when memory has run out. Either way, call known_destroy.
bool known_init(struct known *known);
void known_destroy(struct known *known);

// Returns the guess for the longest name in the list that matches, or zeros.
struct guess known_find(const struct known *known, enum list list, struct span text);

#endif
