// The frames that a pprof profile's locations stand for. A location lists lines, innermost inlined call
// first, and a line names a function.
#ifndef FLAMEC_READ_GO_PPROF_FRAMES_H
#define FLAMEC_READ_GO_PPROF_FRAMES_H

#include "read/go/pprof_tables.h"

// Starts zeroed, but for the tables.
struct pprof_frames {
    const struct pprof_tables *tables;
    struct id_map starts;  // from a location's id to its place in `frames`
    struct id_list frames; // for each location: their count, the first as a leaf, then the frames
    bool has_dropped_frames;
    uint64_t frames_pushed;
};

// Names the frames of every location.
bool pprof_frames_index(struct pprof_frames *frames);

void pprof_frames_destroy(struct pprof_frames *frames);

// Adds a location's frames to the reading's, leaf first.
bool pprof_frames_push(struct pprof_frames *frames, uint64_t location);

// Finishes the stack that was pushed. As in pprof, a frame that matches the profile's `drop_frames`, and not
// its `keep_frames`, goes with all that it calls. Heap profilers hide their allocator in this way.
void pprof_frames_prune(const struct pprof_frames *frames);

#endif
