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

enum { FRAME_TYPE_BITS = 3, LANE_NAME_BITS = 24 };

_Static_assert(COUNT_OF(frame_types) <= 1 << FRAME_TYPE_BITS, "a frame's type is part of a cache's key");

void jfr_namer_destroy(struct jfr_namer *namer) {
    buffer_destroy(&namer->name);
    buffer_destroy(&namer->part);
    buffer_destroy(&namer->descriptor);
    id_map_destroy(&namer->method_places);
    id_map_destroy(&namer->thread_places);
    id_map_destroy(&namer->class_names);
    id_map_destroy(&namer->frame_types);
    id_map_destroy(&namer->detailed_names);
    free(namer->methods);
    free(namer->threads);
}

// Interns the name that has been put together.
static uint32_t finish_name(struct jfr_namer *namer, enum kind kind) {
    struct buffer *name = &namer->name;
    if (name->failed)
        jfr_abort(namer->chunk, OUT_OF_MEMORY);
    jfr_spend(namer->chunk, name->length);
    for (size_t i = 0; i < name->length; i++)
        if (name->data[i] == '\n' || name->data[i] == '\r')
            name->data[i] = ' ';
    return names_intern(namer->names, buffer_span(name), kind);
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
    struct jfr_method result = {.is_java = true};
    result.is_recorder =
        jfr_is_legacy(namer->chunk) && is_in_recorder_subpackage(span_from(buffer_span(name), start));
    buffer_add_byte(name, '.');
    buffer_add(name, jfr_text(namer->chunk, method, ROLE_NAME, &namer->part));
    result.constructs_error = span_is(span_from(buffer_span(name), start), "java.lang.Error.<init>");
    if (namer->options->signatures)
        java_add_parameters(name, descriptor);
    result.name = finish_name(namer, KIND_JAVA);
    return result;
}

// async-profiler gives native, C++ and kernel frames their library as a class, and the descriptor ()L;.
static struct jfr_method name_method(struct jfr_namer *namer, const struct jfr_record *frame) {
    struct jfr_chunk *chunk = namer->chunk;
    struct jfr_record method;
    if (!jfr_follow(chunk, frame, ROLE_METHOD, &method) ||
        !jfr_text(chunk, &method, ROLE_NAME, &namer->name).length)
        return (struct jfr_method){.name = names_intern(namer->names, SPAN("[unknown]"), KIND_UNKNOWN)};
    struct span descriptor = jfr_text(chunk, &method, ROLE_DESCRIPTOR, &namer->descriptor);
    struct span owner = jfr_text(chunk, &method, ROLE_TYPE, &namer->part);
    if (owner.length && !span_ends(descriptor, ")L;"))
        return name_java_method(namer, &method, owner, descriptor);
    return (struct jfr_method){.name = finish_name(namer, frame_type_of(namer, frame)->kind)};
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

const struct jfr_method *jfr_frame_method(struct jfr_namer *namer, const struct jfr_record *frame) {
    const struct id_map_entry *known = id_map_find(&namer->method_places, jfr_slot(frame, ROLE_METHOD));
    return known ? &namer->methods[known->value] : add_method(namer, frame);
}

static uint32_t detailed_name(struct jfr_namer *namer, const struct jfr_record *frame,
                              struct jfr_method method) {
    int32_t line = namer->options->lines && method.is_java ? (int32_t)jfr_number(frame, ROLE_LINE) : 0;
    line = line > 0 ? line : 0;
    const struct frame_type *type = namer->options->annotate ? frame_type_of(namer, frame) : frame_types;
    // A chunk has no room for 2^30 methods.
    uint64_t key =
        ((uint64_t)method.name << 31 | (uint64_t)line) << FRAME_TYPE_BITS | (uint64_t)(type - frame_types);
    const struct id_map_entry *known = id_map_find(&namer->detailed_names, key);
    if (known)
        return (uint32_t)known->value;

    buffer_add(buffer_clear(&namer->name), name_text(namer->names, method.name));
    if (line) {
        buffer_add_byte(&namer->name, ':');
        buffer_add_integer(&namer->name, (uint64_t)line);
    }
    buffer_add_string(&namer->name, type->annotation);
    uint32_t name = finish_name(namer, name_kind(namer->names, method.name));
    jfr_remember(namer->chunk, &namer->detailed_names, key, name);
    return name;
}

uint32_t jfr_look_up_frame(struct jfr_namer *namer, const struct jfr_record *frame,
                           struct jfr_recent_method *recent) {
    const struct jfr_method *method = jfr_frame_method(namer, frame);
    if (method->is_recorder)
        return NO_ITEM;
    if (namer->options->lines || namer->options->annotate)
        return detailed_name(namer, frame, *method);
    *recent = (struct jfr_recent_method){jfr_slot(frame, ROLE_METHOD), method->name};
    return method->name;
}

// ---- Classes and threads

static uint32_t name_class(struct jfr_namer *namer, const struct jfr_record *event) {
    struct span raw = jfr_text(namer->chunk, event, ROLE_TYPE, &namer->part);
    if (raw.length == 0)
        return NO_ITEM;
    (span_starts(raw, "[") ? java_add_types : java_add_class)(buffer_clear(&namer->name), raw);
    return finish_name(namer, KIND_JAVA);
}

uint32_t jfr_class_name(struct jfr_namer *namer, const struct jfr_record *event) {
    uint64_t key = jfr_slot(event, ROLE_TYPE);
    const struct id_map_entry *known = id_map_find(&namer->class_names, key);
    if (known)
        return (uint32_t)known->value;
    uint32_t name = name_class(namer, event);
    jfr_remember(namer->chunk, &namer->class_names, key, name);
    return name;
}

// Java threads come first, in the order of their creation. The name tells apart those of different JVMs.
static uint64_t lane_of(uint64_t id, bool is_java_id, struct span name) {
    uint64_t lane = id << LANE_NAME_BITS | stable_hash(name) >> (64 - LANE_NAME_BITS);
    return is_java_id ? lane : lane | (uint64_t)1 << 63;
}

static struct jfr_thread name_thread(struct jfr_namer *namer, const struct jfr_record *event) {
    struct jfr_record thread;
    if (!jfr_follow(namer->chunk, event, ROLE_THREAD, &thread))
        thread.type = &jfr_null_type;
    struct buffer *name = &namer->name;
    if (!jfr_text(namer->chunk, &thread, ROLE_NAME, name).length &&
        !jfr_text(namer->chunk, &thread, ROLE_OS_NAME, name).length)
        buffer_add_string(name, jfr_number(&thread, ROLE_VIRTUAL) ? "[virtual thread]" : "[unknown thread]");

    uint64_t java_id = jfr_number(&thread, ROLE_JAVA_THREAD_ID);
    java_id = (int64_t)java_id > 0 ? java_id : 0;
    // In format 0.9, the key is the system's id.
    uint64_t os_id = thread.type->roles[ROLE_OS_THREAD_ID] ? jfr_number(&thread, ROLE_OS_THREAD_ID)
                                                           : jfr_number(event, ROLE_THREAD);
    uint64_t lane = lane_of(java_id ? java_id : os_id, java_id > 0, buffer_span(name));
    bool is_shown = namer->options->threads || namer->options->chart;
    return (struct jfr_thread){is_shown ? finish_name(namer, KIND_UNKNOWN) : NO_ITEM, java_id, lane};
}

struct jfr_thread jfr_event_thread(struct jfr_namer *namer, const struct jfr_record *event) {
    uint64_t key = jfr_slot(event, ROLE_THREAD);
    const struct id_map_entry *known = id_map_find(&namer->thread_places, key);
    if (known)
        return namer->threads[known->value];
    struct jfr_thread thread = name_thread(namer, event);
    size_t place = namer->thread_places.count;
    if (ARRAY_RESERVE(namer->threads, namer->thread_capacity, place + 1) &&
        id_map_insert(&namer->thread_places, key, place))
        namer->threads[place] = thread;
    else
        jfr_abort(namer->chunk, OUT_OF_MEMORY);
    return thread;
}
