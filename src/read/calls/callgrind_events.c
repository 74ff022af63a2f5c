#include "read/calls/callgrind_events.h"

#include "base/text.h"

struct known_event {
    const char *event, *name, *title, *unit;
    uint64_t factor;
};

// Valgrind's, and those of Xdebug 3.
static const struct known_event known_events[] = {
    {"Ir", "Ir", "instructions", "instructions", 1},
    {"Dr", "Dr", "data reads", "reads", 1},
    {"Dw", "Dw", "data writes", "writes", 1},
    {"I1mr", "I1mr", "L1 instruction misses", "misses", 1},
    {"D1mr", "D1mr", "L1 data read misses", "misses", 1},
    {"D1mw", "D1mw", "L1 data write misses", "misses", 1},
    {"ILmr", "ILmr", "last-level instruction misses", "misses", 1},
    {"DLmr", "DLmr", "last-level data read misses", "misses", 1},
    {"DLmw", "DLmw", "last-level data write misses", "misses", 1},
    {"Bc", "Bc", "conditional branches", "branches", 1},
    {"Bcm", "Bcm", "mispredicted conditional branches", "branches", 1},
    {"Bi", "Bi", "indirect branches", "branches", 1},
    {"Bim", "Bim", "mispredicted indirect branches", "branches", 1},
    {"Time_(10ns)", "time", "time", "ns", 10},
    {"Time_(µs)", "time", "time", "ns", 1000},
    {"Memory_(bytes)", "memory", "memory", "bytes", 1},
};

static struct span with_xdebug_unit(struct span name) {
    if (span_is(name, "Time"))
        return SPAN("Time_(µs)");
    return span_is(name, "Memory") ? SPAN("Memory_(bytes)") : name;
}

struct callgrind_event declare_callgrind_event(struct reading *reading, struct span name, size_t place,
                                               bool is_xdebug) {
    // Xdebug 2 does not state its units.
    struct excerpt stated = text_excerpt(name),
                   full = text_excerpt(is_xdebug ? with_xdebug_unit(name) : name);
    struct known_event event = {.name = stated.text, .title = stated.text, .unit = stated.text, .factor = 1};
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (strcmp(full.text, known_events[i].event) == 0)
            event = known_events[i];
    struct metric metric = {.name = event.name, .title = event.title, .unit = event.unit, .rank = place};
    // That name is taken by the metric that all call graphs have.
    if (span_is(name, "calls"))
        metric.name = "stated-calls";
    return (struct callgrind_event){builder_metric(reading->builder, &metric), event.factor};
}
