// To fill fresh memory takes many times longer than to unpack. So the size of a large input is found out
// first: one that is too large is refused quickly, and another gets its memory in one piece.
#include "io/load.h"

#include "io/decode.h"

enum { UNMEASURED_BYTES = 128 << 20 };

// Unpacks a plain file once more, keeping nothing, and stops past the limit. Returns 0 for any other input.
static uint64_t unpacked_size(const struct source *source, size_t limit) {
    struct source *again = source_reopen_file(source);
    uint64_t size = 0;
    if (again && decode_compression(&again))
        for (size_t got; size <= limit && (got = source_peek_some(again).length) > 0; size += got)
            source_skip(again, got);
    source_free(again);
    return size;
}

bool source_load(struct source *source, struct buffer *out, size_t limit) {
    uint64_t size = source_file_left(source);
    size_t loaded = 0;
    if (size == 0) {
        loaded = source_append(source, out, UNMEASURED_BYTES);
        size = loaded == UNMEASURED_BYTES ? unpacked_size(source, limit) : 0;
    }
    if (size > limit || loaded > limit)
        return false;
    if (size > loaded) {
        char *room = buffer_reserve(out, (size_t)size - loaded);
        size_t got =
            room ? source_read(source, room, (size_t)size - loaded) : source_fail(source, OUT_OF_MEMORY);
        out->length += got;
        loaded += got;
    }
    // More follows if the size was not known, or the file has grown.
    if (source_peek(source, 1).length)
        loaded += source_append(source, out, limit + 1 - loaded);
    return loaded <= limit;
}
