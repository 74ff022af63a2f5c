#include "read/java/jfr/schema.h"

// A JDK declares some 300 types and 1,500 fields.
enum { MAX_TYPES = 1 << 16, MAX_FIELDS = 1 << 19 };

#define NAMED(name, role)                                                                                    \
    { name, sizeof(name) - 1, role }

// The names of all versions. For one role, an earlier row wins.
static const struct {
    const char *name;
    size_t length;
    enum jfr_role role;
} field_names[] = {
    NAMED("startTime", ROLE_START_TIME),
    NAMED("(endTime)", ROLE_END_TIME),
    NAMED("duration", ROLE_DURATION),
    NAMED("sampledThread", ROLE_THREAD),
    NAMED("eventThread", ROLE_THREAD),
    NAMED("stackTrace", ROLE_STACK),
    NAMED("state", ROLE_STATE),
    NAMED("object", ROLE_OBJECT),
    NAMED("thrownClass", ROLE_TYPE),
    NAMED("objectClass", ROLE_TYPE),
    NAMED("monitorClass", ROLE_TYPE),
    NAMED("parkedClass", ROLE_TYPE),
    NAMED("klass", ROLE_TYPE),
    NAMED("class", ROLE_TYPE),
    NAMED("type", ROLE_TYPE),
    NAMED("javaName", ROLE_NAME),
    NAMED("name", ROLE_NAME),
    NAMED("string", ROLE_NAME),
    NAMED("utf8", ROLE_NAME),
    NAMED("description", ROLE_NAME),
    NAMED("desc", ROLE_NAME),
    NAMED("truncated", ROLE_TRUNCATED),
    NAMED("frames", ROLE_FRAMES),
    NAMED("method", ROLE_METHOD),
    NAMED("lineNumber", ROLE_LINE),
    NAMED("line", ROLE_LINE),
    NAMED("descriptor", ROLE_DESCRIPTOR),
    NAMED("signature", ROLE_DESCRIPTOR),
    NAMED("osName", ROLE_OS_NAME),
    NAMED("osThreadId", ROLE_OS_THREAD_ID),
    NAMED("javaThreadId", ROLE_JAVA_THREAD_ID),
    NAMED("virtual", ROLE_VIRTUAL),
};

void jfr_schema_destroy(struct jfr_schema *schema) {
    for (size_t i = 0; i < schema->type_count; i++) {
        id_map_destroy(&schema->types[i].constants);
        id_map_destroy(&schema->types[i].states);
        free(schema->types[i].events.ids);
    }
    free(schema->types);
    free(schema->fields);
    id_map_destroy(&schema->type_ids);
    buffer_destroy(&schema->text);
    *schema = (struct jfr_schema){0};
}

struct jfr_type *jfr_schema_add_type(struct jfr_schema *schema, uint64_t id, struct span name) {
    if (schema->type_count == MAX_TYPES)
        return NULL;
    if (!ARRAY_RESERVE(schema->types, schema->type_capacity, schema->type_count + 1) ||
        !id_map_insert(&schema->type_ids, id, schema->type_count)) {
        schema->failed = true;
        return NULL;
    }
    struct jfr_type *type = &schema->types[schema->type_count++];
    *type = (struct jfr_type){.name = name, .first_field = (uint32_t)schema->field_count};
    return type;
}

bool jfr_schema_add_field(struct jfr_schema *schema, struct jfr_field field) {
    if (schema->field_count == MAX_FIELDS)
        return false;
    if (!ARRAY_RESERVE(schema->fields, schema->field_capacity, schema->field_count + 1)) {
        schema->failed = true;
        return false;
    }
    schema->fields[schema->field_count++] = field;
    schema->types[schema->type_count - 1].field_count++;
    return true;
}

struct jfr_field jfr_field_named(struct span name, enum jfr_encoding encoding, unsigned size) {
    struct jfr_field field = {
        .name = name, .type_id = JFR_NO_TYPE, .encoding = (uint8_t)encoding, .size = (uint8_t)size};
    for (size_t row = 0; row < COUNT_OF(field_names) && field.role == ROLE_NONE; row++)
        if (span_equal(name, (struct span){field_names[row].name, field_names[row].length})) {
            field.role = (uint8_t)field_names[row].role;
            field.rank = (uint8_t)row;
        }
    return field;
}

static void assign_roles(struct jfr_type *type, struct jfr_field *fields) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const struct jfr_field **holder = &type->roles[fields[i].role];
        bool fits = fields[i].is_array == (fields[i].role == ROLE_FRAMES);
        if (fields[i].role != ROLE_NONE && fits && (!*holder || fields[i].rank < (*holder)->rank))
            *holder = &fields[i];
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->roles[fields[i].role] == &fields[i])
            type->useful_field_count = i + 1;
        else
            fields[i].role = ROLE_NONE;
    }
}

static void link_type(struct jfr_schema *schema, struct jfr_type *type) {
    struct jfr_field *fields = &schema->fields[type->first_field];
    type->fields = fields;
    type->is_all_varints = true;
    for (uint32_t i = 0; i < type->field_count; i++) {
        fields[i].type = jfr_schema_find(schema, fields[i].type_id);
        type->is_all_varints &= fields[i].encoding == ENCODING_VARINT && !fields[i].is_array;
    }
    assign_roles(type, fields);
}

void jfr_schema_link(struct jfr_schema *schema) {
    for (size_t i = 0; i < schema->type_count; i++)
        if (schema->types[i].field_count)
            link_type(schema, &schema->types[i]);
    // Records of the ids 0 and 1 are no events, whatever types have those ids.
    for (uint64_t id = 2; id < JFR_SMALL_TYPE_IDS; id++)
        schema->small_ids[id] = jfr_schema_find(schema, id);
}

struct jfr_type *jfr_type_named(const struct jfr_schema *schema, const char *name) {
    struct span wanted = span_of(name);
    for (size_t i = 0; i < schema->type_count; i++)
        if (span_equal(schema->types[i].name, wanted))
            return &schema->types[i];
    return NULL;
}

struct jfr_field *jfr_type_field(const struct jfr_type *type, const char *name) {
    for (uint32_t i = 0; name && i < type->field_count; i++)
        if (span_is(type->fields[i].name, name) && !type->fields[i].is_array)
            return &type->fields[i];
    return NULL;
}

void jfr_type_assign(struct jfr_type *type, enum jfr_role role, struct jfr_field *field) {
    if (!field)
        return;
    uint32_t place = (uint32_t)(field - type->fields);
    if (type->roles[role])
        type->fields[type->roles[role] - type->fields].role = ROLE_NONE;
    type->roles[field->role] = NULL;
    type->roles[role] = field;
    field->role = (uint8_t)role;
    if (place >= type->useful_field_count)
        type->useful_field_count = place + 1;
}
