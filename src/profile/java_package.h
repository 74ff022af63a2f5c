// Finds Java packages in frame names, by their shape.
#ifndef FLAMEC_PROFILE_JAVA_PACKAGE_H
#define FLAMEC_PROFILE_JAVA_PACKAGE_H

#include "profile/names.h"

static inline bool is_java_identifier_part(char c) {
    return is_word(c) || c == '$' || (unsigned char)c >= 0x80;
}

// Returns the package that the text starts with, its last dot or slash included, or an empty span. Unless
// the kind says Java, main.Run is not enough: it takes two package parts, or a member after the class.
struct span java_package(struct span text, enum kind kind);

#endif
