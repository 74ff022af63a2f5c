// Cuts the input into chunks. A step that fails leaves its reason in the chunk.
#ifndef FLAMEC_READ_JFR_INPUT_H
#define FLAMEC_READ_JFR_INPUT_H

#include "io/source.h"
#include "read/java/jfr/chunk.h"

// Takes the next chunk off the source, and sets its size and clock. For one thread at a time.
bool jfr_take_chunk(struct jfr_chunk *chunk, struct source *source);

// Reads what is unread of a chunk that was taken, and indexes it. For any number of threads at once.
bool jfr_open_chunk(struct jfr_chunk *chunk, const struct source *source);

#endif
