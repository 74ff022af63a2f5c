#include "read/java/jfr/chunk.h"

// A JDK starts a new chunk at 12 MB.
enum { LARGEST_KEPT_BUFFER = 32 << 20, ALLOWANCE_PER_BYTE = 64 };

void jfr_chunk_reset(struct jfr_chunk *chunk) {
    struct buffer kept = {0};
    if (chunk->bytes.capacity <= LARGEST_KEPT_BUFFER) {
        kept = *buffer_clear(&chunk->bytes);
        chunk->bytes = (struct buffer){0};
    }
    jfr_chunk_destroy(chunk);
    *chunk = (struct jfr_chunk){.bytes = kept};
}

void jfr_chunk_destroy(struct jfr_chunk *chunk) {
    jfr_schema_destroy(&chunk->schema);
    buffer_destroy(&chunk->bytes);
    free(chunk->batch_starts.ids);
}

bool jfr_fail(struct jfr_chunk *chunk, const char *fault) {
    if (!chunk->fault)
        chunk->fault = fault;
    return false;
}

bool jfr_abort(struct jfr_chunk *chunk, const char *message) {
    // This explains whatever seemed wrong with the chunk.
    if (!chunk->is_fatal)
        chunk->fault = message;
    chunk->is_fatal = true;
    return false;
}

bool jfr_read_file(struct jfr_chunk *chunk, struct buffer *out, uint64_t offset, size_t size) {
    char *room = buffer_reserve(out, size);
    if (!room)
        return jfr_abort(chunk, OUT_OF_MEMORY);
    if (!source_file_read(chunk->file, room, size, chunk->file_position + offset))
        return jfr_abort(chunk, "cannot read: the file failed or became shorter");
    out->length += size;
    return true;
}

void jfr_view_part(struct jfr_chunk *view, const struct jfr_chunk *chunk, uint64_t offset, size_t length) {
    struct buffer bytes = *buffer_clear(&view->bytes);
    *view = *chunk;
    view->bytes = bytes;
    jfr_allow(view, length);
    if (chunk->is_skimmed)
        jfr_read_file(view, &view->bytes, offset, length);
    else
        buffer_add(&view->bytes, span_head(span_from(buffer_span(&chunk->bytes), (size_t)offset), length));
    if (view->bytes.failed)
        jfr_abort(view, OUT_OF_MEMORY);
}

bool jfr_take_fault(struct jfr_chunk *chunk, const struct jfr_chunk *view) {
    if (!view->fault)
        return true;
    return view->is_fatal ? jfr_abort(chunk, view->fault) : jfr_fail(chunk, view->fault);
}

void jfr_allow(struct jfr_chunk *chunk, uint64_t bytes) {
    chunk->allowance = (int64_t)bytes * ALLOWANCE_PER_BYTE;
}
