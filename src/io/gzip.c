// gzip input, through ISA-L, which unpacks it about three times as fast as zlib.
#include "io/decode.h"

#ifndef WITHOUT_ISAL

#include "base/cursor.h"
#include "base/library.h"

#include <isa-l/igzip_lib.h>
#include <limits.h>

#define FUNCTIONS(ROW) ROW(isal_inflate) ROW(isal_inflate_init)
DEFINE_LIBRARY(isal, "libisal.so.2", FUNCTIONS)

struct gunzip {
    struct source source;
    struct inflate_state state;
};

// ISA-L 2.30 must be given a member's header in one piece. RFC 1952, section 2.3, has the layout.
static void peek_whole_header(struct source *input) {
    enum { FLAGS_AT = 3, HAS_EXTRA = 4, EXTRA_LENGTH_AT = 10, ROOM_FOR_NAME = 4096 };
    struct span header = source_peek(input, ROOM_FOR_NAME);
    struct cursor extra = cursor_over(span_from(header, EXTRA_LENGTH_AT));
    if (header.length > FLAGS_AT && header.at[FLAGS_AT] & HAS_EXTRA)
        source_peek(input, ROOM_FOR_NAME + (size_t)cursor_little_endian(&extra, 2));
}

static void start_member(struct gunzip *gunzip) {
    peek_whole_header(gunzip->source.inner);
    isal.isal_inflate_init(&gunzip->state);
    gunzip->state.crc_flag = ISAL_GZIP;
}

static const char *damage(int result) {
    if (result == ISAL_INCORRECT_CHECKSUM)
        return "its checksum is wrong";
    return result == ISAL_INVALID_WRAPPER || result == ISAL_UNSUPPORTED_METHOD ? "its header is not valid"
                                                                               : "a block is not valid";
}

// Returns how many bytes came out, which may be none.
static size_t inflate_some(struct gunzip *gunzip, char *into, uint32_t room) {
    struct source *source = &gunzip->source;
    struct inflate_state *state = &gunzip->state;
    struct span input = source_peek_some(source->inner);
    state->next_in = (uint8_t *)input.at;
    state->avail_in = (uint32_t)input.length;
    state->next_out = (uint8_t *)into;
    state->avail_out = room;
    int result = isal.isal_inflate(state);
    source_skip(source->inner, input.length - state->avail_in);
    size_t got = room - state->avail_out;

    if (result != ISAL_DECOMP_OK)
        return source_fail(source, "the gzip data is damaged: %s", damage(result));
    if (state->block_state != ISAL_BLOCK_FINISH)
        return input.length || got ? got : source_fail(source, "the gzip data is truncated");
    if (gzip_has_next_member(source))
        start_member(gunzip);
    else
        source->ended = true;
    return got;
}

static size_t read_gunzipped(struct source *source, char *into, size_t size) {
    size_t got = 0;
    while (got == 0 && !source->ended)
        got = inflate_some((struct gunzip *)source, into, size < INT_MAX ? (uint32_t)size : INT_MAX);
    return got;
}

bool decode_gzip(struct source **source) {
    static const struct source_type type = {read_gunzipped, NULL};
    const char *fault = isal_load();
    if (fault)
        return source_fail(*source, "gzip input needs ISA-L: %s", fault);
    struct gunzip *gunzip = source_push(source, &type, sizeof *gunzip);
    if (!gunzip)
        return false;
    start_member(gunzip);
    return true;
}

#endif
