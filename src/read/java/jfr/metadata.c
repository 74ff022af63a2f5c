// The metadata of formats 1.0 and 2.x: a table of strings, then a tree of elements that index it.
//
//     root
//       metadata
//         class id=155 name=jdk.types.StackTrace
//           field name=truncated class=4
//           field name=frames class=156 dimension=1
//         class id=101 name=jdk.ExecutionSample
//           field name=stackTrace class=155 constantPool=true
//         class id=4100 name=shop.Upload
//           field name=size class=6
//             annotation class=170 value=BYTES
//
// Other elements (most annotations, settings, the region) are of no use to us.
#include "read/java/jfr/metadata.h"

#include "base/number.h"
#include "read/java/jfr/values.h"

enum {
    CLASS_DEPTH = 2,
    FIELD_DEPTH = 3,
    ANNOTATION_DEPTH = 4,
    MAX_DEPTH = 32,
    // Many elements may share one string, so the part of it that is looked at is bounded.
    MAX_NAME_BYTES = 512,
    MAX_ID_DIGITS = 20
};

struct parser {
    struct jfr_schema *schema;
    struct cursor *cursor;
    struct id_list string_ends; // in the schema's text
    uint64_t string_type_id;
    bool in_class, in_field;
};

struct element {
    struct span tag, name, id, class_id;
    bool is_pooled, is_array, says_bytes;
};

static const struct primitive {
    const char *name;
    enum jfr_encoding encoding;
    unsigned size;
} primitives[] = {
    {"long", ENCODING_VARINT, 0},   {"int", ENCODING_VARINT, 0},
    {"short", ENCODING_VARINT, 0},  {"char", ENCODING_VARINT, 0},
    {"boolean", ENCODING_FIXED, 1}, {"byte", ENCODING_FIXED, 1},
    {"float", ENCODING_FIXED, 4},   {"java.lang.String", ENCODING_TAGGED_STRING, 0},
    {"double", ENCODING_FIXED, 8},
};

static const struct primitive *primitive_named(struct span name) {
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (span_is(name, primitives[i].name))
            return &primitives[i];
    return NULL;
}

static bool read_strings(struct parser *parser) {
    struct buffer *text = &parser->schema->text;
    for (uint64_t count = jfr_varint(parser->cursor), key; count > 0 && !parser->cursor->overrun; count--) {
        jfr_read_string(parser->cursor, text, &key);
        id_list_push(&parser->string_ends, (uint32_t)text->length);
    }
    parser->schema->failed |= text->failed || parser->string_ends.failed;
    return !parser->cursor->overrun && !parser->schema->failed && text->length <= UINT32_MAX;
}

static struct span take_string(struct parser *parser) {
    uint64_t index = jfr_varint(parser->cursor);
    if (index >= parser->string_ends.count) {
        cursor_fail(parser->cursor);
        return SPAN("");
    }
    struct span up_to_end = span_head(buffer_span(&parser->schema->text), parser->string_ends.ids[index]);
    return span_head(span_from(up_to_end, index ? parser->string_ends.ids[index - 1] : 0), MAX_NAME_BYTES);
}

static struct element read_element(struct parser *parser) {
    struct element element = {take_string(parser), SPAN(""), SPAN(""), SPAN(""), false, false, false};
    for (uint64_t count = jfr_varint(parser->cursor); count > 0 && !parser->cursor->overrun; count--) {
        struct span key = take_string(parser), value = take_string(parser);
        if (span_is(key, "name"))
            element.name = value;
        else if (span_is(key, "id"))
            element.id = value;
        else if (span_is(key, "class"))
            element.class_id = value;
        else if (span_is(key, "constantPool"))
            element.is_pooled = span_is(value, "true");
        else if (span_is(key, "dimension"))
            element.is_array = !span_is(value, "0");
        else if (span_is(key, "value"))
            element.says_bytes = span_is(value, "BYTES");
    }
    return element;
}

static uint64_t parse_id(struct span text) {
    uint64_t id;
    return text.length <= MAX_ID_DIGITS && integer_parse(text, &id) ? id : JFR_NO_TYPE;
}

// A primitive becomes a struct of one field, so that a pool of strings is read like any other pool.
static bool add_class(struct parser *parser, struct element element) {
    if (span_starts(element.name, "com.oracle.jdk.")) // as format 1.0 spells jdk.
        span_skip(&element.name, "com.oracle.");
    const struct primitive *primitive = primitive_named(element.name);
    parser->in_class = !primitive;
    if (primitive && primitive->encoding == ENCODING_TAGGED_STRING)
        parser->string_type_id = parse_id(element.id);
    return jfr_schema_add_type(parser->schema, parse_id(element.id), element.name) &&
           (!primitive ||
            jfr_schema_add_field(parser->schema,
                                 jfr_field_named(SPAN("string"), primitive->encoding, primitive->size)));
}

static bool add_field(struct parser *parser, struct element element) {
    struct jfr_field field =
        jfr_field_named(element.name, element.is_pooled ? ENCODING_VARINT : ENCODING_STRUCT, 0);
    field.type_id = parse_id(element.class_id);
    field.is_array = element.is_array;
    parser->in_field = true;
    return jfr_schema_add_field(parser->schema, field);
}

static bool add_element(struct parser *parser, struct element element, size_t depth) {
    parser->in_class &= depth > CLASS_DEPTH;
    parser->in_field &= depth > FIELD_DEPTH;
    if (depth == CLASS_DEPTH && span_is(element.tag, "class"))
        return add_class(parser, element);
    if (depth == FIELD_DEPTH && parser->in_class && span_is(element.tag, "field"))
        return add_field(parser, element);
    if (depth == ANNOTATION_DEPTH && parser->in_field && element.says_bytes)
        parser->schema->fields[parser->schema->field_count - 1].is_bytes = true;
    return true;
}

static bool read_tree(struct parser *parser) {
    uint64_t unread[MAX_DEPTH + 1] = {1}; // how many elements are still to come at each depth
    for (size_t depth = 0; !parser->cursor->overrun;) {
        if (unread[depth] == 0) {
            if (depth-- == 0)
                return true;
            continue;
        }
        unread[depth]--;
        if (depth == MAX_DEPTH || !add_element(parser, read_element(parser), depth))
            return false;
        unread[++depth] = jfr_varint(parser->cursor);
    }
    return false;
}

// A field may name a class that is declared later, so only now is it known which fields are primitives.
static void inline_primitives(struct jfr_schema *schema) {
    for (size_t i = 0; i < schema->field_count; i++) {
        struct jfr_field *field = &schema->fields[i];
        const struct jfr_type *type = jfr_schema_find(schema, field->type_id);
        const struct primitive *primitive =
            type && field->encoding == ENCODING_STRUCT ? primitive_named(type->name) : NULL;
        if (primitive) {
            field->encoding = (uint8_t)primitive->encoding;
            field->size = (uint8_t)primitive->size;
            field->type_id = JFR_NO_TYPE;
        }
    }
}

bool jfr_read_metadata(struct jfr_chunk *chunk, struct cursor *body) {
    struct parser parser = {.schema = &chunk->schema, .cursor = body, .string_type_id = JFR_NO_TYPE};
    jfr_skip_varints(body, 3); // start, duration, id
    bool read = read_strings(&parser) && read_tree(&parser);
    free(parser.string_ends.ids);
    if (!read)
        return false;
    inline_primitives(&chunk->schema);
    chunk->schema.strings = jfr_schema_find(&chunk->schema, parser.string_type_id);
    return true;
}
