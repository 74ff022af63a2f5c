// Reads Java's object serialization (Java Object Serialization Specification, chapter 6), as far as JMX's
// open data needs it. Any object may be referred to again later, so each is boiled down to one small value.
#ifndef FLAMEC_READ_VISUALVM_SERIAL_H
#define FLAMEC_READ_VISUALVM_SERIAL_H

#include "base/cursor.h"
#include "read/reader.h"

enum serial_kind {
    SERIAL_OTHER,   // null, or of no interest
    SERIAL_STRING,  // `id` is its number in `strings`
    SERIAL_NUMBER,  // a Long, Integer or Boolean
    SERIAL_ARRAY,   // `id` elements, whose own ids start at place `number` of `elements`
    SERIAL_CLASS,   // `id` is its place in `classes`
    SERIAL_ELEMENT, // what the user made of a map; only these are kept in arrays
    SERIAL_RECORD   // what the user made of any other map
};

// An object with fields has the value of its last field, so a Long is its number and a CompositeDataSupport
// its map.
struct serial_value {
    enum serial_kind kind;
    uint32_t id;
    uint64_t number;
};

enum { SERIAL_MAX_KEYS = 9 };

// Starts zeroed, but for the first group.
struct serial_stream {
    struct reading *reading;
    const char *const *keys; // of the map entries that matter; they are also the first `strings`
    size_t key_count;
    // Is given each map that has one of the keys, as the value for each key.
    struct serial_value (*reduce_map)(void *context, const struct serial_value *entries);
    void *context;

    struct dictionary strings; // in modified UTF-8
    struct id_list elements;

    struct cursor window;
    size_t window_size;
    uint64_t window_start;
    size_t block_left; // bytes of the data block in hand
    struct serial_handle *handles;
    size_t handle_count, handle_capacity;
    uint64_t *wide_numbers; // those that do not fit in a handle
    size_t wide_count, wide_capacity;
    struct serial_class *classes;
    size_t class_count, class_capacity;
    struct buffer field_types; // of all classes
    unsigned depth;
};

// After a fault, reading has failed and these return zero or false.

// Reads the stream's header.
bool serial_start(struct serial_stream *stream);

// Whether anything follows.
bool serial_has_more(struct serial_stream *stream);

// Reads what writeInt or writeLong wrote.
uint64_t serial_read_number(struct serial_stream *stream, size_t size);

struct serial_value serial_read_object(struct serial_stream *stream);

// Fails with the place in the stream.
bool serial_fail(struct serial_stream *stream, const char *fault);

// How many bytes have been read.
static inline uint64_t serial_position(const struct serial_stream *stream) {
    return stream->window_start + stream->window_size - cursor_left(&stream->window);
}

void serial_destroy(struct serial_stream *stream);

#endif
