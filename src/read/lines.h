// Streams text input by lines, on one thread or on all of them.
#ifndef FLAMEC_READ_LINES_H
#define FLAMEC_READ_LINES_H

#include "read/reader.h"

// The longest line, or group of lines that belong together, such as a perf sample.
enum { MAX_RECORD_BYTES = 64 << 20 };

// The slow path of reading_next_line.
bool reading_refill(struct reading *reading);

// Takes the next line, less the white space at its end. It is valid until the next call or, under
// read_in_parallel, for the whole block. Returns false at the end, and once reading has failed.
static inline bool reading_next_line(struct reading *reading, struct span *line) {
    if (reading->failed || (reading->unread.length == 0 && !reading_refill(reading)))
        return false;
    reading->place.line++;
    return span_next_line(&reading->unread, line);
}

// The place of the line in hand as one number, for the `sequence` of a moment.
static inline uint64_t reading_sequence(const struct reading *reading) {
    return reading->place.block << 32 | reading->place.line;
}

// A format whose records can be parsed apart from each other.
struct block_parser {
    size_t state_size; // each thread gets that many zeroed bytes, kept from block to block
    // Whether a record starts at `line`. NULL if every line is one.
    bool (*starts_record)(struct span previous_line, struct span line);
    // Takes one block's lines from reading_next_line. Each thread has its own reading and profile.
    void (*parse)(struct reading *reading, void *state, const void *shared);
    // Called for each thread's state in turn, after all parsing: gathers what it found, and frees it. May be
    // NULL.
    void (*collect)(struct reading *reading, void *state, void *shared);
};

// Parses the rest of the input on all threads, and merges their profiles into the reading's.
bool read_in_parallel(struct reading *reading, const struct block_parser *parser, void *shared);

#endif
