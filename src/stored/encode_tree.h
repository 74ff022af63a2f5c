// Encodes the frames of an outline, in runs that threads can work on apart from each other.
#ifndef FLAMEC_STORED_ENCODE_TREE_H
#define FLAMEC_STORED_ENCODE_TREE_H

#include "layout/outline.h"
#include "stored/format.h"

enum { MOST_RUNS = 8 };

// Starts zeroed.
struct encoded_run {
    struct buffer tree, weights;
    struct id_list leaves;  // the frames in which stacks end, if those are listed instead of weighed
    struct id_list spelled; // in pairs: where a code that is not yet final is in `tree`, and its name
    bool failed;
};

// How many runs the frames are cut into. It does not depend on the threads, so the bytes do not either.
size_t run_count(const struct outline *outline);

// `name_count` is above every name in the outline.
void run_encode(struct encoded_run *finished, size_t number, const struct outline *shared, size_t name_count,
                bool lists_leaves);
void run_destroy(struct encoded_run *run);

// The sections of one tree. Starts zeroed; a run's failure shows in `tree`.
struct joined_runs {
    struct buffer tree, references, weights;
};

// Empties the runs. Names that are used for the first time get their number in `name_numbers`, where it is 0
// until then, and go to the end of `used_names`.
void runs_join(struct joined_runs *joined, struct encoded_run *runs, size_t count, uint32_t *name_numbers,
               struct id_list *used_names);

#endif
