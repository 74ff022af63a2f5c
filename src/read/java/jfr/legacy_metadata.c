// The metadata of format 0.9 (Oracle JDK 7 and 8): a list of producers, then the chunk's clock. A list is a
// four-byte count and its items; a text is a two-byte length and UTF-8.
//
//     producer  id, name, description, URI; lists of relations, structs, events and pools
//     struct    a list of fields
//     field     name, label, description, 1 byte, data type, content type, struct index, 4 bytes
//     event     id, label, description, path, four flags, struct index, 4 bytes
//     pool      id, name, description, the keys' data type, struct index
//
// Events and pools become types with a copy of their struct's fields, and events take their later names.
#include "read/java/jfr/metadata.h"

#include "base/number.h"

enum { THREAD_POOL = 7, STACK_POOL = 9, NANOSECONDS_PER_MILLISECOND = 1000000 };

// By number. A list of primitives does not say of which, so it is a struct without a type: unreadable.
static const struct data_type {
    enum jfr_encoding encoding;
    unsigned size;
    bool is_array, has_struct;
} data_types[] = {
    {.encoding = ENCODING_FIXED, .size = 1},
    {.encoding = ENCODING_FIXED, .size = 1},
    {.encoding = ENCODING_FIXED, .size = 1},
    {.encoding = ENCODING_FIXED, .size = 2},
    {.encoding = ENCODING_FIXED, .size = 2},
    {.encoding = ENCODING_FIXED, .size = 4},
    {.encoding = ENCODING_FIXED, .size = 4},
    {.encoding = ENCODING_FIXED, .size = 8},
    {.encoding = ENCODING_FIXED, .size = 8},
    {.encoding = ENCODING_FIXED, .size = 4},
    {.encoding = ENCODING_FIXED, .size = 8},
    {.encoding = ENCODING_UTF8},
    {.encoding = ENCODING_UTF16},
    {.encoding = ENCODING_STRUCT, .is_array = true},
    {.encoding = ENCODING_STRUCT, .has_struct = true},
    {.encoding = ENCODING_STRUCT, .is_array = true, .has_struct = true},
};

static const struct {
    const char *path, *name;
} event_names[] = {
    {"vm/prof/execution_sample", "jdk.ExecutionSample"},
    {"java/object_alloc_in_new_TLAB", "jdk.ObjectAllocationInNewTLAB"},
    {"java/object_alloc_outside_TLAB", "jdk.ObjectAllocationOutsideTLAB"},
    {"java/monitor_enter", "jdk.JavaMonitorEnter"},
    {"java/monitor_wait", "jdk.JavaMonitorWait"},
    {"java/thread_park", "jdk.ThreadPark"},
    {"java/thread_sleep", "jdk.ThreadSleep"},
    {"java/exception_throw", "jdk.JavaExceptionThrow"},
    {"java/error_throw", "jdk.JavaErrorThrow"},
    {"java/file_read", "jdk.FileRead"},
    {"java/file_write", "jdk.FileWrite"},
    {"java/socket_read", "jdk.SocketRead"},
    {"java/socket_write", "jdk.SocketWrite"},
    {"vm/class/load", "jdk.ClassLoad"},
    {"vm/gc/phases/pause", "jdk.GCPhasePause"},
};

struct parser {
    struct jfr_schema *schema;
    struct cursor *cursor;
    uint64_t first_struct_id, next_struct_id; // each producer numbers its structs from 0
};

static uint64_t take_int(struct parser *parser) {
    return cursor_big_endian(parser->cursor, 4);
}

static struct span take_text(struct parser *parser) {
    return cursor_bytes(parser->cursor, cursor_big_endian(parser->cursor, 2));
}

static void skip_texts(struct parser *parser, uint64_t count) {
    for (; count > 0 && !parser->cursor->overrun; count--)
        take_text(parser);
}

static const struct data_type *take_data_type(struct parser *parser) {
    uint8_t number = cursor_byte(parser->cursor);
    if (number >= COUNT_OF(data_types))
        cursor_fail(parser->cursor);
    return &data_types[number % COUNT_OF(data_types)];
}

static bool read_list(struct parser *parser, bool (*read_item)(struct parser *)) {
    for (uint64_t count = take_int(parser); count > 0 && !parser->cursor->overrun; count--)
        if (!read_item(parser))
            return false;
    return !parser->cursor->overrun;
}

static bool read_field(struct parser *parser) {
    struct span name = take_text(parser);
    skip_texts(parser, 2);
    cursor_byte(parser->cursor);
    const struct data_type *data = take_data_type(parser);
    uint64_t content_type = take_int(parser), struct_index = take_int(parser);
    take_int(parser);

    struct jfr_field field = jfr_field_named(name, data->encoding, data->size);
    field.is_array = data->is_array;
    if (data->has_struct)
        field.type_id = parser->first_struct_id + struct_index;
    else if (data->encoding == ENCODING_FIXED)
        field.type_id = JFR_LEGACY_POOL + content_type;
    return jfr_schema_add_field(parser->schema, field);
}

static bool read_struct(struct parser *parser) {
    return jfr_schema_add_type(parser->schema, parser->next_struct_id++, SPAN("")) &&
           read_list(parser, read_field);
}

static bool copy_struct(struct parser *parser, uint64_t index) {
    struct jfr_schema *schema = parser->schema;
    const struct jfr_type *from = jfr_schema_find(schema, parser->first_struct_id + index);
    for (uint32_t i = 0; from && i < from->field_count; i++)
        if (!jfr_schema_add_field(schema, schema->fields[from->first_field + i]))
            return false;
    return from != NULL;
}

static struct span event_name(struct span path) {
    for (size_t i = 0; i < COUNT_OF(event_names); i++)
        if (span_is(path, event_names[i].path))
            return span_of(event_names[i].name);
    return path;
}

// For what comes before an event's struct, and is declared only by a flag.
static bool add_implied_field(struct parser *parser, struct span name, unsigned size, uint64_t type_id) {
    struct jfr_field field = jfr_field_named(name, ENCODING_FIXED, size);
    field.type_id = type_id;
    return jfr_schema_add_field(parser->schema, field);
}

static bool read_event(struct parser *parser) {
    uint64_t id = take_int(parser);
    skip_texts(parser, 2);
    struct span path = take_text(parser);
    bool has_start = cursor_byte(parser->cursor), has_thread = cursor_byte(parser->cursor);
    bool has_stack = cursor_byte(parser->cursor);
    cursor_byte(parser->cursor);
    uint64_t struct_index = take_int(parser);
    take_int(parser);
    return jfr_schema_add_type(parser->schema, id, event_name(path)) &&
           add_implied_field(parser, SPAN("(endTime)"), 8, JFR_NO_TYPE) &&
           (!has_start || add_implied_field(parser, SPAN("startTime"), 8, JFR_NO_TYPE)) &&
           (!has_thread ||
            add_implied_field(parser, SPAN("eventThread"), 4, JFR_LEGACY_POOL + THREAD_POOL)) &&
           (!has_stack || add_implied_field(parser, SPAN("stackTrace"), 8, JFR_LEGACY_POOL + STACK_POOL)) &&
           copy_struct(parser, struct_index);
}

static bool read_pool(struct parser *parser) {
    uint64_t id = take_int(parser);
    skip_texts(parser, 2);
    unsigned key_size = take_data_type(parser)->size;
    struct jfr_type *type = jfr_schema_add_type(parser->schema, JFR_LEGACY_POOL + id, SPAN(""));
    if (!type || key_size == 0)
        return false;
    type->key_size = (uint8_t)key_size;
    return copy_struct(parser, take_int(parser));
}

static bool read_producer(struct parser *parser) {
    take_int(parser);
    skip_texts(parser, 3);
    skip_texts(parser, take_int(parser));
    parser->first_struct_id = parser->next_struct_id;
    return read_list(parser, read_struct) && read_list(parser, read_event) && read_list(parser, read_pool);
}

static int64_t take_time(struct cursor *cursor) {
    return clamp_time(
        (int64_t)saturating_multiply(cursor_big_endian(cursor, 8), NANOSECONDS_PER_MILLISECOND));
}

bool jfr_read_legacy_metadata(struct jfr_chunk *chunk, struct cursor *body) {
    struct parser parser = {.schema = &chunk->schema, .cursor = body, .next_struct_id = 2 * JFR_LEGACY_POOL};
    if (!read_list(&parser, read_producer))
        return false;
    chunk->clock.span.start = take_time(body);
    chunk->clock.span.end = take_time(body);
    chunk->clock.start_ticks = cursor_big_endian(body, 8);
    chunk->clock.ticks_per_second = (int64_t)cursor_big_endian(body, 8);
    return !body->overrun;
}
