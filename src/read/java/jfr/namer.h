// Turns one chunk's methods and classes into the names of frames, each only once.
#ifndef FLAMEC_READ_JFR_NAMER_H
#define FLAMEC_READ_JFR_NAMER_H

#include "flamec.h"
#include "profile/builder.h"
#include "read/java/jfr/values.h"

#define JFR_ERROR_CONSTRUCTOR "java.lang.Error.<init>"

struct jfr_method {
    uint32_t name;
    bool is_known, is_java;
    bool is_recorder; // format 0.9's own code, which is left out of stacks
    bool constructs_error;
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
    struct builder *builder;

    struct buffer name, part, descriptor, module;
    // From a key in the chunk to a place in `methods`, a name, or a frame type.
    struct id_map method_places, class_names, frame_types;
    struct id_map detailed_names; // from a method, line and annotation
    struct jfr_method *methods;
    size_t method_capacity;
    // Millions of frames name a few hundred methods. This spares most of them the maps.
    struct jfr_recent_method recent[1 << RECENT_METHOD_BITS];
};

void jfr_namer_destroy(struct jfr_namer *namer);

// The method of a frame or an event. It is valid until the next call.
const struct jfr_method *jfr_method_of(struct jfr_namer *namer, const struct jfr_record *record);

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

// The same for a stack's innermost frame, whose origin has its line if that is wanted.
uint32_t jfr_leaf_name(struct jfr_namer *namer, const struct jfr_record *frame);

// The class that an event or an object names. Returns NO_ITEM if there is none.
uint32_t jfr_class_name(struct jfr_namer *namer, const struct jfr_record *record);

// Puts that class in `out`, spelled byte[] or java.lang.String. `scratch` is another buffer.
struct span jfr_spell_class(struct jfr_chunk *chunk, const struct jfr_record *record, struct buffer *scratch,
                            struct buffer *out);

#endif
