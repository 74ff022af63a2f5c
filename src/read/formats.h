// The table of input formats.
#ifndef FLAMEC_READ_FORMATS_H
#define FLAMEC_READ_FORMATS_H

#include "read/reader.h"

// Returns the reader at that place in the table, or NULL past the end.
const struct reader *reader_at(size_t index);

// Returns the reader with that name, or NULL.
const struct reader *reader_named(const char *name);

// Returns the reader that bids most for the start of the source, or NULL if none bids.
const struct reader *reader_detect(struct source *source);

// The same for the start of some text.
const struct reader *reader_detect_in(struct span text);

// Appends the names of all readers, with commas between them.
void reader_list(struct buffer *out);

#endif
