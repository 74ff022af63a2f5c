// Bytes that grow at the end. Starts zeroed. When memory runs out it sets `failed` and drops what did
// not fit, so a caller checks once, after the last append.
#ifndef FLAMEC_BASE_BUFFER_H
#define FLAMEC_BASE_BUFFER_H

#include "base/memory.h"
#include "base/span.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct buffer {
    char *data;
    size_t length, capacity;
    bool failed;
};

void buffer_destroy(struct buffer *buffer);

// Makes room for `extra` more bytes and returns where they go, or NULL. The caller adds to `length`.
static inline char *buffer_reserve(struct buffer *buffer, size_t extra) {
    // One spare byte holds the NUL of buffer_string, and keeps `data` from being NULL.
    if (ARRAY_RESERVE(buffer->data, buffer->capacity, buffer->length + extra + 1))
        return buffer->data + buffer->length;
    buffer->failed = true;
    return NULL;
}

static inline void buffer_add(struct buffer *buffer, struct span bytes) {
    char *room = buffer_reserve(buffer, bytes.length);
    if (room && bytes.length) {
        memcpy(room, bytes.at, bytes.length);
        buffer->length += bytes.length;
    }
}

static inline void buffer_add_string(struct buffer *buffer, const char *string) {
    buffer_add(buffer, span_of(string));
}

static inline void buffer_add_byte(struct buffer *buffer, int byte) {
    char *room = buffer_reserve(buffer, 1);
    if (room) {
        *room = (char)byte;
        buffer->length++;
    }
}

// Seven bits a byte, low group first.
static inline void buffer_add_varint(struct buffer *buffer, uint64_t value) {
    enum { LONGEST = 10 };
    char *room = buffer_reserve(buffer, LONGEST);
    if (!room)
        return;
    size_t length = buffer->length + 1;
    for (; value >= 0x80; value >>= 7, length++)
        *room++ = (char)(value | 0x80);
    *room = (char)value;
    buffer->length = length;
}

// Appends what `from` holds, and destroys that.
void buffer_move(struct buffer *buffer, struct buffer *from);

void buffer_repeat(struct buffer *buffer, const char *string, size_t times);

// For floating-point numbers use base/number.h, which does not follow the locale.
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);

// Both are valid until the next append.
const char *buffer_string(struct buffer *buffer);

static inline struct span buffer_span(const struct buffer *buffer) {
    return (struct span){buffer->data ? buffer->data : "", buffer->length};
}

// Empties the buffer and returns it, ready to be used as scratch space.
static inline struct buffer *buffer_clear(struct buffer *buffer) {
    buffer->length = 0;
    return buffer;
}

#endif
