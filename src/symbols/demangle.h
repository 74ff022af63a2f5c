// The names of C++ and Rust functions, as their source code spells them.
#ifndef FLAMEC_SYMBOLS_DEMANGLE_H
#define FLAMEC_SYMBOLS_DEMANGLE_H

#include "base/buffer.h"

// Takes the mangled symbol that the text starts with, and appends it as perf shows it: without Rust's hash or
// a clone's mark. What follows it, such as @plt or _[k], is left in the text. Returns false, and changes
// nothing, if there is no such symbol, which is quick to find out. A build without libiberty only removes
// hashes.
bool demangle(struct span *text, bool with_parameters, struct buffer *out);

#endif
