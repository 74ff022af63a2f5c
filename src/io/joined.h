// Several files as one stream, as `cat` would give them.
#ifndef FLAMEC_IO_JOINED_H
#define FLAMEC_IO_JOINED_H

#include "io/source.h"

// Each of `paths` ends in a NUL, and the caller keeps them. Returns NULL when memory has run out.
struct source *source_from_files(struct span paths, struct progress progress);

#endif
