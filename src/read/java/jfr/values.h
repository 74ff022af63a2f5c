// Reads a chunk's values as its schema describes them.
//
// A field's value is held in a 64-bit slot: a number or key as itself, anything else as the offset of its
// first byte, with the offset of its end in the upper half.
#ifndef FLAMEC_READ_JFR_VALUES_H
#define FLAMEC_READ_JFR_VALUES_H

#include "read/java/jfr/chunk.h"
#include "read/java/jfr/varint.h"

// An event, a constant or a struct. Only the slots of the roles that its type has are set.
struct jfr_record {
    const struct jfr_type *type;
    uint64_t slots[ROLE_COUNT];
};

// Has no fields, so a record of this type stands for null.
extern const struct jfr_type jfr_null_type;

// Reads a record's size, a count, or a type's id.
static inline uint64_t jfr_count(const struct jfr_chunk *chunk, struct cursor *cursor) {
    return jfr_is_legacy(chunk) ? cursor_big_endian(cursor, 4) : jfr_varint(cursor);
}

// Reads one value of the field, or for an array one element, and returns its slot.
uint64_t jfr_read_element(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_field *field);

// Reads the first `count` fields of a value of that type.
void jfr_read_fields(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
                     uint32_t count, struct jfr_record *record);

// The same, with a fast path for most frames and events.
static inline void jfr_read(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
                            uint32_t count, struct jfr_record *record) {
    struct cursor copy = *cursor;
    if (!type->is_all_varints) {
        jfr_read_fields(chunk, cursor, type, count, record);
        return;
    }
    record->type = type;
    for (const struct jfr_field *field = type->fields, *end = field + count; field < end; field++)
        record->slots[field->role] = jfr_varint(&copy);
    *cursor = copy;
}

// Reads the struct that a slot of the field holds or has the key of. Returns false if either is null.
bool jfr_resolve(struct jfr_chunk *chunk, const struct jfr_field *field, uint64_t slot,
                 struct jfr_record *out);

static inline uint64_t jfr_slot(const struct jfr_record *record, enum jfr_role role) {
    return record->type->roles[role] ? record->slots[role] : 0;
}

// The slot of a value that is not a number, and the bytes that such a slot stands for.
static inline uint64_t jfr_slot_between(const struct jfr_chunk *chunk, uint32_t start,
                                        const struct cursor *end) {
    return start | (uint64_t)jfr_offset_of(chunk, end) << 32;
}

static inline struct span jfr_slot_bytes(const struct jfr_chunk *chunk, uint64_t slot) {
    return span_from(span_head(buffer_span(&chunk->bytes), slot >> 32), (uint32_t)slot);
}

// Like jfr_resolve, for the field that has the role.
static inline bool jfr_follow(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_role role,
                              struct jfr_record *out) {
    return jfr_resolve(chunk, record->type->roles[role], jfr_slot(record, role), out);
}

// Asks the processor for the bytes that jfr_resolve will lead to.
void jfr_prefetch(const struct jfr_chunk *chunk, const struct jfr_field *field, uint64_t slot);

// Returns 0 if there is no such number.
static inline uint64_t jfr_number(const struct jfr_record *record, enum jfr_role role) {
    const struct jfr_field *field = record->type->roles[role];
    return field && jfr_is_number(field) ? record->slots[role] : 0;
}

// A signed number that should not be below 0, or 0.
static inline uint64_t jfr_not_negative(uint64_t number) {
    return (int64_t)number < 0 ? 0 : number;
}

// Makes `record` that of an event of the type, with only the slot of that role set. Returns it.
static inline const struct jfr_record *jfr_record_with(struct jfr_record *record, const struct jfr_type *type,
                                                       enum jfr_role role, uint64_t slot) {
    record->type = type;
    record->slots[role] = slot;
    return record;
}

// Reads a tagged string, and appends it as UTF-8 unless `out` is NULL. If it lies in the string pool, returns
// true and sets `key` instead.
bool jfr_read_string(struct cursor *cursor, struct buffer *out, uint64_t *key);

// Puts in `out` the string in a field, or the name of what the field refers to. Null is empty.
struct span jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_role role,
                     struct buffer *out);

// Turns the text's line breaks into spaces, and returns it.
struct span jfr_one_line(struct buffer *text);

#endif
