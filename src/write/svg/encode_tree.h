// Encodes the frames of an outline, in runs that threads can work on apart from each other.
#ifndef FLAMEC_WRITE_SVG_ENCODE_TREE_H
#define FLAMEC_WRITE_SVG_ENCODE_TREE_H

#include "layout/outline.h"
#include "profile/stored.h"

enum { MOST_RUNS = 8 };

// Starts zeroed.
struct encoded_run {
    struct buffer tree, weights, gaps;
    struct id_list spelled; // in pairs: where a code that is not yet final is in `tree`, and its name
    bool failed;
};

// How many runs the frames are cut into. It does not depend on the threads, so the bytes do not either.
size_t run_count(const struct outline *outline);

// `name_count` is above every name in the outline.
void run_encode(struct encoded_run *finished, size_t number, const struct outline *shared, size_t name_count);

// Fills the tree, references, weights and gaps sections, and lists the names in order of first use.
// Frees the runs. Returns false when memory has run out.
bool runs_join(struct encoded_run *runs, size_t count, size_t name_count,
               struct buffer sections[SECTION_COUNT], struct id_list *used_names);

#endif
