// The records that fill a chunk: metadata, checkpoints of constants, and events.
#ifndef FLAMEC_READ_JFR_RECORDS_H
#define FLAMEC_READ_JFR_RECORDS_H

#include "read/java/jfr/values.h"

#define JFR_IMPOSSIBLE_SIZE "is damaged: a record has an impossible size"

enum { JFR_METADATA_RECORD = 0, JFR_CHECKPOINT_RECORD = 1 };

struct jfr_record_header {
    uint64_t size; // which counts the header
    uint64_t type_id;
};

static inline struct jfr_record_header jfr_read_record_header(const struct jfr_chunk *chunk,
                                                              struct cursor *cursor) {
    // A walk through the records waits for each size in turn, and most are a single byte.
    const uint8_t *at = cursor->at;
    if (cursor_left(cursor) >= 2 && (at[0] | at[1]) < 0x80 && !jfr_is_legacy(chunk)) {
        cursor->at += 2;
        return (struct jfr_record_header){at[0], at[1]};
    }
    uint64_t size = jfr_count(chunk, cursor);
    return (struct jfr_record_header){size, jfr_count(chunk, cursor)};
}

// Returns the body of the record at the cursor, with `overrun` set if its size cannot be right.
static inline struct cursor jfr_take_record(const struct jfr_chunk *chunk, struct cursor *cursor,
                                            uint64_t *type_id) {
    struct cursor body = *cursor;
    struct jfr_record_header header = jfr_read_record_header(chunk, &body);
    *type_id = header.type_id;
    cursor_bytes(cursor, header.size);
    if (cursor->overrun || cursor->at < body.at)
        cursor_fail(&body);
    else
        body.end = cursor->at;
    return body;
}

// Builds the chunk's schema from the metadata record at that place in its bytes.
bool jfr_read_schema(struct jfr_chunk *chunk, uint32_t offset);

// Notes in each type where its constants and events are. An event may come before the constants it uses.
bool jfr_index_records(struct jfr_chunk *chunk);

// Reads the fields that have roles from the body of an event, which lies in the chunk's bytes.
static inline bool jfr_read_event(struct jfr_chunk *chunk, const struct jfr_type *type, struct cursor body,
                                  struct jfr_record *event) {
    // Varints are read fastest far from a cursor's end.
    const uint8_t *end = body.end;
    body.end = (const uint8_t *)span_end(buffer_span(&chunk->bytes));
    jfr_read(chunk, &body, type, type->useful_field_count, event);
    if (body.overrun || body.at > end)
        return jfr_fail(chunk, "is damaged: an event does not match its type");
    return true;
}

// The same for the event at that place in its type's list. Returns false past the list's end too.
bool jfr_read_listed_event(struct jfr_chunk *chunk, const struct jfr_type *type, size_t index,
                           struct jfr_record *event);

// The slow path of the function that follows.
void jfr_note_traits(struct jfr_chunk *chunk, struct jfr_type *type, struct cursor body);

// Counts an event, and notes in its type what must be known before any of them is drawn.
static inline void jfr_count_event(struct jfr_chunk *chunk, struct jfr_type *type, struct cursor body) {
    type->event_count++;
    if (type->roles[ROLE_STACK] &&
        (type->roles[ROLE_STATE] || (type->roles[ROLE_DURATION] && !type->is_timed)))
        jfr_note_traits(chunk, type, body);
}

#endif
