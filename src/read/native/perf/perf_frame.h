// The lines that follow a header in `perf script` output: frames, and what some fields add to them.
#ifndef FLAMEC_READ_NATIVE_PERF_FRAME_H
#define FLAMEC_READ_NATIVE_PERF_FRAME_H

#include "read/native/native_frame.h"

// Whether the line has the shape `HEX [SYMBOL[+0xOFF]] [(MODULE)]`.
bool perf_is_frame(struct span line);

// Whether the address of such a line fills the 16 columns that perf gives it.
bool perf_is_padded_frame(struct span line);

struct native_frame perf_parse_frame(struct span line);

// Whether the line is `FILE:LINE` or `MODULE[ADDRESS]`, which `-F +srcline` prints after each frame.
bool perf_is_location(struct span line);

// Whether the line holds the registers, branches, instruction or source text that follow a call chain.
bool perf_is_trailer(struct span line);

// Removes those fields from a sample that is a single line.
struct span perf_without_trailer(struct span text);

#endif
