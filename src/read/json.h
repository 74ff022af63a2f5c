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

void json_init(struct json *json, struct reading *reading);
void json_destroy(struct json *json);

// Moves to the next object or array at the top level, as joined files have several. Lines of anything else
// are counted as skipped. Returns false at the end.
bool json_next_document(struct json *json);

// What the next value is.
enum json_kind json_peek(struct json *json);

// Enters an object or an array.
void json_open(struct json *json, enum json_kind kind);

// Each returns false once it has left the object or array. The key is valid until the next call of any kind.
bool json_next_member(struct json *json, struct span *key);
bool json_next_item(struct json *json);

// The text is valid until the next call. Half of a surrogate pair, which JavaScript allows, becomes U+FFFD.
struct span json_take_string(struct json *json);

// Returns the number times 10^places, rounded to the nearest. One that does not fit is a fault.
int64_t json_take_number(struct json *json, unsigned places);

bool json_take_boolean(struct json *json);

// Passes over a value of any size or depth. Its brackets are counted, and it is not checked further.
void json_skip(struct json *json);

// Fails the reading at the place in hand, and returns false.
bool json_fail(struct json *json, const char *cause);

#endif
