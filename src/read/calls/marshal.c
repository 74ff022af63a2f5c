#include "read/calls/marshal.h"

enum { LONG_DIGIT_BITS = 15, MOST_LONG_DIGITS = 5 };

void marshal_destroy(struct marshal *marshal) {
    free(marshal->remembered);
    free(marshal->interned);
}

static void run_out_of_memory(struct marshal *marshal) {
    marshal->failed = true;
    cursor_fail(&marshal->cursor);
}

// Takes an object's type. An object that is remembered gets its number now, before its members do.
static char take_type(struct marshal *marshal, size_t *number) {
    uint8_t type = cursor_byte(&marshal->cursor);
    *number = NOT_FOUND;
    if (type & MARSHAL_REMEMBER) {
        if (ARRAY_RESERVE(marshal->remembered, marshal->remembered_capacity, marshal->remembered_count + 1)) {
            *number = marshal->remembered_count++;
            marshal->remembered[*number] = (struct marshal_tuple){0};
        } else {
            run_out_of_memory(marshal);
        }
    }
    return (char)(type & ~MARSHAL_REMEMBER);
}

static struct marshal_scalar take_text(struct marshal *marshal, size_t length_bytes) {
    uint64_t length = cursor_little_endian(&marshal->cursor, length_bytes);
    return (struct marshal_scalar){.is_text = true, .text = cursor_bytes(&marshal->cursor, length)};
}

static struct marshal_scalar take_interned_text(struct marshal *marshal) {
    struct marshal_scalar scalar = take_text(marshal, 4);
    if (ARRAY_RESERVE(marshal->interned, marshal->interned_capacity, marshal->interned_count + 1))
        marshal->interned[marshal->interned_count++] = scalar.text;
    else
        run_out_of_memory(marshal);
    return scalar;
}

static double take_long(struct cursor *cursor) {
    uint64_t digits = cursor_little_endian(cursor, 4);
    double value = 0, scale = 1;
    if (digits > MOST_LONG_DIGITS)
        cursor_fail(cursor);
    for (uint64_t i = 0; i < digits && !cursor->overrun; i++) {
        value += scale * (double)cursor_little_endian(cursor, 2);
        scale *= 1 << LONG_DIGIT_BITS;
    }
    return value;
}

static double take_number(struct cursor *cursor, char type) {
    if (type == 'i')
        return (int32_t)cursor_little_endian(cursor, 4);
    if (type == 'I')
        return (double)(int64_t)cursor_little_endian(cursor, 8);
    if (type == 'l')
        return take_long(cursor);
    double value = 0;
    uint64_t bits = cursor_little_endian(cursor, sizeof bits);
    memcpy(&value, &bits, sizeof value);
    if (type != 'g')
        cursor_fail(cursor);
    return value;
}

static struct marshal_tuple take_reference(struct marshal *marshal) {
    uint64_t number = cursor_little_endian(&marshal->cursor, 4);
    if (number < marshal->remembered_count)
        return marshal->remembered[number];
    cursor_fail(&marshal->cursor);
    return (struct marshal_tuple){0};
}

static struct marshal_scalar take_scalar(struct marshal *marshal, char type) {
    switch (type) {
    case 'z':
    case 'Z':
        return take_text(marshal, 1);
    case 's':
    case 'u':
    case 'a':
    case 'A':
        return take_text(marshal, 4);
    case 't':
        return take_interned_text(marshal);
    case 'r':
        return take_reference(marshal).members[0];
    case 'R': {
        uint64_t number = cursor_little_endian(&marshal->cursor, 4);
        if (number < marshal->interned_count)
            return (struct marshal_scalar){.is_text = true, .text = marshal->interned[number]};
        cursor_fail(&marshal->cursor);
        return (struct marshal_scalar){0};
    }
    default:
        return (struct marshal_scalar){.number = take_number(&marshal->cursor, type)};
    }
}

static struct marshal_tuple remember(struct marshal *marshal, size_t number, struct marshal_tuple tuple) {
    if (number != NOT_FOUND)
        marshal->remembered[number] = tuple;
    return tuple;
}

struct marshal_tuple marshal_tuple(struct marshal *marshal) {
    size_t number;
    char type = take_type(marshal, &number);
    if (type == 'r')
        return take_reference(marshal);
    if (type != '(' && type != ')')
        return remember(marshal, number, (struct marshal_tuple){1, {take_scalar(marshal, type)}});
    struct marshal_tuple tuple = {.count = cursor_little_endian(&marshal->cursor, type == ')' ? 1 : 4)};
    for (size_t i = 0; i < tuple.count && i < MARSHAL_MEMBERS; i++) {
        size_t member_number;
        tuple.members[i] = take_scalar(marshal, take_type(marshal, &member_number));
        remember(marshal, member_number, (struct marshal_tuple){1, {tuple.members[i]}});
    }
    return remember(marshal, number, tuple);
}

void marshal_open_dictionary(struct marshal *marshal) {
    size_t number;
    if (take_type(marshal, &number) != '{')
        cursor_fail(&marshal->cursor);
}

bool marshal_has_entry(struct marshal *marshal) {
    if (cursor_left(&marshal->cursor) && *marshal->cursor.at != '0')
        return true;
    cursor_byte(&marshal->cursor);
    return false;
}
