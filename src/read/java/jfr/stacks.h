// Finds the node of the call tree where an event's stack ends. Only stacks that events use are decoded.
#ifndef FLAMEC_READ_JFR_STACKS_H
#define FLAMEC_READ_JFR_STACKS_H

#include "profile/tree.h"
#include "read/java/jfr/namer.h"

// A frame of a decoded stack.
struct jfr_step {
    uint32_t bytes_left; // from the frame's first byte to the end of the stack's frames
    uint32_t name, node;
};

struct jfr_stacks {
    struct jfr_namer *namer;
    struct tree *tree;

    // If the graph shows threads, stacks are decoded into a tree apart, and copied from there under each.
    struct tree threadless;
    struct id_map nodes;          // from a stack's key
    struct id_map threaded_nodes; // from a thread's name and a node of `threadless`
    struct id_list names;

    // The stack that was decoded last, root first.
    struct jfr_step *steps;
    size_t step_count, step_capacity;
    struct span last_frames;
    uint32_t last_base;
};

void jfr_stacks_init(struct jfr_stacks *stacks, struct jfr_namer *namer, struct tree *tree);
void jfr_stacks_destroy(struct jfr_stacks *stacks);

// `thread` is the name of the root frame, or NO_ITEM for none.
uint32_t jfr_stack_node(struct jfr_stacks *stacks, const struct jfr_record *event, uint32_t thread);

// Asks the processor for what jfr_stack_node will soon need.
void jfr_stack_prefetch(const struct jfr_stacks *stacks, const struct jfr_record *event);

// Whether the event's innermost frame is the constructor of java.lang.Error.
bool jfr_is_from_error(struct jfr_namer *namer, const struct jfr_record *event);

#endif
