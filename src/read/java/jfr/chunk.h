// One chunk of a recording: its bytes, clock and types, and where its constants and events lie.
#ifndef FLAMEC_READ_JFR_CHUNK_H
#define FLAMEC_READ_JFR_CHUNK_H

#include "base/cursor.h"
#include "read/java/jfr/schema.h"

#define JFR_MAGIC "FLR\0"

struct jfr_clock {
    int64_t start, end; // nanoseconds since 1970
    uint64_t start_ticks;
    int64_t ticks_per_second;
};

// Starts zeroed.
struct jfr_chunk {
    uint64_t position; // in the input, once that is unpacked
    uint64_t size;
    struct buffer bytes;
    bool is_unread; // the bytes have been claimed in a plain file, at `file_position`
    uint64_t file_position;

    unsigned major, minor;
    uint32_t records_offset, metadata_offset;
    struct jfr_clock clock;
    struct jfr_schema schema;

    int64_t allowance; // see jfr_spend
    const char *fault; // ends the sentence "the chunk ..."
    bool is_fatal;     // the fault is not the chunk's, and is a sentence of its own
};

// Makes the chunk ready for the next, and keeps its buffer unless that is unusually large.
void jfr_chunk_reset(struct jfr_chunk *chunk);
void jfr_chunk_destroy(struct jfr_chunk *chunk);

// Each records the chunk's first fault, and returns false.
bool jfr_fail(struct jfr_chunk *chunk, const char *fault);
bool jfr_abort(struct jfr_chunk *chunk, const char *message);

// Accounts for work or memory: a field, a frame or a byte of a name. Types, stacks and names are shared by
// reference, so a small chunk could otherwise stand for any amount of either.
static inline bool jfr_spend(struct jfr_chunk *chunk, uint64_t steps) {
    chunk->allowance -= (int64_t)steps;
    return chunk->allowance >= 0 || jfr_fail(chunk, "expands out of all proportion to its size");
}

// Records a value in one of the chunk's maps. Returns false, and fails the chunk, when memory has run out.
static inline bool jfr_remember(struct jfr_chunk *chunk, struct id_map *map, uint64_t key, uint64_t value) {
    return id_map_insert(map, key, value) || jfr_abort(chunk, OUT_OF_MEMORY);
}

// Format 0.9 has fixed-width numbers and metadata of its own.
static inline bool jfr_is_legacy(const struct jfr_chunk *chunk) {
    return chunk->major == 0;
}

static inline struct cursor jfr_cursor_at(const struct jfr_chunk *chunk, uint32_t offset) {
    return cursor_over(span_from(buffer_span(&chunk->bytes), offset));
}

static inline uint32_t jfr_offset_of(const struct jfr_chunk *chunk, const struct cursor *cursor) {
    return (uint32_t)((const char *)cursor->at - chunk->bytes.data);
}

// A span of ticks in nanoseconds, rounded down, and a count of ticks as nanoseconds since 1970.
uint64_t jfr_nanoseconds(const struct jfr_clock *clock, uint64_t ticks);
int64_t jfr_time(const struct jfr_clock *clock, uint64_t ticks);

#endif
