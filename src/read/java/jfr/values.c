#include "read/java/jfr/values.h"

#include "base/text.h"
#include "read/java/java_names.h"

enum {
    MAX_NESTING = 32,  // of structs; a type may hold itself
    MAX_TEXT_HOPS = 8, // a class's name is a symbol, whose string may be pooled
};

enum { CACHE_LINE_BYTES = 64, PREFETCHED_BYTES = 2048 };

enum string_tag { TAG_NULL, TAG_EMPTY, TAG_POOLED, TAG_UTF8, TAG_UTF16, TAG_LATIN1 };

const struct jfr_type jfr_null_type = {0};

// ---- Strings

static void read_utf8(struct cursor *cursor, uint64_t length, struct buffer *out) {
    struct span bytes = cursor_bytes(cursor, length);
    if (out)
        java_add_utf8(out, bytes);
}

static void read_latin1(struct cursor *cursor, uint64_t length, struct buffer *out) {
    struct span bytes = cursor_bytes(cursor, length);
    for (size_t i = 0; out && i < bytes.length; i++)
        text_add_character(out, (uint8_t)bytes.at[i]);
}

static uint32_t read_unit(struct cursor *cursor, bool is_varint) {
    return (uint16_t)(is_varint ? jfr_varint(cursor) : cursor_big_endian(cursor, 2));
}

static void read_utf16(struct cursor *cursor, uint64_t count, bool is_varint, struct buffer *out) {
    // The JDK writes all its metadata this way, and nearly all of that is ASCII: a byte a character.
    struct span plain = span_head((struct span){(const char *)cursor->at, cursor_left(cursor)}, count);
    if (is_varint && out && plain.length == count && text_is_printable_ascii(plain)) {
        buffer_add(out, cursor_bytes(cursor, count));
        return;
    }
    for (; count > 0 && !cursor->overrun; count--) {
        uint32_t character = read_unit(cursor, is_varint);
        if ((character & 0xfc00) == 0xd800 && count > 1) {
            struct cursor ahead = *cursor;
            uint32_t low = read_unit(&ahead, is_varint);
            if ((low & 0xfc00) == 0xdc00) {
                character = 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff));
                *cursor = ahead;
                count--;
            }
        }
        if (out && character < 0x80)
            buffer_add_byte(out, (int)character);
        else if (out)
            text_add_character(out, character);
    }
}

bool jfr_read_string(struct cursor *cursor, struct buffer *out, uint64_t *key) {
    uint8_t tag = cursor_byte(cursor);
    if (tag == TAG_POOLED)
        *key = jfr_varint(cursor);
    else if (tag == TAG_UTF8)
        read_utf8(cursor, jfr_varint(cursor), out);
    else if (tag == TAG_UTF16)
        read_utf16(cursor, jfr_varint(cursor), true, out);
    else if (tag == TAG_LATIN1)
        read_latin1(cursor, jfr_varint(cursor), out);
    else if (tag != TAG_NULL && tag != TAG_EMPTY)
        cursor_fail(cursor);
    return tag == TAG_POOLED;
}

// Like jfr_read_string, for a string of any version.
static bool read_any_string(struct cursor *cursor, enum jfr_encoding encoding, struct buffer *out,
                            uint64_t *key) {
    if (encoding == ENCODING_UTF8)
        read_utf8(cursor, cursor_big_endian(cursor, 2), out);
    else if (encoding == ENCODING_UTF16)
        read_utf16(cursor, cursor_big_endian(cursor, 4), false, out);
    return encoding == ENCODING_TAGGED_STRING && jfr_read_string(cursor, out, key);
}

// ---- Structs and arrays

// NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it
static void read_fields(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *fields,
                        uint32_t count, uint64_t slots[ROLE_COUNT], unsigned depth);

static uint64_t read_element(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *field,
                             unsigned depth) {
    if (field->encoding == ENCODING_VARINT)
        return jfr_varint(cursor);
    if (field->encoding == ENCODING_FIXED)
        return cursor_big_endian(cursor, field->size);
    uint32_t start = jfr_offset_of(chunk, cursor);
    uint64_t unused[ROLE_COUNT];
    if (field->encoding != ENCODING_STRUCT)
        read_any_string(cursor, field->encoding, NULL, unused);
    else if (field->type && depth < MAX_NESTING && jfr_spend(chunk, field->type->field_count + 1))
        read_fields(chunk, cursor, field->type->fields, field->type->field_count, unused, depth + 1);
    else
        cursor_fail(cursor);
    return jfr_slot_between(chunk, start, cursor);
}

static uint64_t read_array(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *field,
                           unsigned depth) {
    uint32_t start = jfr_offset_of(chunk, cursor);
    uint64_t count = jfr_count(chunk, cursor);
    if (count > UINT32_MAX)
        cursor_fail(cursor);
    else if (field->encoding == ENCODING_STRUCT && field->type && field->type->is_all_varints)
        jfr_skip_varints(cursor, count * field->type->field_count);
    else
        for (; count > 0 && !cursor->overrun; count--)
            read_element(chunk, cursor, field, depth);
    return jfr_slot_between(chunk, start, cursor);
}

static void read_fields(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *fields,
                        uint32_t count, uint64_t slots[ROLE_COUNT], unsigned depth) {
    for (uint32_t i = 0; i < count; i++) {
        const struct jfr_field *field = &fields[i];
        slots[field->role] = field->is_array                      ? read_array(chunk, cursor, field, depth)
                             : field->encoding == ENCODING_VARINT ? jfr_varint(cursor)
                                                                  : read_element(chunk, cursor, field, depth);
    }
}
// NOLINTEND(misc-no-recursion)

uint64_t jfr_read_element(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *field) {
    return read_element(chunk, cursor, field, 0);
}

void jfr_read_fields(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
                     uint32_t count, struct jfr_record *record) {
    record->type = type;
    read_fields(chunk, cursor, type->fields, count, record->slots, 0);
}

// ---- References

// Returns the slot of the struct, or 0 for null.
static uint64_t locate(const struct jfr_field *field, uint64_t slot) {
    if (!field || !field->type)
        return 0;
    if (!jfr_is_number(field))
        return slot;
    const struct id_map_entry *constant = id_map_find(&field->type->constants, slot);
    return constant ? constant->value : 0;
}

bool jfr_resolve(struct jfr_chunk *chunk, const struct jfr_field *field, uint64_t slot,
                 struct jfr_record *out) {
    uint64_t place = chunk->fault ? 0 : locate(field, slot);
    if (!place)
        return false;
    const struct jfr_type *type = field->type;
    struct cursor cursor = jfr_cursor_at(chunk, (uint32_t)place);
    // Frames that come last end where their stack does, which spares a second pass over them.
    bool ends_in_frames = type->field_count && type->fields[type->field_count - 1].role == ROLE_FRAMES;
    jfr_read(chunk, &cursor, type, type->useful_field_count - ends_in_frames, out);
    if (ends_in_frames)
        out->slots[ROLE_FRAMES] = place >> 32 << 32 | jfr_offset_of(chunk, &cursor);
    return jfr_spend(chunk, jfr_slot_bytes(chunk, place).length);
}

void jfr_prefetch(const struct jfr_chunk *chunk, const struct jfr_field *field, uint64_t slot) {
    struct span bytes = jfr_slot_bytes(chunk, locate(field, slot));
    for (size_t at = 0; at < bytes.length && at < PREFETCHED_BYTES; at += CACHE_LINE_BYTES)
        __builtin_prefetch(bytes.at + at);
}

struct span jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_role role,
                     struct buffer *out) {
    const struct jfr_field pooled = {.type = chunk->schema.strings, .encoding = ENCODING_VARINT};
    const struct jfr_field *field = record->type->roles[role];
    uint64_t slot = jfr_slot(record, role);
    buffer_clear(out);
    for (unsigned hop = 0; field && hop < MAX_TEXT_HOPS; hop++) {
        if (!jfr_is_number(field) && field->encoding != ENCODING_STRUCT) {
            struct cursor cursor = cursor_over(jfr_slot_bytes(chunk, slot));
            if (!read_any_string(&cursor, field->encoding, out, &slot))
                break;
            field = &pooled;
        }
        struct jfr_record named = {0};
        if (!jfr_resolve(chunk, field, slot, &named))
            break;
        field = named.type->roles[ROLE_NAME];
        slot = jfr_slot(&named, ROLE_NAME);
    }
    if (out->failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
    return buffer_span(out);
}

struct span jfr_one_line(struct buffer *text) {
    for (size_t i = 0; i < text->length; i++)
        if (text->data[i] == '\n' || text->data[i] == '\r')
            text->data[i] = ' ';
    return buffer_span(text);
}
