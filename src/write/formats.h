// The table of output formats.
#ifndef FLAMEC_WRITE_FORMATS_H
#define FLAMEC_WRITE_FORMATS_H

#include "write/writer.h"

// Returns the writer at that place in the table, or NULL past the end.
const struct writer *writer_at(size_t index);

// Returns the writer that the options ask for, or NULL if they are not valid.
const struct writer *write_check_options(const flamec_write_options *options, struct report *report);

#endif
