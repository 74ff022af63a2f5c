// A profile as V8 keeps it: a tree of nodes with ids, and samples that each name a node.
#ifndef FLAMEC_READ_WEB_V8_PROFILE_H
#define FLAMEC_READ_WEB_V8_PROFILE_H

#include "base/id_map.h"
#include "read/json.h"

struct v8_node {
    uint32_t name;   // NO_ITEM until it is defined; ROOT_NAME for (root)
    uint32_t parent; // its place among the nodes, or NO_ITEM
    uint32_t place;  // in the call tree; NO_ITEM until a sample needs it
    uint32_t hits;
    uint64_t bytes; // in a heap profile
};

// Starts zeroed, but for the JSON.
struct v8_profile {
    struct json *json;
    uint32_t labels;   // for all its samples
    struct id_map ids; // in step with `nodes`
    struct v8_node *nodes;
    size_t node_capacity;

    // The call frame in hand.
    struct buffer function, url;
    int64_t line;

    struct id_list samples; // places among the nodes
    int64_t *deltas;        // nanoseconds from each sample's predecessor, or from the start
    size_t delta_count, delta_capacity;
    int64_t start, end;
    bool is_old, is_heap;
};

void v8_profile_destroy(struct v8_profile *profile);

// Reads an object with any of `nodes`, `samples`, `timeDeltas`, `startTime` and `endTime`, or with the
// `head` and `timestamps` of the layout that Chrome had up to 2016.
void v8_profile_read(struct v8_profile *profile);

// Reads `timeDeltas` alone, which a trace has beside that object.
void v8_profile_read_times(struct v8_profile *profile);

// Adds the nodes, samples and times of the next of the chunks in which a trace has the profile.
void v8_profile_append(struct v8_profile *profile, const struct v8_profile *chunk);

// Each adds the samples to the reading's profile: those of CPU time, or those of the heap.
void v8_profile_add(struct v8_profile *profile);
void v8_profile_add_heap(struct v8_profile *profile);

#endif
