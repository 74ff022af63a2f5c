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
    ROLE_AMOUNT, // this and the next mean what the event's type says; see jfr_type_assign
    ROLE_DETAIL,
    ROLE_OBJECT,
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
    struct span name;
    uint64_t type_id;
    // For a struct, its type. For a number, the pool that it is a key into. NULL if the chunk has none.
    const struct jfr_type *type;
    uint8_t encoding, size;
    uint8_t role, rank; // of several fields with one role, that of the lowest rank keeps it
    bool is_array;
    bool is_bytes; // it is annotated as an amount of data
};

struct jfr_type {
    struct span name;
    uint32_t first_field, field_count;
    uint8_t key_size; // of its pool's keys; 0 for varints

    // Set by jfr_schema_link.
    struct jfr_field *fields;
    const struct jfr_field *roles[ROLE_COUNT];
    uint32_t useful_field_count; // none after these has a role
    bool is_all_varints;

    // Set as the chunk's records are indexed.
    struct id_map constants; // from key to slot; see values.h
    uint64_t event_count;
    struct id_list events; // their offsets; for a type with stacks, only those of the first thousands
    bool is_left_in_file;  // some of them are not among the chunk's bytes; see skim.h
    struct id_map states;  // how many events have each key of a thread's state
    bool is_timed;         // it has stacks, and some event has a duration
};

// Most events have one of these ids, which are looked up without a hash.
enum { JFR_SMALL_TYPE_IDS = 256 };

// Starts zeroed.
struct jfr_schema {
    struct jfr_type *types;
    size_t type_count, type_capacity;
    struct jfr_field *fields;
    size_t field_count, field_capacity;
    struct id_map type_ids;
    struct jfr_type *small_ids[JFR_SMALL_TYPE_IDS]; // set by jfr_schema_link
    const struct jfr_type *strings;                 // the pool that tagged strings may refer to, or NULL
    struct buffer text;                             // holds names that the chunk does not spell in UTF-8
    bool failed;                                    // memory ran out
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

// The same for the id in a record's header, once the schema is linked.
static inline struct jfr_type *jfr_event_type(const struct jfr_schema *schema, uint64_t id) {
    return id < JFR_SMALL_TYPE_IDS ? schema->small_ids[id] : jfr_schema_find(schema, id);
}

// Returns the first type of that name, or NULL.
struct jfr_type *jfr_type_named(const struct jfr_schema *schema, const char *name);

// Returns NULL if the type has no such field, or the name is NULL.
struct jfr_field *jfr_type_field(const struct jfr_type *type, const char *name);

// Gives the role to one of the type's fields, unless that is NULL.
void jfr_type_assign(struct jfr_type *type, enum jfr_role role, struct jfr_field *field);

static inline bool jfr_has_stacks(const struct jfr_type *type) {
    return type->roles[ROLE_STACK] && type->event_count > 0;
}

static inline bool jfr_is_number(const struct jfr_field *field) {
    return field->encoding == ENCODING_VARINT || field->encoding == ENCODING_FIXED;
}

#endif
