#include "io/sink.h"

#include "io/descriptor.h"

#include <errno.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, PIECE_BYTES = 1 << 16 };

void sink_init(struct sink *sink, int fd, bool gzip, const volatile sig_atomic_t *cancel) {
    *sink = (struct sink){.fd = fd, .cancel = cancel};
    if (!gzip)
        return;
    sink->gzip = calloc(1, sizeof *sink->gzip);
    if (!sink->gzip || deflateInit2(sink->gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                                    Z_DEFAULT_STRATEGY) != Z_OK)
        sink->error = ENOMEM;
}

static void write_all(struct sink *sink, struct span bytes) {
    while (bytes.length && !sink->error) {
        ssize_t written = write(sink->fd, bytes.at, bytes.length);
        bool goes_on = written >= 0 || descriptor_wait(sink->fd, POLLOUT);
        if (sink->cancel && *sink->cancel)
            sink->error = EINTR;
        else if (!goes_on)
            sink->error = errno;
        else if (written > 0)
            bytes = span_from(bytes, (size_t)written);
    }
}

static void write_packed(struct sink *sink, struct span bytes, int flush) {
    char packed[PIECE_BYTES];
    sink->gzip->next_in = (const Bytef *)bytes.at;
    sink->gzip->avail_in = (uInt)bytes.length;
    do {
        sink->gzip->next_out = (Bytef *)packed;
        sink->gzip->avail_out = sizeof packed;
        deflate(sink->gzip, flush);
        write_all(sink, (struct span){packed, sizeof packed - sink->gzip->avail_out});
    } while (sink->gzip->avail_out == 0 && !sink->error);
}

static void write_through(struct sink *sink, struct span bytes) {
    if (!sink->gzip)
        write_all(sink, bytes);
    for (; sink->gzip && bytes.length && !sink->error; bytes = span_from(bytes, SINK_DRAIN_BYTES))
        write_packed(sink, span_head(bytes, SINK_DRAIN_BYTES), Z_NO_FLUSH);
}

void sink_flush(struct sink *sink) {
    if (sink->out.failed && !sink->error)
        sink->error = ENOMEM;
    write_through(sink, buffer_span(&sink->out));
    buffer_clear(&sink->out);
}

void sink_write(struct sink *sink, struct span bytes) {
    sink_flush(sink);
    write_through(sink, bytes);
}

void sink_destroy(struct sink *sink) {
    if (sink->gzip)
        deflateEnd(sink->gzip);
    free(sink->gzip);
    buffer_destroy(&sink->out);
}

int sink_finish(struct sink *sink) {
    sink_flush(sink);
    if (sink->gzip && !sink->error)
        write_packed(sink, SPAN(""), Z_FINISH);
    sink_destroy(sink);
    return sink->error;
}
