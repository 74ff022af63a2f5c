#include "read/java/jfr/namer.h"

#include "base/number.h"
#include "read/java/java_names.h"

#define RECORDER_PACKAGE "oracle.jrockit.jfr."

// The last row is for a type that is not listed.
static const struct frame_type {
    const char *description, *annotation;
    enum kind kind;
} frame_types[] = {
    {"Interpreted", "", KIND_JAVA},     {"JIT compiled", "_[j]", KIND_JAVA},
    {"C1 compiled", "_[j]", KIND_JAVA}, {"Inlined", "_[i]", KIND_JAVA},
    {"Native", "", KIND_NATIVE},        {"C++", "", KIND_CPP},
    {"Kernel", "_[k]", KIND_KERNEL},    {"", "", KIND_UNKNOWN},
};

enum { FRAME_TYPE_BITS = 3 };

_Static_assert(COUNT_OF(frame_types) <= 1 << FRAME_TYPE_BITS, "a frame's type is part of a cache's key");

void jfr_namer_destroy(struct jfr_namer *namer) {
    buffer_destroy(&namer->name);
    buffer_destroy(&namer->part);
    buffer_destroy(&namer->descriptor);
    buffer_destroy(&namer->module);
    id_map_destroy(&namer->method_places);
    id_map_destroy(&namer->class_names);
    id_map_destroy(&namer->frame_types);
    id_map_destroy(&namer->detailed_names);
    free(namer->methods);
}

// Interns the name that has been put together.
static uint32_t finish_name(struct jfr_namer *namer, enum kind kind, struct origin origin) {
    if (namer->name.failed || namer->module.failed)
        jfr_abort(namer->chunk, OUT_OF_MEMORY);
    jfr_spend(namer->chunk, namer->name.length + origin.module.length);
    return builder_name_at(namer->builder, jfr_one_line(&namer->name), kind, &origin);
}

// ---- Frames

static const struct frame_type *frame_type_of(struct jfr_namer *namer, const struct jfr_record *frame) {
    uint64_t key = jfr_slot(frame, ROLE_TYPE);
    const struct id_map_entry *known = id_map_find(&namer->frame_types, key);
    if (known)
        return &frame_types[known->value];
    struct span description = jfr_text(namer->chunk, frame, ROLE_TYPE, &namer->part);
    size_t row = 0;
    while (row + 1 < COUNT_OF(frame_types) && !span_is(description, frame_types[row].description))
        row++;
    jfr_remember(namer->chunk, &namer->frame_types, key, row);
    return &frame_types[row];
}

static bool is_in_recorder_subpackage(struct span class_name) {
    return span_skip(&class_name, RECORDER_PACKAGE) && span_find_byte(class_name, '.') != NOT_FOUND;
}

static struct jfr_method name_java_method(struct jfr_namer *namer, const struct jfr_record *method,
                                          struct span owner, struct span descriptor) {
    struct buffer *name = buffer_clear(&namer->name);
    if (namer->options->return_types)
        java_add_return_type(name, descriptor);
    size_t start = name->length;
    java_add_class(name, owner);
    struct span class_name = span_from(buffer_span(name), start);
    struct jfr_method result = {.is_known = true, .is_java = true};
    result.is_recorder = jfr_is_legacy(namer->chunk) && is_in_recorder_subpackage(class_name);
    size_t package_end = span_find_last_byte(class_name, '.');
    buffer_add(buffer_clear(&namer->module),
               span_head(class_name, package_end == NOT_FOUND ? 0 : package_end));
    buffer_add_byte(name, '.');
    buffer_add(name, jfr_text(namer->chunk, method, ROLE_NAME, &namer->part));
    result.constructs_error = span_is(span_from(buffer_span(name), start), JFR_ERROR_CONSTRUCTOR);
    if (namer->options->signatures)
        java_add_parameters(name, descriptor);
    result.name = finish_name(namer, KIND_JAVA, (struct origin){.module = buffer_span(&namer->module)});
    return result;
}

// async-profiler gives native, C++ and kernel frames their library as a class, and the descriptor ()L;.
static struct jfr_method name_method(struct jfr_namer *namer, const struct jfr_record *frame) {
    struct jfr_chunk *chunk = namer->chunk;
    struct jfr_record method;
    if (!jfr_follow(chunk, frame, ROLE_METHOD, &method) ||
        !jfr_text(chunk, &method, ROLE_NAME, &namer->name).length)
        return (struct jfr_method){.name = builder_name(namer->builder, SPAN("[unknown]"), KIND_UNKNOWN)};
    struct span descriptor = jfr_text(chunk, &method, ROLE_DESCRIPTOR, &namer->descriptor);
    struct span owner = jfr_text(chunk, &method, ROLE_TYPE, &namer->part);
    if (owner.length && !span_ends(descriptor, ")L;"))
        return name_java_method(namer, &method, owner, descriptor);
    buffer_add(buffer_clear(&namer->module), owner);
    struct origin origin = {.module = buffer_span(&namer->module)};
    return (struct jfr_method){.name = finish_name(namer, frame_type_of(namer, frame)->kind, origin),
                               .is_known = true};
}

static const struct jfr_method *add_method(struct jfr_namer *namer, const struct jfr_record *frame) {
    static const struct jfr_method lost = {.name = ROOT_NAME};
    size_t place = namer->method_places.count;
    if (!ARRAY_RESERVE(namer->methods, namer->method_capacity, place + 1) ||
        !id_map_insert(&namer->method_places, jfr_slot(frame, ROLE_METHOD), place)) {
        jfr_abort(namer->chunk, OUT_OF_MEMORY);
        return &lost;
    }
    namer->methods[place] = name_method(namer, frame);
    return &namer->methods[place];
}

const struct jfr_method *jfr_method_of(struct jfr_namer *namer, const struct jfr_record *record) {
    const struct id_map_entry *known = id_map_find(&namer->method_places, jfr_slot(record, ROLE_METHOD));
    return known ? &namer->methods[known->value] : add_method(namer, record);
}

static uint32_t add_details(struct jfr_namer *namer, uint32_t plain, uint32_t line, const char *annotation) {
    const struct names *names = &namer->builder->profile.names;
    buffer_add(buffer_clear(&namer->name), name_text(names, plain));
    if (line && namer->options->lines) {
        buffer_add_byte(&namer->name, ':');
        buffer_add_integer(&namer->name, line);
    }
    buffer_add_string(&namer->name, annotation);
    struct origin origin = name_origin(names, plain);
    origin.line = line;
    return finish_name(namer, name_kind(names, plain), origin);
}

static uint32_t detailed_name(struct jfr_namer *namer, const struct jfr_record *frame, bool with_line) {
    struct jfr_method method = *jfr_method_of(namer, frame);
    if (method.is_recorder)
        return NO_ITEM;
    int32_t stated_line = with_line && method.is_java ? (int32_t)jfr_number(frame, ROLE_LINE) : 0;
    uint32_t line = stated_line > 0 ? (uint32_t)stated_line : 0;
    const struct frame_type *type = namer->options->annotate ? frame_type_of(namer, frame) : frame_types;
    if (line == 0 && !type->annotation[0])
        return method.name;

    // A profile has no room for 2^30 names.
    uint64_t key = ((uint64_t)method.name << 31 | line) << FRAME_TYPE_BITS | (uint64_t)(type - frame_types);
    const struct id_map_entry *known = id_map_find(&namer->detailed_names, key);
    if (known)
        return (uint32_t)known->value;
    uint32_t name = add_details(namer, method.name, line, type->annotation);
    jfr_remember(namer->chunk, &namer->detailed_names, key, name);
    return name;
}

uint32_t jfr_look_up_frame(struct jfr_namer *namer, const struct jfr_record *frame,
                           struct jfr_recent_method *recent) {
    uint32_t name = detailed_name(namer, frame, namer->options->lines);
    if (!namer->options->lines && !namer->options->annotate)
        *recent = (struct jfr_recent_method){jfr_slot(frame, ROLE_METHOD), name};
    return name;
}

uint32_t jfr_leaf_name(struct jfr_namer *namer, const struct jfr_record *frame) {
    return detailed_name(namer, frame, namer->options->lines || namer->builder->wants.leaf_lines);
}

// ---- Classes

struct span jfr_spell_class(struct jfr_chunk *chunk, const struct jfr_record *record, struct buffer *scratch,
                            struct buffer *out) {
    struct span raw = jfr_text(chunk, record, ROLE_TYPE, scratch);
    (span_starts(raw, "[") ? java_add_types : java_add_class)(buffer_clear(out), raw);
    return buffer_span(out);
}

uint32_t jfr_class_name(struct jfr_namer *namer, const struct jfr_record *record) {
    uint64_t key = jfr_slot(record, ROLE_TYPE);
    const struct id_map_entry *known = id_map_find(&namer->class_names, key);
    if (known)
        return (uint32_t)known->value;
    bool is_named = jfr_spell_class(namer->chunk, record, &namer->part, &namer->name).length > 0;
    uint32_t name = is_named ? finish_name(namer, KIND_JAVA, (struct origin){0}) : NO_ITEM;
    jfr_remember(namer->chunk, &namer->class_names, key, name);
    return name;
}
