// The zlib streams inside other formats.
#include "io/decode.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

struct inflater {
    struct source source;
    z_stream stream;
};

static size_t read_inflated(struct source *source, char *into, size_t size) {
    struct inflater *inflater = (struct inflater *)source;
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
            source->ended = true;
        else if (result == Z_BUF_ERROR)
            source_fail(source, "the compressed data is truncated");
        else if (result == Z_MEM_ERROR)
            source_fail(source, OUT_OF_MEMORY);
        else if (result != Z_OK)
            source_fail(source, "the compressed data is damaged: %s",
                        stream->msg ? stream->msg : "it needs a dictionary");
    }
    return room - stream->avail_out;
}

static void destroy_inflater(struct source *source) {
    inflateEnd(&((struct inflater *)source)->stream);
}

bool decode_zlib(struct source **source) {
    static const struct source_type type = {read_inflated, destroy_inflater};
    struct inflater *inflater = source_push(source, &type, sizeof *inflater);
    if (!inflater)
        return false;
    return inflateInit(&inflater->stream) == Z_OK || source_fail(*source, OUT_OF_MEMORY);
}
