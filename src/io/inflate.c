// gzip and zlib streams, through zlib.
#include "io/decode.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16 };

struct inflater {
    struct source source;
    z_stream stream;
    bool is_gzip;
};

// gzip allows zeros as padding after a member. As gzip does, we ignore anything else that is no member.
static bool start_next_member(struct inflater *inflater) {
    struct source *inner = inflater->source.inner;
    struct span next;
    while ((next = source_peek(inner, 2)).length && next.at[0] == '\0')
        source_skip(inner, 1);
    if (span_is(next, GZIP_MAGIC))
        return inflateReset(&inflater->stream) == Z_OK;
    inflater->source.ignored_bytes = next.length > 0;
    return false;
}

static size_t read_inflated(struct source *source, char *into, size_t size) {
    struct inflater *inflater = (struct inflater *)source;
    const char *format = inflater->is_gzip ? "gzip" : "compressed";
    z_stream *stream = &inflater->stream;
    uInt room = size < INT_MAX ? (uInt)size : INT_MAX;
    stream->next_out = (Bytef *)into;
    stream->avail_out = room;
    while (stream->avail_out == room && !source->ended) {
        struct span input = source_peek_some(source->inner);
        stream->next_in = (const Bytef *)input.at;
        stream->avail_in = (uInt)input.length;
        int result = inflate(stream, Z_NO_FLUSH);
        source_skip(source->inner, input.length - stream->avail_in);
        if (result == Z_STREAM_END)
            source->ended = !inflater->is_gzip || !start_next_member(inflater);
        else if (result == Z_BUF_ERROR)
            source_fail(source, "the %s data is truncated", format);
        else if (result == Z_MEM_ERROR)
            source_fail(source, OUT_OF_MEMORY);
        else if (result != Z_OK)
            source_fail(source, "the %s data is damaged: %s", format,
                        stream->msg ? stream->msg : "it needs a dictionary");
    }
    return room - stream->avail_out;
}

static void destroy_inflater(struct source *source) {
    inflateEnd(&((struct inflater *)source)->stream);
}

static bool push_inflater(struct source **source, bool is_gzip) {
    static const struct source_type type = {read_inflated, destroy_inflater};
    struct inflater *inflater = source_new(&type, sizeof *inflater, *source);
    if (!inflater)
        return false;
    *source = &inflater->source;
    inflater->is_gzip = is_gzip;
    return inflateInit2(&inflater->stream, is_gzip ? GZIP_WINDOW : MAX_WBITS) == Z_OK ||
           source_fail(*source, OUT_OF_MEMORY);
}

bool decode_gzip(struct source **source) {
    return push_inflater(source, true);
}

bool decode_zlib(struct source **source) {
    return push_inflater(source, false);
}
