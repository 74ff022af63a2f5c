// Decodes the events that a chunk's plan reads.
#ifndef FLAMEC_READ_JFR_EVENTS_H
#define FLAMEC_READ_JFR_EVENTS_H

#include "read/java/jfr/plan.h"
#include "read/java/jfr/values.h"

struct jfr_event {
    uint64_t start, duration;               // in ticks
    uint64_t amount, detail;                // see struct jfr_rule
    uint64_t stack, thread, state, subject; // keys of constants
    uint32_t offset;                        // which orders it in its chunk
    uint32_t type;                          // its place in the schema

    // Set by jfr_find_nodes.
    uint32_t node;
    bool is_from_error; // its innermost frame is the constructor of java.lang.Error
};

// Starts zeroed.
struct jfr_events {
    struct jfr_event *items;
    size_t count, capacity;
};

// Replaces what `events` holds with those of a chunk that needs no batches. A failure is the chunk's fault.
bool jfr_decode_events(struct jfr_events *events, struct jfr_chunk *chunk, const struct jfr_plan *plan);

// Decodes batches on several threads, and passes them to `consume` one at a time, in order. It stops once
// the chunk has a fault.
void jfr_decode_batches(struct jfr_chunk *chunk, const struct jfr_plan *plan, unsigned jobs,
                        void (*consume)(void *context, struct jfr_events *events), void *context);

// The role of the field that an event's `subject` comes from.
enum jfr_role jfr_subject_role(enum jfr_subject subject);

// ---- Events that are not drawn, but tell of those that are

// Goes through the events of one type.
struct jfr_listing {
    struct jfr_chunk *chunk;
    const struct jfr_type *type; // NULL if the chunk has none of that name
    size_t next;
    struct jfr_record record; // of the event in hand, and the members below
    int64_t time;
    uint64_t duration; // in nanoseconds
    uint64_t amount, detail;
};

// `amount` and `detail` are names of fields, or NULL.
struct jfr_listing jfr_list(struct jfr_chunk *chunk, const char *type, const char *amount,
                            const char *detail);
bool jfr_list_next(struct jfr_listing *listing);

#endif
