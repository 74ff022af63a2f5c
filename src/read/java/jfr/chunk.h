// One chunk of a recording: its bytes, clock and types, and where its constants and events lie.
#ifndef FLAMEC_READ_JFR_CHUNK_H
#define FLAMEC_READ_JFR_CHUNK_H

#include "base/cursor.h"
#include "io/source.h"
#include "profile/clock.h"
#include "read/java/jfr/schema.h"

// A large chunk is read in parts of this size, which stay in a processor's cache.
enum { JFR_BATCH_BYTES = 256 << 10 };

struct jfr_clock {
    struct window span; // of the chunk, in nanoseconds since 1970
    uint64_t start_ticks;
    int64_t ticks_per_second;
};

// Starts zeroed.
struct jfr_chunk {
    uint64_t position; // in the input, once that is unpacked
    uint64_t size;
    const struct source *file; // a plain file in which it has been claimed, to be read later; or NULL
    uint64_t file_position;

    struct buffer bytes;
    bool is_skimmed;             // `bytes` has only some of its records; see skim.h
    struct id_list batch_starts; // offsets of records, some JFR_BATCH_BYTES apart, in the whole chunk

    unsigned major, minor;
    uint32_t records_offset; // in `bytes`
    uint32_t metadata_offset;
    struct jfr_clock clock;
    struct jfr_schema schema;
    uint64_t undeclared_count; // of events whose type the schema lacks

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

// Appends bytes of a chunk that lies in a plain file. The file is not mapped, since its shrinking would then
// end the process with a signal.
bool jfr_read_file(struct jfr_chunk *chunk, struct buffer *out, uint64_t offset, size_t size);

// Makes `view` a copy of the chunk that has only that part as its bytes, for a thread to read on its own. A
// view starts zeroed and can be used again. Its bytes are all that it owns.
void jfr_view_part(struct jfr_chunk *view, const struct jfr_chunk *chunk, uint64_t offset, size_t length);

// Passes on the fault that a view has found. Returns false if there is one.
bool jfr_take_fault(struct jfr_chunk *chunk, const struct jfr_chunk *view);

// Allows the work that so many bytes of a real recording could cause.
void jfr_allow(struct jfr_chunk *chunk, uint64_t bytes);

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

// Whether a chunk goes on where another has ended. Those of a recording meet all but exactly.
static inline bool jfr_spans_meet(struct window earlier, struct window later) {
    enum { LARGEST_GAP = BILLION / 10 };
    return later.start - earlier.end >= -LARGEST_GAP && later.start - earlier.end <= LARGEST_GAP;
}

// A span of ticks in nanoseconds, rounded down. None is longer than LATEST_TIME.
static inline uint64_t jfr_duration(const struct jfr_clock *clock, uint64_t ticks) {
    if (clock->ticks_per_second != BILLION)
        ticks = multiply_divide(ticks, BILLION, (uint64_t)clock->ticks_per_second);
    return ticks < LATEST_TIME ? ticks : LATEST_TIME;
}

// A count of ticks as nanoseconds since 1970. An event may have begun before its chunk did.
static inline int64_t jfr_time(const struct jfr_clock *clock, uint64_t ticks) {
    uint64_t elapsed = ticks - clock->start_ticks;
    if ((int64_t)elapsed < 0)
        return clamp_time(clock->span.start - (int64_t)jfr_duration(clock, -elapsed));
    return clamp_time(clock->span.start + (int64_t)jfr_duration(clock, elapsed));
}

#endif
