#include "read/java/jfr/chunk.h"

#include "base/number.h"

// A JDK starts a new chunk at 12 MB.
enum { LARGEST_KEPT_BUFFER = 32 << 20 };

void jfr_chunk_reset(struct jfr_chunk *chunk) {
    jfr_schema_destroy(&chunk->schema);
    if (chunk->bytes.capacity > LARGEST_KEPT_BUFFER)
        buffer_destroy(&chunk->bytes);
    *chunk = (struct jfr_chunk){.bytes = *buffer_clear(&chunk->bytes)};
}

void jfr_chunk_destroy(struct jfr_chunk *chunk) {
    jfr_schema_destroy(&chunk->schema);
    buffer_destroy(&chunk->bytes);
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

uint64_t jfr_nanoseconds(const struct jfr_clock *clock, uint64_t ticks) {
    if (clock->ticks_per_second == BILLION)
        return ticks;
    return multiply_divide(ticks, BILLION, (uint64_t)clock->ticks_per_second);
}

int64_t jfr_time(const struct jfr_clock *clock, uint64_t ticks) {
    // An event may have begun before its chunk did. No time is as late as the end of an open window.
    uint64_t elapsed = ticks - clock->start_ticks;
    int64_t time;
    if ((int64_t)elapsed < 0)
        return __builtin_sub_overflow(clock->start, jfr_nanoseconds(clock, -elapsed), &time) ? INT64_MIN
                                                                                             : time;
    bool too_late = __builtin_add_overflow(clock->start, jfr_nanoseconds(clock, elapsed), &time);
    return too_late || time == INT64_MAX ? INT64_MAX - 1 : time;
}
