// Cuts the input into chunks, and into the stretches between them that are none. Every byte is in one piece.
#ifndef FLAMEC_READ_JFR_INPUT_H
#define FLAMEC_READ_JFR_INPUT_H

#include "read/java/jfr/chunk.h"

#define JFR_MAGIC SPAN("FLR\0")

enum { JFR_HEADER_BYTES = 68 };

// The fault of a piece that does not even begin like a chunk.
extern const char jfr_foreign_bytes[];

// Starts zeroed but for the source.
struct jfr_input {
    struct source *source;
    uint64_t position;
    unsigned search_count; // of chunks that were searched for another inside them
};

// Returns where the first header of a chunk begins, or NOT_FOUND.
size_t jfr_find_header(struct span bytes);

// Whether the second header is that of the chunk that follows the first in its recording.
bool jfr_is_next_chunk(struct span header, struct span next_header);

// Takes the next piece, and sets its position, its size, and its clock or else its fault. Returns false at
// the input's end. For one thread at a time.
bool jfr_take_chunk(struct jfr_input *input, struct jfr_chunk *chunk);

// Reads what is unread of a chunk that was taken, and indexes it. For any number of threads at once.
bool jfr_open_chunk(struct jfr_chunk *chunk, unsigned jobs);

#endif
