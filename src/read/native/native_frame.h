// Names the frames of native code, for all readers whose profilers print symbols and modules.
#ifndef FLAMEC_READ_NATIVE_NATIVE_FRAME_H
#define FLAMEC_READ_NATIVE_NATIVE_FRAME_H

#include "read/native/symbol.h"

// What the readers that use native_frame_push honour, given what it needs.
enum { NATIVE_HONOURS = HONOURS_SIGNATURES | HONOURS_ANNOTATE };

// Where a frame was when it was sampled.
struct source_place {
    struct span file;
    uint32_t line;
    // The file may be that of code which was inlined into the function, so --lines shows it too.
    bool may_be_foreign;
};

// What a profiler says of a frame. Any part may be empty, or 0.
struct native_frame {
    struct span symbol;  // without its offset
    struct span module;  // a path or a name, such as [kernel.kallsyms]; or perf's word `inlined`
    struct span address; // in hexadecimal, for --addrs
    struct source_place place;
    enum kind kind; // unless the module tells better
    bool is_inlined;
};

// Parses `FILE:LINE`.
bool source_place_parse(struct span text, struct source_place *place);

// Adds the frame to the reading's list, leaf first: one name, or one for each call in a chain of inlined
// calls such as A::f->B::g. Without a symbol, the frame goes by its module.
void native_frame_push(struct reading *reading, struct native_frame frame);

// Whether the next frame's line becomes part of its name's origin. That may hold for a stack's first frame
// alone, which a cache of names must then not serve.
static inline bool native_frame_keeps_line(const struct reading *reading) {
    return reading->options->lines || (reading->builder->wants.leaf_lines && reading->frames.count == 0);
}

// Adds what a later line tells of the frame that was pushed last, which had no place.
void native_frame_amend(struct reading *reading, struct source_place place, bool is_inlined);

#endif
