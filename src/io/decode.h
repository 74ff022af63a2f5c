// Sources that unpack or convert another. Each function replaces *source with the new one, which owns the
// old. On failure it returns false, and source_error(*source) says why.
#ifndef FLAMEC_IO_DECODE_H
#define FLAMEC_IO_DECODE_H

#include "io/source.h"

enum { MAX_NESTED_COMPRESSION = 4 };

// Removes whatever compression the first bytes announce.
bool decode_compression(struct source **source);

// Removes a byte order mark, if there is one, and converts from the encoding that it announces.
bool decode_by_bom(struct source **source, bool *has_bom);

// Each reads streams of its kind to the end of the input.
bool decode_gzip(struct source **source);
bool decode_zstd(struct source **source);
bool decode_xz(struct source **source);
bool decode_bzip2(struct source **source);
bool decode_lz4(struct source **source);

// For a gzip decoder at the end of a member.
bool gzip_has_next_member(struct source *source);

// Reads one zlib stream and ignores what follows it.
bool decode_zlib(struct source **source);

// Removes the codes that io/escapes.h describes.
bool decode_without_escapes(struct source **source);

// Turns U+00A0 into a space.
#define NO_BREAK_SPACE "\xc2\xa0"
bool decode_no_break_spaces(struct source **source);

// Converts to UTF-8 from an encoding that iconv knows.
bool decode_text(struct source **source, const char *encoding);

#endif
