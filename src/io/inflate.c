// The zlib streams inside other formats, and gzip in a build without ISA-L.
#include "io/decode.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

struct inflater {
    struct source source;
    z_stream stream;
    bool is_gzip;
};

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
            source->ended =
                !inflater->is_gzip || !gzip_has_next_member(source) || inflateReset(stream) != Z_OK;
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
    enum { GZIP_WINDOW = MAX_WBITS + 16 };
    static const struct source_type type = {read_inflated, destroy_inflater};
    struct inflater *inflater = source_push(source, &type, sizeof *inflater);
    if (!inflater)
        return false;
    inflater->is_gzip = is_gzip;
    return inflateInit2(&inflater->stream, is_gzip ? GZIP_WINDOW : MAX_WBITS) == Z_OK ||
           source_fail(*source, OUT_OF_MEMORY);
}

bool decode_zlib(struct source **source) {
    return push_inflater(source, false);
}

#ifdef WITHOUT_ISAL
bool decode_gzip(struct source **source) {
    return push_inflater(source, true);
}
#endif
