#include "read/java/visualvm/serial.h"

#include <inttypes.h>

#define STREAM_HEADER 0xaced0005

enum tag {
    TAG_NULL = 0x70,
    TAG_REFERENCE,
    TAG_CLASS,
    TAG_OBJECT,
    TAG_STRING,
    TAG_ARRAY,
    TAG_BLOCK = 0x77,
    TAG_END,
    TAG_RESET,
    TAG_LONG_BLOCK,
    TAG_LONG_STRING = 0x7c
};

enum {
    FIRST_HANDLE = 0x7e0000,
    HAS_WRITE_METHOD = 1,
    SERIAL_VERSION_BYTES = 8,
    WINDOW_BYTES = 256 << 10,
    MAX_STRING_BYTES = 1 << 20,
    // Thread dumps nest some 15 deep, and their classes have two ancestors at most.
    MAX_DEPTH = 64,
    MAX_LINEAGE = 8
};

struct serial_class {
    size_t first_field, field_count;
    bool has_write_method;
    char element_type;             // if it is an array's
    uint32_t lineage[MAX_LINEAGE]; // its ancestors, oldest first, and then itself
    size_t generations;
};

enum { HANDLE_NUMBER_BITS = 28 };

// A value in half the space. Each frame of each dump takes three, so they are most of the reader's memory.
struct serial_handle {
    uint32_t id;
    unsigned kind : 3;
    unsigned is_wide : 1; // `number` is a place in `wide_numbers`
    unsigned number : HANDLE_NUMBER_BITS;
};

static const struct serial_value nothing = {SERIAL_OTHER, 0, 0};

bool serial_fail(struct serial_stream *stream, const char *fault) {
    return reading_fail(stream->reading, "the stream is damaged at byte %" PRIu64 " of its unpacked data: %s",
                        serial_position(stream), fault);
}

void serial_destroy(struct serial_stream *stream) {
    dictionary_destroy(&stream->strings);
    buffer_destroy(&stream->field_types);
    free(stream->elements.ids);
    free(stream->handles);
    free(stream->wide_numbers);
    free(stream->classes);
}

// ---- Bytes

static bool refill(struct serial_stream *stream, size_t size) {
    size_t used = stream->window_size - cursor_left(&stream->window);
    source_skip(stream->reading->source, used);
    stream->window_start += used;
    struct span window = source_peek(stream->reading->source, size + WINDOW_BYTES);
    stream->window = cursor_over(window);
    stream->window_size = window.length;
    return window.length >= size;
}

static inline struct cursor *need(struct serial_stream *stream, size_t size) {
    if (cursor_left(&stream->window) < size && !stream->reading->failed && !refill(stream, size))
        reading_fail(stream->reading, "the stream is truncated");
    return &stream->window;
}

static inline uint64_t take(struct serial_stream *stream, size_t size) {
    // With the length known, the compiler makes one load of this.
    struct cursor *window = need(stream, size);
    return cursor_left(window) >= size ? cursor_big_endian(window, size) : 0;
}

static struct span take_bytes(struct serial_stream *stream, size_t size) {
    return cursor_bytes(need(stream, size), size);
}

static inline int peek_tag(struct serial_stream *stream) {
    return cursor_left(need(stream, 1)) && !stream->reading->failed ? *stream->window.at : 0;
}

// ---- Objects. These functions recurse, at most MAX_DEPTH deep.
// NOLINTBEGIN(misc-no-recursion)

static inline struct serial_value read_value(struct serial_stream *stream);

// An object gets its handle before its content, and its value after.
static size_t new_handle(struct serial_stream *stream) {
    if (ARRAY_RESERVE(stream->handles, stream->handle_capacity, stream->handle_count + 1))
        stream->handles[stream->handle_count++] = (struct serial_handle){0};
    else
        reading_fail(stream->reading, OUT_OF_MEMORY);
    return stream->handle_count - 1;
}

static struct serial_value set_handle(struct serial_stream *stream, size_t handle,
                                      struct serial_value value) {
    bool is_wide = value.number >> HANDLE_NUMBER_BITS;
    uint64_t number = is_wide ? stream->wide_count : value.number;
    if (is_wide && (number >> HANDLE_NUMBER_BITS ||
                    !ARRAY_RESERVE(stream->wide_numbers, stream->wide_capacity, number + 1)))
        reading_fail(stream->reading, OUT_OF_MEMORY);
    if (stream->reading->failed)
        return nothing;
    if (is_wide)
        stream->wide_numbers[stream->wide_count++] = value.number;
    stream->handles[handle] = (struct serial_handle){value.id, value.kind, is_wide, (unsigned)number};
    return value;
}

static struct serial_value damaged(struct serial_stream *stream, const char *fault) {
    serial_fail(stream, fault);
    return nothing;
}

static inline struct serial_value read_reference(struct serial_stream *stream) {
    uint64_t place = take(stream, 4) - FIRST_HANDLE;
    if (place >= stream->handle_count)
        return damaged(stream, "a reference leads nowhere");
    struct serial_handle handle = stream->handles[place];
    return (struct serial_value){(enum serial_kind)handle.kind, handle.id,
                                 handle.is_wide ? stream->wide_numbers[handle.number] : handle.number};
}

static uint32_t intern(struct serial_stream *stream, struct span text) {
    uint32_t id = dictionary_find_or_add(&stream->strings, text, 0);
    if (id == NO_ITEM)
        reading_fail(stream->reading, OUT_OF_MEMORY);
    return id;
}

static struct serial_value read_string(struct serial_stream *stream, uint64_t length) {
    if (length > MAX_STRING_BYTES)
        return damaged(stream, "a string is longer than 1 MiB");
    uint32_t id = intern(stream, take_bytes(stream, length));
    return set_handle(stream, new_handle(stream), (struct serial_value){SERIAL_STRING, id, 0});
}

// Returns 0 for objects and arrays.
static size_t primitive_size(char type) {
    switch (type) {
    case 'B':
    case 'Z':
        return 1;
    case 'C':
    case 'S':
        return 2;
    case 'F':
    case 'I':
        return 4;
    case 'D':
    case 'J':
        return 8;
    default:
        return 0;
    }
}

static struct serial_value read_field(struct serial_stream *stream, char type) {
    size_t size = primitive_size(type);
    return size ? (struct serial_value){SERIAL_NUMBER, 0, take(stream, size)} : read_value(stream);
}

static void skip_bytes(struct serial_stream *stream, uint64_t count) {
    for (uint64_t step; count && !stream->reading->failed; count -= step)
        take_bytes(stream, step = count < WINDOW_BYTES ? count : WINDOW_BYTES);
}

static uint64_t take_block_header(struct serial_stream *stream) {
    return take(stream, take(stream, 1) == TAG_BLOCK ? 1 : 4);
}

// Reads what a class's writeObject method added. For a map that is its size, then keys and values in turn.
static struct serial_value read_annotation(struct serial_stream *stream) {
    struct serial_value entries[SERIAL_MAX_KEYS] = {0};
    bool matters = false;
    for (int tag; (tag = peek_tag(stream)) != TAG_END && !stream->reading->failed;) {
        if (tag == TAG_BLOCK || tag == TAG_LONG_BLOCK) {
            skip_bytes(stream, take_block_header(stream));
            continue;
        }
        struct serial_value key = read_value(stream);
        struct serial_value value = peek_tag(stream) == TAG_END ? nothing : read_value(stream);
        if (key.kind == SERIAL_STRING && key.id < stream->key_count) {
            entries[key.id] = value;
            matters = true;
        }
    }
    take(stream, 1);
    return matters && !stream->reading->failed ? stream->reduce_map(stream->context, entries) : nothing;
}

static void read_field_types(struct serial_stream *stream, struct serial_class *type) {
    type->first_field = stream->field_types.length;
    type->field_count = take(stream, 2);
    for (size_t i = 0; i < type->field_count && !stream->reading->failed; i++) {
        char code = (char)take(stream, 1);
        buffer_add_byte(&stream->field_types, code);
        take_bytes(stream, take(stream, 2));
        if (!primitive_size(code) && read_value(stream).kind != SERIAL_STRING)
            serial_fail(stream, "a field has no type");
    }
}

static struct serial_value read_class(struct serial_stream *stream) {
    struct serial_class type = {0};
    struct span name = take_bytes(stream, take(stream, 2));
    if (span_skip(&name, "[") && name.length)
        type.element_type = name.at[0];
    take(stream, SERIAL_VERSION_BYTES);
    size_t handle = new_handle(stream);
    type.has_write_method = take(stream, 1) & HAS_WRITE_METHOD;
    read_field_types(stream, &type);
    read_annotation(stream);
    struct serial_value parent = read_value(stream);
    if (parent.kind == SERIAL_CLASS) {
        memcpy(type.lineage, stream->classes[parent.id].lineage, sizeof type.lineage);
        type.generations = stream->classes[parent.id].generations;
    }
    if (type.generations == MAX_LINEAGE)
        return damaged(stream, "a class has too many ancestors");
    if (stream->field_types.failed ||
        !ARRAY_RESERVE(stream->classes, stream->class_capacity, stream->class_count + 1)) {
        reading_fail(stream->reading, OUT_OF_MEMORY);
        return nothing;
    }
    uint32_t id = type.lineage[type.generations++] = (uint32_t)stream->class_count++;
    stream->classes[id] = type;
    return set_handle(stream, handle, (struct serial_value){SERIAL_CLASS, id, 0});
}

// Reading a field may move the tables, so they are indexed anew each time.
static struct serial_value read_instance(struct serial_stream *stream, uint32_t class_id) {
    struct serial_value value = nothing;
    for (size_t generation = 0; generation < stream->classes[class_id].generations; generation++) {
        uint32_t id = stream->classes[class_id].lineage[generation];
        for (size_t i = 0; i < stream->classes[id].field_count && !stream->reading->failed; i++)
            value = read_field(stream, stream->field_types.data[stream->classes[id].first_field + i]);
        if (stream->classes[id].has_write_method)
            value = read_annotation(stream);
    }
    return value;
}

static struct serial_value read_array(struct serial_stream *stream, uint32_t class_id) {
    struct id_list *elements = &stream->elements;
    size_t start = elements->count, count = 0;
    for (uint64_t left = take(stream, 4); left && !stream->reading->failed; left--) {
        struct serial_value element = read_field(stream, stream->classes[class_id].element_type);
        if (element.kind == SERIAL_ELEMENT) {
            id_list_push(elements, element.id);
            count++;
        }
    }
    if (elements->failed)
        reading_fail(stream->reading, OUT_OF_MEMORY);
    // An array with other arrays among its elements is no stack.
    return elements->count - start == count ? (struct serial_value){SERIAL_ARRAY, (uint32_t)count, start}
                                            : nothing;
}

static struct serial_value read_new_value(struct serial_stream *stream, uint64_t tag) {
    if (tag == TAG_STRING || tag == TAG_LONG_STRING)
        return read_string(stream, take(stream, tag == TAG_STRING ? 2 : 8));
    if (tag == TAG_CLASS)
        return read_class(stream);
    if (tag != TAG_OBJECT && tag != TAG_ARRAY)
        return damaged(stream, "there is no object where one is due");
    struct serial_value type = read_value(stream);
    if (type.kind != SERIAL_CLASS)
        return damaged(stream, "an object has no class");
    size_t handle = new_handle(stream);
    return set_handle(stream, handle, (tag == TAG_OBJECT ? read_instance : read_array)(stream, type.id));
}

static inline struct serial_value read_value(struct serial_stream *stream) {
    uint64_t tag = take(stream, 1);
    if (tag == TAG_REFERENCE)
        return read_reference(stream);
    if (tag == TAG_NULL || stream->reading->failed)
        return nothing;
    if (stream->depth == MAX_DEPTH)
        return damaged(stream, "objects are nested too deeply");
    stream->depth++;
    struct serial_value value = read_new_value(stream, tag);
    stream->depth--;
    return value;
}

// NOLINTEND(misc-no-recursion)

// ---- The top level

static bool has_bytes(struct serial_stream *stream) {
    return !stream->reading->failed && (cursor_left(&stream->window) || refill(stream, 1));
}

static void follow_resets(struct serial_stream *stream) {
    while (has_bytes(stream) && peek_tag(stream) == TAG_RESET) {
        take(stream, 1);
        stream->handle_count = stream->wide_count = stream->class_count = stream->elements.count = 0;
        buffer_clear(&stream->field_types);
    }
}

bool serial_start(struct serial_stream *stream) {
    stream->window = cursor_over(SPAN(""));
    for (size_t i = 0; i < stream->key_count; i++)
        intern(stream, span_of(stream->keys[i]));
    return take(stream, 4) == STREAM_HEADER ? !stream->reading->failed
                                            : serial_fail(stream, "it holds no Java objects");
}

bool serial_has_more(struct serial_stream *stream) {
    if (stream->block_left == 0)
        follow_resets(stream);
    return has_bytes(stream);
}

// A number may start in one block and end in the next.
uint64_t serial_read_number(struct serial_stream *stream, size_t size) {
    uint64_t value = 0;
    while (size && !stream->reading->failed) {
        size_t step = size < stream->block_left ? size : stream->block_left;
        for (size_t i = 0; i < step; i++)
            value = value << 8 | take(stream, 1);
        stream->block_left -= step;
        size -= step;
        if (size == 0)
            return value;
        follow_resets(stream);
        int tag = peek_tag(stream);
        if (tag == TAG_BLOCK || tag == TAG_LONG_BLOCK)
            stream->block_left = take_block_header(stream);
        else
            serial_fail(stream, "there is no number where one is due");
    }
    return 0;
}

struct serial_value serial_read_object(struct serial_stream *stream) {
    if (stream->block_left)
        return damaged(stream, "there are numbers where an object is due");
    follow_resets(stream);
    return read_value(stream);
}
