// The clean-up of symbols that the native profilers' readers share.
#ifndef FLAMEC_READ_NATIVE_SYMBOL_H
#define FLAMEC_READ_NATIVE_SYMBOL_H

#include "read/reader.h"

bool starts_with_any(struct span text, const char *const *starts, size_t count);

// Removes a final +0x1f.
struct span symbol_without_offset(struct span symbol);

// Removes a parameter list, a clone mark, or the L of a JVM class: `f(int) const` becomes `f`, while
// `V::operator()` and `E<(Mode)1>::step` stay as they are.
struct span symbol_trim(struct span symbol);

// The same, but keeps the parameters, which tell overloads apart.
struct span symbol_signature(struct span symbol);

// Returns where the ( is that matches the text's final ), or NOT_FOUND.
size_t opening_bracket(struct span text);

// Splits `SYMBOL (MODULE)`: returns the symbol, and sets the module, which is empty if there is none.
struct span symbol_take_module(struct span text, struct span *module);

// Whether an indented line is a message that was printed among the frames, and no symbol.
bool symbol_is_prose(struct span text);

#endif
