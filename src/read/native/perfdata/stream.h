// The records of one file, in the file's order, with those of `perf record -z` unpacked.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_STREAM_H
#define FLAMEC_READ_NATIVE_PERFDATA_STREAM_H

#include "io/source.h"
#include "read/native/perfdata/record.h"

enum { BLOCK_BYTES = 1 << 18 }; // a record has at most 64 KiB

// Records stay where they were read while they wait for their turn. A block is used again once nobody holds
// it.
struct block {
    size_t holders;
    struct block *next_free;
    char bytes[BLOCK_BYTES];
};

// Starts zeroed.
struct block_pool {
    struct block *free;
    size_t held;
};

void block_release(struct block_pool *pool, struct block *block);
void block_pool_destroy(struct block_pool *pool);

// The bytes of a block that have been filled and not yet taken.
struct block_reader {
    struct block *block;
    size_t start, end;
};

// Set the first three, and leave the rest zeroed.
struct stream {
    struct source *source;
    uint64_t bytes_left;
    struct block_pool *pool;

    struct block_reader plain, unpacked;
    struct span packed; // what is left of the compressed record in hand
    bool is_unpacking;
    struct ZSTD_DCtx_s *zstd;

    // Why the stream ended early.
    const char *fault;
    bool is_damaged, is_cut;
};

// Gives the next record and the block that it is in, or returns false. To keep it past the next call, hold
// that.
bool stream_next(struct stream *stream, struct record *record, struct block **block);

// Appends bytes that follow the last record, and are no records themselves.
void stream_take_bytes(struct stream *stream, uint64_t count, struct buffer *out);

void stream_destroy(struct stream *stream);

#endif
