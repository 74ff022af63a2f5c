// Reads a source whole.
#ifndef FLAMEC_IO_LOAD_H
#define FLAMEC_IO_LOAD_H

#include "io/source.h"

// Appends the rest of the source. Returns false if that is more than `limit` bytes; other faults are the
// source's to tell.
bool source_load(struct source *source, struct buffer *out, size_t limit);

#endif
