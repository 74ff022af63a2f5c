#include "base/buffer.h"

#include <stdio.h>

void buffer_destroy(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_move(struct buffer *buffer, struct buffer *from) {
    if (!buffer->data && !buffer->failed) {
        *buffer = *from;
        *from = (struct buffer){0};
    }
    buffer_add(buffer, buffer_span(from));
    buffer->failed |= from->failed;
    buffer_destroy(from);
}

void buffer_repeat(struct buffer *buffer, const char *string, size_t times) {
    struct span piece = span_of(string);
    while (times-- > 0 && !buffer->failed)
        buffer_add(buffer, piece);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *room = length < 0 ? NULL : buffer_reserve(buffer, (size_t)length);
    if (room)
        buffer->length += (size_t)vsnprintf(room, (size_t)length + 1, format, arguments);
    else
        buffer->failed = true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(struct buffer *buffer) {
    char *end = buffer_reserve(buffer, 0);
    if (!end)
        return "";
    *end = '\0';
    return buffer->data;
}
