// Buffered output to a file descriptor, optionally through gzip. Writers append to `out` and call
// sink_drain now and then. An error sticks, and sink_finish reports it.
#ifndef FLAMEC_IO_SINK_H
#define FLAMEC_IO_SINK_H

#include "base/buffer.h"

#include <signal.h>

enum { SINK_DRAIN_BYTES = 1 << 18 };

struct sink {
    struct buffer out;
    int fd;
    struct z_stream_s *gzip;
    const volatile sig_atomic_t *cancel;
    int error; // an errno value
};

void sink_init(struct sink *sink, int fd, bool gzip, const volatile sig_atomic_t *cancel);

// Writes out what is buffered.
void sink_flush(struct sink *sink);

// Writes out what is buffered and then these bytes, without copying them.
void sink_write(struct sink *sink, struct span bytes);

// Writes out what is buffered once there is enough of it. Returns false if there is no point in going on.
static inline bool sink_drain(struct sink *sink) {
    if (sink->out.length >= SINK_DRAIN_BYTES || sink->out.failed)
        sink_flush(sink);
    return !sink->error;
}

// Ends the output and frees the sink. Returns 0, or an errno value.
int sink_finish(struct sink *sink);

// Frees the sink and drops what is buffered.
void sink_destroy(struct sink *sink);

#endif
