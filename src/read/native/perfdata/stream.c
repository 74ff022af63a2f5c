#include "read/native/perfdata/stream.h"

#include "base/library.h"

#include <zstd.h>

#define ZSTD_FUNCTIONS(ROW)                                                                                  \
    ROW(ZSTD_createDCtx) ROW(ZSTD_decompressStream) ROW(ZSTD_freeDCtx) ROW(ZSTD_isError)
DEFINE_LIBRARY(libzstd, "libzstd.so.1", ZSTD_FUNCTIONS)

void block_release(struct block_pool *pool, struct block *block) {
    if (!block || --block->holders)
        return;
    block->next_free = pool->free;
    pool->free = block;
    pool->held--;
}

void block_pool_destroy(struct block_pool *pool) {
    for (struct block *block = pool->free, *next; block; block = next) {
        next = block->next_free;
        free(block);
    }
}

static struct block *block_new(struct block_pool *pool) {
    struct block *block = pool->free;
    if (block)
        pool->free = block->next_free;
    else if (!(block = malloc(sizeof *block)))
        return NULL;
    block->holders = 1;
    pool->held++;
    return block;
}

void stream_destroy(struct stream *stream) {
    block_release(stream->pool, stream->plain.block);
    block_release(stream->pool, stream->unpacked.block);
    if (stream->zstd)
        libzstd.ZSTD_freeDCtx(stream->zstd);
}

// A full block is followed by a new one, which starts with the part of a record that did not fit.
static bool make_room(struct stream *stream, struct block_reader *reader) {
    if (reader->block && reader->end < BLOCK_BYTES)
        return true;
    struct block *block = block_new(stream->pool);
    if (!block) {
        stream->fault = OUT_OF_MEMORY;
        return false;
    }
    size_t carried = reader->end - reader->start;
    if (reader->block)
        memcpy(block->bytes, reader->block->bytes + reader->start, carried);
    block_release(stream->pool, reader->block);
    *reader = (struct block_reader){block, 0, carried};
    return true;
}

static bool read_more(struct stream *stream) {
    struct block_reader *reader = &stream->plain;
    if (stream->bytes_left == 0 || !make_room(stream, reader))
        return false;
    size_t room = BLOCK_BYTES - reader->end, wanted = room < stream->bytes_left ? room : stream->bytes_left;
    size_t got = source_read(stream->source, reader->block->bytes + reader->end, wanted);
    reader->end += got;
    stream->bytes_left = got < wanted ? 0 : stream->bytes_left - got;
    return got > 0;
}

static inline bool take_record(struct stream *stream, struct block_reader *reader, struct record *record,
                               struct block **block) {
    size_t available = reader->end - reader->start;
    if (available < RECORD_HEADER_BYTES)
        return false;
    *record = record_at(reader->block->bytes + reader->start);
    // Types are small numbers. Whatever else stands where a header should is damage, like a size that is too
    // small.
    if (record->body.length > UINT16_MAX || record->type == 0 || record->type > UINT8_MAX) {
        stream->is_damaged = true;
        return false;
    }
    if (record->body.length > available - RECORD_HEADER_BYTES)
        return false;
    reader->start += RECORD_HEADER_BYTES + record->body.length;
    *block = reader->block;
    return true;
}

// All compressed records of a file are one zstd stream, and a record inside may lie across two of them.
static void start_unpacking(struct stream *stream, const struct record *record) {
    stream->packed = record->body;
    if (record->type == RECORD_COMPRESSED_ALIGNED)
        stream->packed = span_head(span_from(record->body, WORD_BYTES), word_at(record->body, 0));
    stream->is_unpacking = true;
    if (!stream->zstd && !(stream->fault = libzstd_load()) && !(stream->zstd = libzstd.ZSTD_createDCtx()))
        stream->fault = OUT_OF_MEMORY;
}

static void unpack_more(struct stream *stream) {
    struct block_reader *reader = &stream->unpacked;
    if (!make_room(stream, reader))
        return;
    ZSTD_inBuffer in = {stream->packed.at, stream->packed.length, 0};
    ZSTD_outBuffer out = {reader->block->bytes, BLOCK_BYTES, reader->end};
    stream->is_damaged = libzstd.ZSTD_isError(libzstd.ZSTD_decompressStream(stream->zstd, &out, &in));
    reader->end = out.pos;
    stream->packed = span_from(stream->packed, in.pos);
    // zstd may hold more than fitted.
    stream->is_unpacking = stream->packed.length || out.pos == BLOCK_BYTES;
}

bool stream_next(struct stream *stream, struct record *record, struct block **block) {
    while (!stream->fault && !stream->is_damaged) {
        if (take_record(stream, &stream->unpacked, record, block))
            return true;
        if (stream->is_damaged)
            break;
        if (stream->is_unpacking) {
            unpack_more(stream);
        } else if (take_record(stream, &stream->plain, record, block)) {
            if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED_ALIGNED)
                return true;
            start_unpacking(stream, record);
        } else if (!stream->is_damaged && !read_more(stream)) {
            stream->is_cut =
                stream->plain.start < stream->plain.end || stream->unpacked.start < stream->unpacked.end;
            break;
        }
    }
    return false;
}

void stream_take_bytes(struct stream *stream, uint64_t count, struct buffer *out) {
    struct block_reader *reader = &stream->plain;
    while (count && !stream->is_unpacking && (reader->start < reader->end || read_more(stream))) {
        struct span bytes = span_head(
            (struct span){reader->block->bytes + reader->start, reader->end - reader->start}, count);
        buffer_add(out, bytes);
        reader->start += bytes.length;
        count -= bytes.length;
    }
}
