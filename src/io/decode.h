// Sources that unpack or convert another. Each function replaces *source with the new one, which owns the
// old. On failure it returns false, and source_error(*source) says why.
#ifndef FLAMEC_IO_DECODE_H
#define FLAMEC_IO_DECODE_H

#include "io/source.h"

enum { MAX_NESTED_COMPRESSION = 4 };

// Removes whatever the first bytes announce: gzip, zip, and byte order marks. Sets `has_bom` for the last.
bool decode_by_magic(struct source **source, bool *has_bom);

// Reads gzip members to the end of the input.
bool decode_gzip(struct source **source);

// Reads one zlib stream and ignores what follows it.
bool decode_zlib(struct source **source);

// Reads the first file in a zip archive.
bool decode_zip(struct source **source);

// Converts to UTF-8 from an encoding that iconv knows.
bool decode_text(struct source **source, const char *encoding);

#endif
