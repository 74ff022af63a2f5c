#include "read/java/jfr/records.h"

#include "read/java/jfr/metadata.h"

enum { METADATA_RECORD = 0, CHECKPOINT_RECORD = 1 };

// Returns the body of the record at the cursor, with `overrun` set if its size cannot be right.
static inline struct cursor take_record(const struct jfr_chunk *chunk, struct cursor *cursor,
                                        uint64_t *type_id) {
    struct cursor body = *cursor;
    uint64_t size = jfr_count(chunk, &body);
    *type_id = jfr_count(chunk, &body);
    cursor_bytes(cursor, size);
    if (cursor->overrun || cursor->at < body.at)
        cursor_fail(&body);
    else
        body.end = cursor->at;
    return body;
}

bool jfr_read_schema(struct jfr_chunk *chunk) {
    struct cursor cursor = jfr_cursor_at(chunk, chunk->metadata_offset);
    uint64_t type_id;
    struct cursor body = take_record(chunk, &cursor, &type_id);
    bool read = !body.overrun && type_id == METADATA_RECORD &&
                (jfr_is_legacy(chunk) ? jfr_read_legacy_metadata : jfr_read_metadata)(chunk, &body);
    if (chunk->schema.failed)
        return jfr_abort(chunk, OUT_OF_MEMORY);
    if (!read)
        return jfr_fail(chunk, "is damaged: its metadata cannot be read");
    jfr_schema_link(&chunk->schema);
    return chunk->clock.ticks_per_second > 0 || jfr_fail(chunk, "is damaged: its clock has no frequency");
}

// A type's pool recurs in many checkpoints. Where a key does too, its first value stands.
static void index_pool(struct jfr_chunk *chunk, struct cursor *body) {
    uint64_t id = jfr_count(chunk, body) + (jfr_is_legacy(chunk) ? JFR_LEGACY_POOL : 0);
    uint64_t count = jfr_count(chunk, body);
    struct jfr_type *type = jfr_schema_find(&chunk->schema, id);
    if (!type && count > 0)
        cursor_fail(body);
    for (struct jfr_record unused; type && count > 0 && !body->overrun; count--) {
        uint64_t key = type->key_size ? cursor_big_endian(body, type->key_size) : jfr_varint(body);
        uint32_t start = jfr_offset_of(chunk, body);
        jfr_read(chunk, body, type, type->field_count, &unused);
        if (!jfr_remember(chunk, &type->constants, key, jfr_slot_between(chunk, start, body)))
            cursor_fail(body);
    }
}

// Checkpoints link to each other, but walking the records finds them all and cannot go in circles.
static void index_checkpoint(struct jfr_chunk *chunk, struct cursor body) {
    if (jfr_is_legacy(chunk)) {
        cursor_bytes(&body, 16); // ticks, link
        while (cursor_left(&body))
            index_pool(chunk, &body);
    } else {
        jfr_skip_varints(&body, 3); // start, duration, link
        cursor_byte(&body);         // kind
        for (uint64_t count = jfr_varint(&body); count > 0 && !body.overrun; count--)
            index_pool(chunk, &body);
    }
    if (body.overrun)
        jfr_fail(chunk, "is damaged: its constants do not match their types");
}

static void index_event(struct jfr_chunk *chunk, struct jfr_type *type, uint32_t offset) {
    if (!type || !(type->roles[ROLE_STACK] || type->roles[ROLE_LOST]))
        return;
    id_list_push(&type->events, offset);
    if (type->events.failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
}

bool jfr_index_records(struct jfr_chunk *chunk) {
    struct cursor cursor = jfr_cursor_at(chunk, chunk->records_offset);
    while (cursor_left(&cursor) && !chunk->fault) {
        uint32_t offset = jfr_offset_of(chunk, &cursor);
        uint64_t type_id;
        struct cursor body = take_record(chunk, &cursor, &type_id);
        if (body.overrun)
            jfr_fail(chunk, "is damaged: a record has an impossible size");
        else if (type_id == CHECKPOINT_RECORD)
            index_checkpoint(chunk, body);
        else if (type_id != METADATA_RECORD)
            index_event(chunk, jfr_schema_find(&chunk->schema, type_id), offset);
    }
    return !chunk->fault;
}

bool jfr_read_event(struct jfr_chunk *chunk, const struct jfr_type *type, size_t index,
                    struct jfr_record *event) {
    struct cursor cursor = jfr_cursor_at(chunk, type->events.ids[index]);
    uint64_t type_id;
    struct cursor body = take_record(chunk, &cursor, &type_id);
    // Varints are read fastest far from a cursor's end.
    body.end = cursor.end;
    if (!chunk->fault)
        jfr_read(chunk, &body, type, type->useful_field_count, event);
    if (body.overrun || body.at > cursor.at)
        jfr_fail(chunk, "is damaged: an event does not match its type");
    return !chunk->fault;
}
