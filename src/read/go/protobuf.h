// The wire format of protocol buffers: a message is a run of fields in any order.
#ifndef FLAMEC_READ_PROTOBUF_H
#define FLAMEC_READ_PROTOBUF_H

#include "base/cursor.h"

enum wire_type { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };

struct field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;    // of a varint
    struct span bytes; // of any type; for a varint, its own
};

// Takes the next field. Returns false at the end, and on damage, which sets the cursor's `overrun`.
static inline bool next_field(struct cursor *message, struct field *field) {
    if (cursor_left(message) == 0)
        return false;
    uint64_t tag = cursor_varint(message);
    const char *start = (const char *)message->at;
    *field = (struct field){tag >> 3, (enum wire_type)(tag & 7), 0, {start, 0}};
    if (field->type == WIRE_VARINT) {
        field->value = cursor_varint(message);
        field->bytes.length = (size_t)((const char *)message->at - start);
    } else if (field->type == WIRE_BYTES) {
        field->bytes = cursor_bytes(message, cursor_varint(message));
    } else if (field->type == WIRE_64_BITS || field->type == WIRE_32_BITS) {
        field->bytes = cursor_bytes(message, field->type == WIRE_64_BITS ? 8 : 4);
    } else {
        cursor_fail(message);
    }
    return !message->overrun;
}

// Returns a varint field of a message: the last if it repeats, 0 if it is absent.
static inline uint64_t varint_field(struct span message, uint64_t number) {
    struct cursor cursor = cursor_over(message);
    uint64_t value = 0;
    for (struct field field; next_field(&cursor, &field);)
        value = field.number == number ? field.value : value;
    return value;
}

#endif
