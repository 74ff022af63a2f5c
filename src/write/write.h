// Writes a profile in any output format. See flamec.h for what these promise.
#ifndef FLAMEC_WRITE_WRITE_H
#define FLAMEC_WRITE_WRITE_H

#include "write/writer.h"

// Returns the writer at that place in the table, or NULL past the end.
const struct writer *writer_at(size_t index);

// Returns the writer that the options ask for, or NULL if they are not valid.
const struct writer *write_check_options(const flamec_write_options *options, struct report *report);

flamec_status write_to_fd(const struct profile *profile, int fd, const flamec_write_options *options,
                          struct report *report);
flamec_status write_to_file(const struct profile *profile, const char *path,
                            const flamec_write_options *options, struct report *report);

#endif
