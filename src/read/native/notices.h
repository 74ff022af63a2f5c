// What perf, DTrace, SystemTap and the BPF tools print around their stacks.
#ifndef FLAMEC_READ_NATIVE_NOTICES_H
#define FLAMEC_READ_NATIVE_NOTICES_H

#include "read/reader.h"

// Returns true for a banner or the like, and for a report of lost samples, which it records.
bool notice_take(struct reading *reading, struct span line);

// Removes the ^C that a terminal echoes in front of what the tool prints next.
struct span notice_without_interrupt(struct span line);

// For an input whose last line ends in a count and has no newline.
void notice_warn_of_open_count(struct reading *reading);

#endif
