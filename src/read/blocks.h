// Cuts text input into blocks that end at a record, and parses them on all threads.
#ifndef FLAMEC_READ_BLOCKS_H
#define FLAMEC_READ_BLOCKS_H

#include "read/lines.h"

// A format whose records can be parsed apart from each other.
struct block_parser {
    size_t state_size; // each thread gets that many zeroed bytes, kept from block to block
    // Whether a record starts at `line`. NULL if every line is one.
    bool (*starts_record)(struct span previous_line, struct span line);
    // Takes one block's lines from reading_next_line. Each thread has its own reading and builder.
    void (*parse)(struct reading *reading, void *state, const void *shared);
    // Called for each thread's state in turn, after all parsing: gathers what it found, and frees it. May be
    // NULL.
    void (*collect)(struct reading *reading, void *state, void *shared);
    bool needs_order; // records depend on those before them, so one thread parses all
};

// Parses the rest of the input on all threads, and merges their builders into the reading's.
bool read_in_parallel(struct reading *reading, const struct block_parser *parser, void *shared);

#endif
