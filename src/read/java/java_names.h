// Java names, cleaned the same way for every JVM format.
#ifndef FLAMEC_READ_JAVA_NAMES_H
#define FLAMEC_READ_JAVA_NAMES_H

#include "base/buffer.h"

// Appends a class name with dots for slashes, and without the numbers that make a lambda or hidden class
// differ from run to run: a/B$$Lambda$99+0x00007f0be900a660/511717113 becomes a.B$$Lambda.
void java_add_class(struct buffer *out, struct span name);

// What comes before the last dot of a cleaned class name, if anything.
static inline struct span java_package_of(struct span class_name) {
    size_t dot = span_find_last_byte(class_name, '.');
    return span_head(class_name, dot == NOT_FOUND ? 0 : dot);
}

// Appends `package.Class.method` with the class cleaned in that way.
void java_add_method(struct buffer *out, struct span name);

// Appends the types in a run of JVM descriptors: I[Ljava/lang/String; becomes `int, java.lang.String[]`.
void java_add_types(struct buffer *out, struct span descriptors);

// Append a method descriptor's `(int, long)`, or its return type and a space. For no descriptor, nothing.
void java_add_parameters(struct buffer *out, struct span descriptor);
void java_add_return_type(struct buffer *out, struct span descriptor);

// Appends Java's modified UTF-8 as real UTF-8, joining surrogate pairs. Real UTF-8 passes unchanged.
void java_add_utf8(struct buffer *out, struct span bytes);

#endif
