// A frame's name, less what changes by itself from one run or build to the next.
#ifndef FLAMEC_COMPARE_STEADY_NAMES_H
#define FLAMEC_COMPARE_STEADY_NAMES_H

#include "base/buffer.h"

// What may be taken out of a name, as bits.
enum unsteady {
    UNSTEADY_THREAD = 1 << 0,      // worker-3, java-4242/4250
    UNSTEADY_ADDRESS = 1 << 1,     // 0x7f3a5c01, main+0x1c
    UNSTEADY_LAMBDA = 1 << 2,      // Shop$$Lambda$14/0x0800c01, a class that the JVM made
    UNSTEADY_SERIAL = 1 << 3,      // lambda$run$2, $Proxy12, parse.isra.0
    UNSTEADY_HASH = 1 << 4,        // ::h5c2f0e9a1b3d4c6e, main.3f2a9c1b.js
    UNSTEADY_SLASHES = 1 << 5,     // java/lang/String
    UNSTEADY_TIER = 1 << 6,        // _[j], JS:*parse
    UNSTEADY_KERNEL_MARK = 1 << 7, // _[k]
};

// Starts zeroed, and serves for name after name.
struct steady_name {
    bool drops_kernel_mark;
    bool stars_numbers; // addresses, serials and hashes become `*`, which can join what was apart on one side
    struct buffer text, scratch;
    unsigned removed; // bits of enum unsteady. If there are none, `text` means nothing
};

void steady_name_destroy(struct steady_name *steady);

// For any frame.
void steady_name_of_code(struct steady_name *steady, struct span name);

// For a frame at the root, which may be a thread or a process.
void steady_name_of_root(struct steady_name *steady, struct span name);

// Appends words for the bits: "addresses, hashes and JIT marks".
void add_unsteady_words(struct buffer *out, unsigned removed);

#endif
