// The constants of the profile that an SVG embeds. docs/svg-format.md describes it.
#ifndef FLAMEC_PROFILE_STORED_H
#define FLAMEC_PROFILE_STORED_H

#include <stdint.h>
#include <string.h>

#define STORED_VERSION "1"
#define STORED_CLASS "flamec-profile"
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum section {
    SECTION_HEAD,
    SECTION_NAMES,
    SECTION_KINDS,
    SECTION_TREE,
    SECTION_REFERENCES,
    SECTION_WEIGHTS,
    SECTION_GAPS,
    SECTION_COLORS,
    SECTION_ATTRIBUTES,
    SECTION_COUNT
};

static inline const char *section_name(enum section section) {
    static const char *const names[] = {"head",    "names", "kinds",  "tree",      "references",
                                        "weights", "gaps",  "colors", "attributes"};
    return names[section];
}

// The parts of a frame's number in the tree section.
enum {
    RECENT_CALLEES = 4, // name codes below this are places in the caller's list
    CODE_REFERENCE = 4,
    CODE_NEW_NAME = 5,
    CODE_MASK = 7,
    HAS_SELF_WEIGHT = 8,
    CHILDREN_SHIFT = 4
};

struct recent_callees {
    uint32_t names[RECENT_CALLEES];
};

static inline void remember_callee(struct recent_callees *recent, uint32_t name) {
    memmove(recent->names + 1, recent->names, sizeof recent->names - sizeof name);
    recent->names[0] = name;
}

#endif
