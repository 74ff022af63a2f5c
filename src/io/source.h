// A stream of bytes: a file, a pipe or memory, or a decoder on top of another stream.
#ifndef FLAMEC_IO_SOURCE_H
#define FLAMEC_IO_SOURCE_H

#include "base/buffer.h"

struct source;

struct source_type {
    // Reads up to `size` bytes, and at least one unless the stream has ended or failed.
    size_t (*read)(struct source *source, char *into, size_t size);
    void (*destroy)(struct source *source); // may be NULL
};

// A decoder embeds this as its first member.
struct source {
    const struct source_type *type;
    struct source *inner;
    struct buffer peeked; // read from the stream, and from `peek_start` on not yet handed out
    size_t peek_start;
    bool ended;
    bool ignored_bytes; // a decoder ended before its input did
    char error[256];
};

struct progress {
    void (*report)(void *context, uint64_t done, uint64_t total);
    void *context;
};

// Both return NULL when memory has run out. The caller keeps the descriptor or the bytes.
struct source *source_from_fd(int fd, struct progress progress);
struct source *source_from_memory(struct span bytes);

// Allocates `size` zeroed bytes for a source that has none below it. Returns NULL when memory has run out.
void *source_new(const struct source_type *type, size_t size);

// Likewise for one that reads *source, and then takes its place. Failure is recorded in *source.
void *source_push(struct source **source, const struct source_type *type, size_t size);

// Frees the source and all below it.
void source_free(struct source *source);

// Ends the stream with an error, and returns 0 for a `read` function to return.
size_t source_fail(struct source *source, const char *format, ...) PRINTF_LIKE(2);

// Returns the innermost error, or NULL.
const char *source_error(const struct source *source);

// Whether any decoder ignored the end of its input, and the words for a warning of that.
bool source_ignored_bytes(const struct source *source);
#define IGNORED_BYTES "ignored what follows the end of the packed data"

// Reads `size` bytes; fewer only at the end or after an error.
size_t source_read(struct source *source, void *into, size_t size);

// Reads at least one byte, unless at the end, and stops before the next one that is `stop`. For filters.
size_t source_read_to_next(struct source *source, char *into, size_t size, char stop);

// Appends up to `size` bytes and returns how many. The buffer grows as data comes, so a size that a
// damaged file claims costs nothing.
size_t source_append(struct source *source, struct buffer *out, size_t size);

// Returns the next `size` bytes, or all that are left, and does not consume them.
struct span source_peek(struct source *source, size_t size);

// Returns whatever has been peeked at and not consumed; if nothing has, a good deal more, unless at the end.
struct span source_peek_some(struct source *source);

// Consumes bytes that source_peek has returned.
void source_skip(struct source *source, size_t size);

// Consumes the zeros that pad a file to whole blocks. Returns whether anything follows.
bool source_skip_zeros(struct source *source);

// Puts bytes that have been read back in front of the stream.
void source_unread(struct source *source, struct span bytes);

// Returns a new source for the plain file at the bottom of this one, from its start; NULL if there is none.
struct source *source_reopen_file(const struct source *source);

// A plain file lets threads read apart from each other: one at a time claims a range, then each reads its
// own. source_file_left is 0 for any other source.
uint64_t source_file_left(const struct source *source);
uint64_t source_file_position(const struct source *source);
void source_file_claim(struct source *source, size_t size);
bool source_file_read(const struct source *source, void *into, size_t size, uint64_t position);

#endif
