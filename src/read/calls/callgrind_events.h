// The metrics that a callgrind file's `events:` line names.
#ifndef FLAMEC_READ_CALLS_CALLGRIND_EVENTS_H
#define FLAMEC_READ_CALLS_CALLGRIND_EVENTS_H

#include "read/reader.h"

struct callgrind_event {
    uint32_t series;
    uint64_t factor; // from the file's figures to the series' unit
};

// `place` is the event's in the line. The first is the main one.
struct callgrind_event declare_callgrind_event(struct reading *reading, struct span name, size_t place,
                                               bool is_xdebug);

#endif
