// Turns the rows of a Firefox profile's stack table into nodes, and names their frames on the way.
#ifndef FLAMEC_READ_WEB_FIREFOX_STACKS_H
#define FLAMEC_READ_WEB_FIREFOX_STACKS_H

#include "read/web/firefox/document.h"
#include "symbols/symbols.h"

// Where a frame's names are in `names`, leaf first. An address may stand for several inlined calls.
struct named_frame {
    bool is_named;
    uint32_t first, count;
};

// Starts zeroed, but for the document.
struct firefox_stacks {
    const struct firefox_document *document;
    // Each version has moved more from the threads to what they share. These are the sections that have each.
    const struct section *tables, *strings, *libraries, *shared;
    uint32_t *nodes; // for each stack, plus one
    struct named_frame *frames;
    struct id_list names, path;

    struct symbols *symbols;
    bool has_sought_symbols;
    struct code_frames found;
    struct buffer demangled;
    uint64_t nameless_count; // of addresses
    struct span first_nameless_library;
};

// Call this before a thread's stacks are asked for. Returns false after failing the reading.
bool firefox_stacks_enter(struct firefox_stacks *stacks, const struct process *process,
                          const struct section *thread);

// Returns the node of a row of the stack table; the root for NO_ITEM.
uint32_t firefox_stack_node(struct firefox_stacks *stacks, uint32_t stack);

void firefox_stacks_destroy(struct firefox_stacks *stacks);

#endif
