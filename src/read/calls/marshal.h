// Reads the part of Python's marshal format that profiles use: numbers, strings, and tuples of those. The
// caller walks the dictionaries. See Python/marshal.c in CPython.
#ifndef FLAMEC_READ_CALLS_MARSHAL_H
#define FLAMEC_READ_CALLS_MARSHAL_H

#include "base/cursor.h"
#include "base/memory.h"

// Set in a type's byte if later objects may refer to this one.
enum { MARSHAL_REMEMBER = 0x80 };

struct marshal_scalar {
    bool is_text;
    struct span text;
    double number;
};

// A scalar is a tuple of one. Of a longer tuple, these are the first members.
enum { MARSHAL_MEMBERS = 4 };

struct marshal_tuple {
    size_t count;
    struct marshal_scalar members[MARSHAL_MEMBERS];
};

// Starts zeroed, but for the cursor. Whatever is damaged or unexpected overruns that.
struct marshal {
    struct cursor cursor;
    struct marshal_tuple *remembered;
    size_t remembered_count, remembered_capacity;
    struct span *interned; // Python 2 refers to strings by a list of their own
    size_t interned_count, interned_capacity;
    bool failed; // memory ran out
};

void marshal_destroy(struct marshal *marshal);

// Reads a scalar or a tuple. Members past the first four are left to be read next.
struct marshal_tuple marshal_tuple(struct marshal *marshal);

void marshal_open_dictionary(struct marshal *marshal);

// Whether a key and a value follow. Otherwise this takes the dictionary's end.
bool marshal_has_entry(struct marshal *marshal);

#endif
