// Collects the numbered frames of a debugger's backtraces. Each backtrace weighs 1.
#ifndef FLAMEC_READ_NATIVE_BACKTRACE_H
#define FLAMEC_READ_NATIVE_BACKTRACE_H

#include "read/native/native_frame.h"

struct backtrace {
    struct reading *reading;
    uint32_t series;
    uint32_t labels; // of the thread in hand
    uint64_t place;
    uint64_t next_number;
};

struct backtrace backtrace_start(struct reading *reading);

// Readies the stack for the frame with that number. Returns false, and skips the line, if it has no stack.
bool backtrace_expect(struct backtrace *backtrace, struct span line, uint64_t number);

// Adds the stack in hand, if there is one.
void backtrace_end(struct backtrace *backtrace);

// Parses FILE:LINE or FILE:LINE:COLUMN.
bool parse_place_and_column(struct span text, struct source_place *place);

#endif
