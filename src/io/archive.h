// zip and tar archives, read from start to end so that they may come from a pipe.
#ifndef FLAMEC_IO_ARCHIVE_H
#define FLAMEC_IO_ARCHIVE_H

#include "io/source.h"

// Whether the first bytes announce an archive.
bool archive_is_next(struct source *source);

// Replaces *source with one that gives the bytes of the archive's current file, as those in io/decode.h do.
bool decode_archive(struct source **source);

// Goes on to the next plain file, sets its path, and returns a source for it that the caller frees before the
// next call. Returns NULL at the end, or after an error that source_error(archive) gives.
struct source *archive_next_file(struct source *archive, const char **path);

#endif
