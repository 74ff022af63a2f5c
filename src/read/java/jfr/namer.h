// Turns one chunk's methods, classes and threads into names, each only once.
#ifndef FLAMEC_READ_JFR_NAMER_H
#define FLAMEC_READ_JFR_NAMER_H

#include "flamec.h"
#include "profile/names.h"
#include "read/java/jfr/values.h"

struct jfr_method {
    uint32_t name;
    bool is_java;
    bool is_recorder; // format 0.9's own code, which is left out of stacks
    bool constructs_error;
};

struct jfr_thread {
    uint32_t name;    // NO_ITEM unless the graph shows threads
    uint64_t java_id; // 0 if it has none
    uint64_t lane;    // the same in every chunk
};

enum { RECENT_METHOD_BITS = 11 };

struct jfr_recent_method {
    uint64_t key;
    uint32_t name; // ROOT_NAME if the place is empty
};

// Starts zeroed but for the first three. A failure is the chunk's fault, and yields names that mean nothing.
struct jfr_namer {
    struct jfr_chunk *chunk;
    const flamec_read_options *options;
    struct names *names;

    struct buffer name, part, descriptor;
    // From a key in the chunk to a place in the arrays below, a name, or a frame type.
    struct id_map method_places, thread_places, class_names, frame_types;
    struct id_map detailed_names; // from a method, line and annotation
    struct jfr_method *methods;
    struct jfr_thread *threads;
    size_t method_capacity, thread_capacity;
    // Millions of frames name a few hundred methods. This spares most of them the maps.
    struct jfr_recent_method recent[1 << RECENT_METHOD_BITS];
};

void jfr_namer_destroy(struct jfr_namer *namer);

// The method of a frame. It is valid until the next call.
const struct jfr_method *jfr_frame_method(struct jfr_namer *namer, const struct jfr_record *frame);

// The slow path of the function that follows.
uint32_t jfr_look_up_frame(struct jfr_namer *namer, const struct jfr_record *frame,
                           struct jfr_recent_method *recent);

// Returns NO_ITEM for a frame that is left out.
static inline uint32_t jfr_frame_name(struct jfr_namer *namer, const struct jfr_record *frame) {
    uint64_t key = jfr_slot(frame, ROLE_METHOD);
    struct jfr_recent_method *recent = &namer->recent[key * 0x9e3779b97f4a7c15U >> (64 - RECENT_METHOD_BITS)];
    return recent->key == key && recent->name != ROOT_NAME ? recent->name
                                                           : jfr_look_up_frame(namer, frame, recent);
}

// The class of the object that an event is about. Returns NO_ITEM if there is none.
uint32_t jfr_class_name(struct jfr_namer *namer, const struct jfr_record *event);

struct jfr_thread jfr_event_thread(struct jfr_namer *namer, const struct jfr_record *event);

#endif
