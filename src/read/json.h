// Reads JSON (RFC 8259) from the source a value at a time, in memory bounded by the longest string taken.
//
//     struct span key;
//     for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);)
//         if (span_is(key, "name"))
//             name = json_take_string(json);
//         else
//             json_skip(json);
//
// After each member or item the caller takes or skips exactly one value. A fault fails the reading, with
// its place; from then on all loops end and all values are zero or empty. A null passes for any empty value.
#ifndef FLAMEC_READ_JSON_H
#define FLAMEC_READ_JSON_H

#include "read/reader.h"

enum json_kind {
    JSON_VALUE_NONE, // the end, or a fault
    JSON_VALUE_OBJECT,
    JSON_VALUE_ARRAY,
    JSON_VALUE_STRING,
    JSON_VALUE_NUMBER,
    JSON_VALUE_BOOLEAN,
    JSON_VALUE_NULL
};

struct json {
    struct reading *reading;
    struct buffer window;  // of the input, with NULs after it that stop every scan
    const char *at, *end;  // what is unread of that
    uint64_t window_start; // in the input
    struct buffer text;    // a string that does not stand in the window as it is
    enum { JSON_AFTER_VALUE, JSON_AFTER_BRACKET, JSON_AFTER_NULL } state;
};

// A reader's whole work. Joined files have several objects or arrays at the top level, and `read_document`
// takes each. Those for which it returns false, and lines of anything else, are counted as skipped.
bool json_read_documents(struct reading *reading, bool (*read_document)(struct json *json, void *context),
                         void *context);

// Enters a document that is an object, and passes over any other.
bool json_open_document(struct json *json);

// For bids. The first returns the head from its first document on, below any title; empty if there is none.
// The second tells whether some object there has that key.
struct span json_in_head(struct span head);
bool json_head_has(struct span head, const char *key);

// What the next value is.
enum json_kind json_peek(struct json *json);

// Enters an object or an array.
void json_open(struct json *json, enum json_kind kind);

// Each returns false once it has left the object or array. The key is valid until the next call of any kind.
bool json_next_member(struct json *json, struct span *key);
bool json_next_item(struct json *json);

// For an array to which a program appends until it dies: a last comma may be there, and the bracket not.
bool json_next_item_or_end(struct json *json);

// The text is valid until the next call. Half of a surrogate pair, which JavaScript allows, becomes U+FFFD.
struct span json_take_string(struct json *json);

// The same for a string or a number as it is written, since ids may be either. Any other value is empty.
struct span json_take_text(struct json *json);

// Puts that text in place of what the buffer holds.
void json_copy_text(struct json *json, struct buffer *out);

// Returns its number in the dictionary, to which it is added if it is new; NO_ITEM after a failure.
uint32_t json_keep_text(struct json *json, struct dictionary *texts);

struct json_decimal {
    struct decimal size;
    bool is_negative;
};

// Some writers put their numbers in quotes, and those are taken too.
struct json_decimal json_take_decimal(struct json *json);

// Each returns the number times 10^places, rounded to the nearest. One that does not fit is a fault.
int64_t json_scale(struct json *json, struct json_decimal number, unsigned places);
int64_t json_take_number(struct json *json, unsigned places);

bool json_take_boolean(struct json *json);

// Passes over a value of any size or depth. Its brackets are counted, and it is not checked further.
void json_skip(struct json *json);

// Fails the reading at the place in hand, and returns false.
bool json_fail(struct json *json, const char *cause);

// Makes an array hold one more than `count` items, or fails the reading.
#define JSON_MAKE_ROOM(json, array, capacity, count)                                                         \
    ((count) < MAX_NODES                                                                                     \
         ? ARRAY_RESERVE(array, capacity, (count) + 1) || reading_fail((json)->reading, OUT_OF_MEMORY)       \
         : reading_fail((json)->reading, TOO_MANY))

#endif
