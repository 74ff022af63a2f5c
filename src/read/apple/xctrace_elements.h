// The elements of xctrace's export that say something of a sample.
#ifndef FLAMEC_READ_APPLE_XCTRACE_ELEMENTS_H
#define FLAMEC_READ_APPLE_XCTRACE_ELEMENTS_H

#include "base/span.h"

enum element {
    OTHER,
    ROW,
    TIME,
    THREAD,
    TID,
    PROCESS,
    STATE,
    WEIGHT,
    CYCLES,
    EVENTS,
    BACKTRACE,
    TAGGED_BACKTRACE, // Xcode 26 has this around a backtrace, or in its place
    FRAME,
    BINARY,
    SOURCE,
    PATH,
    ADDRESSES,
    ELEMENTS
};

#define NAMED(literal)                                                                                       \
    { literal, sizeof(literal) - 1 }

static const struct span element_names[ELEMENTS] = {
    [ROW] = NAMED("row"),
    [TIME] = NAMED("sample-time"),
    [THREAD] = NAMED("thread"),
    [TID] = NAMED("tid"),
    [PROCESS] = NAMED("process"),
    [STATE] = NAMED("thread-state"),
    [WEIGHT] = NAMED("weight"),
    [CYCLES] = NAMED("cycle-weight"),
    [EVENTS] = NAMED("pmc-event"),
    [BACKTRACE] = NAMED("backtrace"),
    [TAGGED_BACKTRACE] = NAMED("tagged-backtrace"),
    [FRAME] = NAMED("frame"),
    [BINARY] = NAMED("binary"),
    [SOURCE] = NAMED("source"),
    [PATH] = NAMED("path"),
    [ADDRESSES] = NAMED("text-addresses"),
};

static inline enum element element_named(struct span name) {
    for (enum element element = ROW; element < ELEMENTS; element++)
        if (name.length == element_names[element].length && name.at[0] == element_names[element].at[0] &&
            span_equal(name, element_names[element]))
            return element;
    return OTHER;
}

#endif
