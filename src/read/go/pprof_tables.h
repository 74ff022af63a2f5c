// The tables of one profile in pprof's profile.proto. Their entries refer to each other by id, come in any
// order, and have their strings in one table. Fields that are not known here are passed over.
#ifndef FLAMEC_READ_GO_PPROF_TABLES_H
#define FLAMEC_READ_GO_PPROF_TABLES_H

#include "base/id_map.h"
#include "io/pprof_fields.h"
#include "read/go/protobuf.h"
#include "read/reader.h"

struct span_list {
    struct span *items;
    size_t count, capacity;
};

// Starts zeroed, but for the reading. All spans point into the input.
struct pprof_tables {
    struct reading *reading;
    struct span content;
    struct span_list strings, types, mappings, locations, functions;
    struct id_map mapping_places, function_places; // in their lists
    struct field singles[PROFILE_FIELDS];          // the fields that do not repeat, by their number
};

// Takes the first profile off the input, which holds several if files were joined.
bool pprof_tables_take(struct pprof_tables *tables, struct span *input);

void pprof_tables_destroy(struct pprof_tables *tables);

// Fails the reading, and returns false.
bool pprof_fail(const struct pprof_tables *tables, const char *damage);

// A string that is missing fails the reading.
struct span pprof_string(const struct pprof_tables *tables, uint64_t index);

static inline struct span pprof_string_field(const struct pprof_tables *tables, struct span message,
                                             uint64_t number) {
    return pprof_string(tables, varint_field(message, number));
}

// Each returns the message with that id, or an empty one.
struct span pprof_mapping(const struct pprof_tables *tables, uint64_t id);
struct span pprof_function(const struct pprof_tables *tables, uint64_t id);

#endif
