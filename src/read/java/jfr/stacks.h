// Finds the node of the call tree where an event's stack ends. Only stacks that events use are decoded.
#ifndef FLAMEC_READ_JFR_STACKS_H
#define FLAMEC_READ_JFR_STACKS_H

#include "read/java/jfr/events.h"
#include "read/java/jfr/namer.h"

// A frame of a decoded stack.
struct jfr_step {
    uint32_t bytes_left; // from the frame's first byte to the end of the stack's frames
    uint32_t name, node;
};

// Starts zeroed but for the namer.
struct jfr_stacks {
    struct jfr_namer namer;
    struct id_map known; // from a stack's key to its node, with a flag above for is_from_error

    // The callers in the stack that was decoded last, root first.
    struct jfr_step *steps;
    size_t step_count, step_capacity;
    struct span last_frames;
    uint32_t last_base;
};

void jfr_stacks_destroy(struct jfr_stacks *stacks);

// Sets each event's `node` and `is_from_error`. A failure is the chunk's fault.
void jfr_find_nodes(struct jfr_stacks *stacks, const struct jfr_plan *plan, struct jfr_events *events);

#endif
