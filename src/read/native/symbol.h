// The clean-up of symbols that the native profilers' readers share.
#ifndef FLAMEC_READ_NATIVE_SYMBOL_H
#define FLAMEC_READ_NATIVE_SYMBOL_H

#include "read/reader.h"

// Removes a final +0x1f.
struct span symbol_without_offset(struct span symbol);

// Removes a parameter list, a clone mark, or the L of a JVM class: `f(int) const` becomes `f`, while
// `V::operator()` and `E<(Mode)1>::step` stay as they are.
struct span symbol_trim(struct span symbol);

// Returns where the ( is that matches the text's final ), or NOT_FOUND.
size_t opening_bracket(struct span text);

// Splits `SYMBOL (MODULE)`: returns the symbol, and sets the module, which is empty if there is none.
struct span symbol_take_module(struct span text, struct span *module);

// Whether an indented line is a message that was printed among the frames, and no symbol.
bool symbol_is_prose(struct span text);

// What a profiler says of a frame. Any span may be empty.
struct native_frame {
    struct span symbol; // without its offset
    struct span module; // a path, a name, or perf's word `inlined`
    struct span file, line;
    struct span address;
    enum kind kind; // unless the module tells better
    bool is_inlined;
};

// Sets the frame's file and line if the text is `FILE:LINE`.
bool symbol_take_location(struct span text, struct native_frame *frame);

// Adds the frame to the reading's list, leaf first: one name, or one for each call in a chain of inlined
// calls such as A::f->B::g. Without a symbol, the frame goes by its module.
void symbol_push(struct reading *reading, struct native_frame frame);

#endif
