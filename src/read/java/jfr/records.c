#include "read/java/jfr/records.h"

#include "read/java/jfr/metadata.h"

// Events with stacks come in millions, and are found again by a walk. Only jdk.ThreadStart's list is used.
enum { MOST_LISTED_WITH_STACKS = 1 << 14 };

bool jfr_read_schema(struct jfr_chunk *chunk, uint32_t offset) {
    struct cursor cursor = jfr_cursor_at(chunk, offset);
    uint64_t type_id;
    struct cursor body = jfr_take_record(chunk, &cursor, &type_id);
    bool read = !body.overrun && type_id == JFR_METADATA_RECORD &&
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

void jfr_note_traits(struct jfr_chunk *chunk, struct jfr_type *type, struct cursor body) {
    struct jfr_record event;
    if (!jfr_read_event(chunk, type, body, &event))
        return;
    type->is_timed |= jfr_number(&event, ROLE_DURATION) != 0;
    uint64_t key = jfr_number(&event, ROLE_STATE);
    struct id_map_entry *state = id_map_find(&type->states, key);
    if (state)
        state->value++;
    else
        jfr_remember(chunk, &type->states, key, 1);
}

static void index_event(struct jfr_chunk *chunk, struct jfr_type *type, uint32_t offset, struct cursor body) {
    jfr_count_event(chunk, type, body);
    if (type->roles[ROLE_STACK] && type->events.count == MOST_LISTED_WITH_STACKS)
        return;
    id_list_push(&type->events, offset);
    if (type->events.failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
}

bool jfr_index_records(struct jfr_chunk *chunk) {
    uint32_t offset = chunk->records_offset;
    struct cursor cursor = jfr_cursor_at(chunk, offset);
    for (uint32_t batch_end = 0; cursor_left(&cursor) && !chunk->fault;
         offset = jfr_offset_of(chunk, &cursor)) {
        if (offset >= batch_end && !chunk->is_skimmed) {
            id_list_push(&chunk->batch_starts, offset);
            batch_end = offset + JFR_BATCH_BYTES;
        }
        uint64_t type_id;
        struct cursor body = jfr_take_record(chunk, &cursor, &type_id);
        struct jfr_type *type = jfr_event_type(&chunk->schema, type_id);
        if (body.overrun)
            jfr_fail(chunk, JFR_IMPOSSIBLE_SIZE);
        else if (type_id == JFR_CHECKPOINT_RECORD)
            index_checkpoint(chunk, body);
        else if (type)
            index_event(chunk, type, offset, body);
        else if (type_id != JFR_METADATA_RECORD)
            chunk->undeclared_count++;
    }
    if (chunk->batch_starts.failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
    return !chunk->fault;
}

bool jfr_read_listed_event(struct jfr_chunk *chunk, const struct jfr_type *type, size_t index,
                           struct jfr_record *event) {
    if (index >= type->events.count || chunk->fault)
        return false;
    struct cursor cursor = jfr_cursor_at(chunk, type->events.ids[index]);
    uint64_t type_id;
    return jfr_read_event(chunk, type, jfr_take_record(chunk, &cursor, &type_id), event);
}
