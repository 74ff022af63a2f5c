#include "read/java/jfr/input.h"

#include "read/java/jfr/records.h"

// Offsets within a chunk are held in 32 bits.
#define MAX_CHUNK_BYTES ((uint64_t)2 << 30)

#define TRUNCATED "is truncated"
#define UNFINISHED "is unfinished: the process was killed, or is still recording"

enum {
    HEADER_BYTES = 68,
    LEGACY_HEADER_BYTES = 16,
    LEGACY_SIZE_BYTES = 4,
    FLAG_VARINTS = 1,
    ALLOWANCE_PER_BYTE = 64
};

static bool check_size(struct jfr_chunk *chunk, uint64_t size) {
    return size <= MAX_CHUNK_BYTES || jfr_fail(chunk, "is larger than the limit of 2 GiB");
}

// Reads until the chunk's buffer holds that many bytes. A size that is only claimed costs no memory.
static bool fill(struct jfr_chunk *chunk, struct source *source, uint64_t size) {
    if (!check_size(chunk, size))
        return false;
    size_t missing = (size_t)size - chunk->bytes.length;
    return source_append(source, &chunk->bytes, missing) == missing || jfr_fail(chunk, TRUNCATED);
}

static bool claim(struct jfr_chunk *chunk, struct source *source) {
    if (!check_size(chunk, chunk->size))
        return false;
    if (chunk->size > source_file_left(source))
        return jfr_fail(chunk, TRUNCATED);
    chunk->is_unread = true;
    chunk->file_position = source_file_position(source);
    source_file_claim(source, (size_t)chunk->size);
    return true;
}

// The header's state byte is ignored: a killed JVM leaves it set on a chunk that is sound up to its size.
static bool take_modern(struct jfr_chunk *chunk, struct source *source, struct cursor *header) {
    uint64_t size = cursor_big_endian(header, 8);
    uint64_t checkpoint_offset = cursor_big_endian(header, 8), metadata_offset = cursor_big_endian(header, 8);
    uint64_t start = cursor_big_endian(header, 8), duration = cursor_big_endian(header, 8);
    chunk->clock = (struct jfr_clock){.start = (int64_t)start, .end = (int64_t)(start + duration)};
    chunk->clock.start_ticks = cursor_big_endian(header, 8);
    chunk->clock.ticks_per_second = (int64_t)cursor_big_endian(header, 8);
    uint64_t flags = cursor_big_endian(header, 4);
    if (header->overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (size < HEADER_BYTES || checkpoint_offset == 0 || metadata_offset == 0)
        return jfr_fail(chunk, UNFINISHED);
    if (metadata_offset < HEADER_BYTES || metadata_offset >= size || checkpoint_offset >= size)
        return jfr_fail(chunk, "is damaged: its header points outside it");
    if (!(flags & FLAG_VARINTS))
        return jfr_fail(chunk, "has uncompressed integers, which are not supported");
    chunk->size = size;
    chunk->records_offset = HEADER_BYTES;
    chunk->metadata_offset = (uint32_t)metadata_offset;
    return source_file_left(source) ? claim(chunk, source) : fill(chunk, source, size);
}

// The metadata record comes last, and only it tells the chunk's size and clock.
static bool take_legacy(struct jfr_chunk *chunk, struct source *source, struct cursor *header) {
    uint64_t metadata_offset = cursor_big_endian(header, 8);
    if (header->overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (metadata_offset < LEGACY_HEADER_BYTES)
        return jfr_fail(chunk, UNFINISHED);
    if (!check_size(chunk, metadata_offset) || !fill(chunk, source, metadata_offset + LEGACY_SIZE_BYTES))
        return false;
    chunk->records_offset = LEGACY_HEADER_BYTES;
    chunk->metadata_offset = (uint32_t)metadata_offset;
    struct cursor metadata = jfr_cursor_at(chunk, chunk->metadata_offset);
    chunk->size = metadata_offset + cursor_big_endian(&metadata, LEGACY_SIZE_BYTES);
    if (chunk->size < chunk->bytes.length)
        return jfr_fail(chunk, UNFINISHED);
    return fill(chunk, source, chunk->size) && jfr_read_schema(chunk);
}

bool jfr_take_chunk(struct jfr_chunk *chunk, struct source *source) {
    struct cursor header = cursor_over(source_peek(source, HEADER_BYTES));
    struct span magic = cursor_bytes(&header, SPAN(JFR_MAGIC).length);
    if (!header.overrun && !span_equal(magic, SPAN(JFR_MAGIC)))
        return jfr_fail(chunk, "is not a JFR chunk: it does not start with FLR");
    chunk->major = (unsigned)cursor_big_endian(&header, 2);
    chunk->minor = (unsigned)cursor_big_endian(&header, 2);
    if (header.overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (chunk->major == 1 || chunk->major == 2)
        return take_modern(chunk, source, &header);
    if (chunk->major == 0 && chunk->minor == 9)
        return take_legacy(chunk, source, &header);
    return jfr_fail(chunk, "has an unsupported version: it is not 0.9, 1.x or 2.x");
}

static bool read_claim(struct jfr_chunk *chunk, const struct source *source) {
    char *room = buffer_reserve(&chunk->bytes, (size_t)chunk->size);
    if (!room)
        return jfr_abort(chunk, OUT_OF_MEMORY);
    if (!source_file_read(source, room, (size_t)chunk->size, chunk->file_position))
        return jfr_abort(chunk, "cannot read: the file failed or became shorter");
    chunk->bytes.length = (size_t)chunk->size;
    return true;
}

bool jfr_open_chunk(struct jfr_chunk *chunk, const struct source *source) {
    chunk->allowance = (int64_t)chunk->size * ALLOWANCE_PER_BYTE;
    return (!chunk->is_unread || read_claim(chunk, source)) &&
           (jfr_is_legacy(chunk) || jfr_read_schema(chunk)) && jfr_index_records(chunk);
}
