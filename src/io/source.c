#include "io/source.h"

#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, FIRST_APPEND_BYTES = 1 << 16, SOME_BYTES = 1 << 16 };

void *source_new(const struct source_type *type, size_t size) {
    struct source *source = calloc(1, size);
    if (source)
        source->type = type;
    return source;
}

void *source_push(struct source **source, const struct source_type *type, size_t size) {
    struct source *outer = source_new(type, size);
    if (outer) {
        outer->inner = *source;
        *source = outer;
    } else {
        source_fail(*source, OUT_OF_MEMORY);
    }
    return outer;
}

void source_free(struct source *source) {
    while (source) {
        struct source *inner = source->inner;
        if (source->type->destroy)
            source->type->destroy(source);
        buffer_destroy(&source->peeked);
        free(source);
        source = inner;
    }
}

size_t source_fail(struct source *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!source->error[0])
        vsnprintf(source->error, sizeof source->error, format, arguments);
    va_end(arguments);
    source->ended = true;
    return 0;
}

const char *source_error(const struct source *source) {
    const char *error = NULL;
    for (; source; source = source->inner)
        if (source->error[0])
            error = source->error;
    return error;
}

bool source_ignored_bytes(const struct source *source) {
    while (source && !source->ignored_bytes)
        source = source->inner;
    return source;
}

static size_t read_stream(struct source *source, char *into, size_t size) {
    size_t done = 0;
    while (done < size && !source->ended) {
        size_t got = source->type->read(source, into + done, size - done);
        source->ended |= got == 0;
        done += got;
    }
    return done;
}

static struct span unread(const struct source *source) {
    return span_from(buffer_span(&source->peeked), source->peek_start);
}

void source_skip(struct source *source, size_t size) {
    source->peek_start += size;
}

void source_unread(struct source *source, struct span bytes) {
    struct buffer joined = {0};
    buffer_add(&joined, bytes);
    buffer_add(&joined, unread(source));
    if (joined.failed)
        source_fail(source, OUT_OF_MEMORY);
    buffer_destroy(&source->peeked);
    source->peeked = joined;
    source->peek_start = 0;
}

size_t source_read(struct source *source, void *into, size_t size) {
    struct span peeked = span_head(unread(source), size);
    memcpy(into, peeked.at, peeked.length);
    source_skip(source, peeked.length);
    return peeked.length + read_stream(source, (char *)into + peeked.length, size - peeked.length);
}

size_t source_append(struct source *source, struct buffer *out, size_t size) {
    size_t done = 0;
    while (done < size) {
        // An empty buffer is not outgrown only to find that the input has ended. One byte is its NUL's.
        size_t step = out->capacity > FIRST_APPEND_BYTES ? out->capacity - 1 : FIRST_APPEND_BYTES;
        // The rest of a plain file takes one step.
        uint64_t file_left = source_file_left(source);
        step = file_left && file_left < size ? (size_t)file_left + 1 : step;
        step = step < size - done ? step : size - done;
        char *room = buffer_reserve(out, step);
        size_t got = room ? source_read(source, room, step) : source_fail(source, OUT_OF_MEMORY);
        out->length += got;
        done += got;
        if (got < step)
            break;
    }
    return done;
}

struct span source_peek(struct source *source, size_t size) {
    struct span have = unread(source);
    if (have.length < size && !source->ended) {
        if (source->peek_start)
            memmove(source->peeked.data, have.at, have.length);
        source->peeked.length = have.length;
        source->peek_start = 0;
        char *room = buffer_reserve(&source->peeked, size - have.length);
        source->peeked.length +=
            room ? read_stream(source, room, size - have.length) : source_fail(source, OUT_OF_MEMORY);
    }
    return span_head(unread(source), size);
}

struct span source_peek_some(struct source *source) {
    return unread(source).length ? unread(source) : source_peek(source, SOME_BYTES);
}

size_t source_read_to_next(struct source *source, char *into, size_t size, char stop) {
    struct span piece = span_head(source_peek_some(source), size), rest = span_from(piece, 1);
    piece = span_head(piece, 1 + span_head(rest, span_find_byte(rest, stop)).length);
    return source_read(source, into, piece.length);
}

bool source_skip_zeros(struct source *source) {
    struct span next;
    while ((next = source_peek_some(source)).length && next.at[0] == '\0')
        source_skip(source, 1);
    return next.length > 0;
}

// ---- Memory

struct memory_source {
    struct source source;
    struct span rest;
};

static size_t read_memory(struct source *source, char *into, size_t size) {
    struct memory_source *memory = (struct memory_source *)source;
    struct span piece = span_head(memory->rest, size);
    if (piece.length) {
        memcpy(into, piece.at, piece.length);
        memory->rest = span_from(memory->rest, piece.length);
    }
    return piece.length;
}

struct source *source_from_memory(struct span bytes) {
    static const struct source_type type = {read_memory, NULL};
    struct memory_source *memory = source_new(&type, sizeof *memory);
    if (memory)
        memory->rest = bytes;
    return (struct source *)memory;
}

// ---- Files and pipes

struct fd_source {
    struct source source;
    int fd;
    uint64_t start;
    uint64_t position; // of the next byte that `read` gives
    uint64_t size;     // 0 unless it is a plain file
    struct progress progress;
};

static void advance(struct fd_source *file, uint64_t position) {
    file->position = position;
    if (file->progress.report)
        file->progress.report(file->progress.context, position, file->size);
}

static size_t read_fd(struct source *source, char *into, size_t size) {
    struct fd_source *file = (struct fd_source *)source;
    ssize_t got;
    do
        got = file->size ? pread(file->fd, into, size, (off_t)file->position) : read(file->fd, into, size);
    while (got < 0 && descriptor_wait(file->fd, POLLIN));
    if (got < 0)
        return source_fail(source, "cannot read: %s", strerror(errno));
    advance(file, file->position + (uint64_t)got);
    return (size_t)got;
}

// Leaves the descriptor where read() would have, for whoever shares it.
static void destroy_fd(struct source *source) {
    struct fd_source *file = (struct fd_source *)source;
    if (file->size)
        lseek(file->fd, (off_t)file->position, SEEK_SET);
}

static const struct source_type fd_type = {read_fd, destroy_fd};

struct source *source_from_fd(int fd, struct progress progress) {
    struct fd_source *file = source_new(&fd_type, sizeof *file);
    if (!file)
        return NULL;
    file->fd = fd;
    file->progress = progress;
    struct stat status;
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        file->start = file->position = (uint64_t)position;
        file->size = (uint64_t)status.st_size;
    }
#ifdef F_SETPIPE_SZ
    // A larger pipe lets the writer go on while we parse.
    if (position < 0)
        fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return &file->source;
}

struct source *source_reopen_file(const struct source *source) {
    while (source->inner)
        source = source->inner;
    const struct fd_source *file = (const struct fd_source *)source;
    struct fd_source *again =
        source->type == &fd_type && file->size ? source_new(&fd_type, sizeof *again) : NULL;
    if (again) {
        again->fd = file->fd;
        again->start = again->position = file->start;
        again->size = file->size;
    }
    return (struct source *)again;
}

uint64_t source_file_position(const struct source *source) {
    return ((const struct fd_source *)source)->position - unread(source).length;
}

uint64_t source_file_left(const struct source *source) {
    if (source->type != &fd_type)
        return 0;
    uint64_t size = ((const struct fd_source *)source)->size, position = source_file_position(source);
    return size > position ? size - position : 0;
}

void source_file_claim(struct source *source, size_t size) {
    advance((struct fd_source *)source, source_file_position(source) + size);
    source->peek_start = source->peeked.length;
    source->ended = source->error[0];
}

bool source_file_read(const struct source *source, void *into, size_t size, uint64_t position) {
    for (size_t done = 0; done < size;) {
        int fd = ((const struct fd_source *)source)->fd; // any other source is asked for no bytes
        ssize_t got = pread(fd, (char *)into + done, size - done, (off_t)(position + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}
