// The types that one chunk declares, in a form that serves every version of the format.
#ifndef FLAMEC_READ_JFR_SCHEMA_H
#define FLAMEC_READ_JFR_SCHEMA_H

#include "base/buffer.h"
#include "base/id_map.h"

// What a field means to us, told by its name. Writers add and reorder fields, so positions mean nothing.
enum jfr_role {
    ROLE_NONE,
    ROLE_START_TIME,
    ROLE_END_TIME,
    ROLE_DURATION,
    ROLE_THREAD,
    ROLE_STACK,
    ROLE_STATE,
    ROLE_SAMPLES,
    ROLE_WEIGHT,
    ROLE_TLAB_SIZE,
    ROLE_ALLOCATION_SIZE,
    ROLE_LOST, // how much the JVM could not record
    ROLE_TYPE, // the class of a method or of an event's object; how a frame ran
    ROLE_NAME, // also the text of a symbol or a pooled string
    ROLE_TRUNCATED,
    ROLE_FRAMES,
    ROLE_METHOD,
    ROLE_LINE,
    ROLE_DESCRIPTOR,
    ROLE_OS_NAME,
    ROLE_OS_THREAD_ID,
    ROLE_JAVA_THREAD_ID,
    ROLE_VIRTUAL,
    ROLE_COUNT
};

enum jfr_encoding {
    ENCODING_VARINT,
    ENCODING_FIXED, // `size` bytes, big-endian
    ENCODING_TAGGED_STRING,
    ENCODING_UTF8,  // format 0.9: a two-byte length first
    ENCODING_UTF16, // format 0.9: a four-byte count first
    ENCODING_STRUCT
};

struct jfr_field {
    uint64_t type_id;
    // For a struct, its type. For a number, the pool that it is a key into. NULL if the chunk has none.
    const struct jfr_type *type;
    uint8_t encoding, size;
    uint8_t role, rank; // of several fields with one role, that of the lowest rank keeps it
    bool is_array;
};

struct jfr_type {
    struct span name;
    uint32_t first_field, field_count;
    uint8_t key_size; // of its pool's keys; 0 for varints

    // Set by jfr_schema_link.
    const struct jfr_field *fields;
    const struct jfr_field *roles[ROLE_COUNT];
    uint32_t useful_field_count; // none after these has a role
    bool is_all_varints;

    struct id_map constants; // from key to slot; see values.h
    struct id_list events;   // their offsets, if the type has stacks or tells of losses
};

// Starts zeroed.
struct jfr_schema {
    struct jfr_type *types;
    size_t type_count, type_capacity;
    struct jfr_field *fields;
    size_t field_count, field_capacity;
    struct id_map type_ids;
    const struct jfr_type *strings; // the pool that tagged strings may refer to, or NULL
    struct buffer text;             // holds names that the chunk does not spell in UTF-8
    bool failed;                    // memory ran out
};

// An id that no type has.
#define JFR_NO_TYPE UINT64_MAX

void jfr_schema_destroy(struct jfr_schema *schema);

// Adds a type, which takes the fields that are added next. Returns NULL at a limit or when memory has run
// out; otherwise the type, valid until the next is added.
struct jfr_type *jfr_schema_add_type(struct jfr_schema *schema, uint64_t id, struct span name);
bool jfr_schema_add_field(struct jfr_schema *schema, struct jfr_field field);

// Returns a field with the role that its name implies, and no type yet.
struct jfr_field jfr_field_named(struct span name, enum jfr_encoding encoding, unsigned size);

// Connects the types and fields, once all are added.
void jfr_schema_link(struct jfr_schema *schema);

static inline struct jfr_type *jfr_schema_find(const struct jfr_schema *schema, uint64_t id) {
    const struct id_map_entry *entry = id_map_find(&schema->type_ids, id);
    return entry && id != JFR_NO_TYPE ? &schema->types[entry->value] : NULL;
}

static inline bool jfr_has_stacks(const struct jfr_type *type) {
    return type->roles[ROLE_STACK] && type->events.count > 0;
}

static inline bool jfr_is_number(const struct jfr_field *field) {
    return field->encoding == ENCODING_VARINT || field->encoding == ENCODING_FIXED;
}

#endif
