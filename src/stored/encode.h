// Turns selections into the sections of an embedded profile. The work has three steps, so that the second can
// share its threads with drawing the picture.
#ifndef FLAMEC_STORED_ENCODE_H
#define FLAMEC_STORED_ENCODE_H

#include "stored/encode_rows.h"
#include "stored/encode_tree.h"
#include "stored/sections.h"

// Past this, a browser takes too long and too much memory.
enum { MOST_STORED_FRAMES = 8000000 };

// One metric. The caller sets the first three members, and zeroes the rest.
struct stored_metric {
    // With `keeps_facts`, a selection that selection_choose has begun, whose samples are stored with all that
    // is known of them. Otherwise a whole one, callers first, of which only stacks and weights are.
    struct selection *selection;
    struct outline *outline; // of the selection, in any order but time's. If it is zeroed, it is made here
    bool keeps_facts;

    uint32_t *row_nodes; // from selection_place_facts
    bool has_rows, is_pooled;
    struct outline pooled;
    uint32_t *pooled_frames; // where each frame of `outline` went
    struct encoded_run runs[MOST_RUNS];
    size_t run_count;
    struct encoded_rows rows;
    size_t most_rows, lane_count;
    const char *fault;
};

struct encoder {
    const struct profile *profile;
    struct stored_metric *metrics;
    size_t metric_count;

    uint32_t pool_name;    // one past the profile's own names
    uint32_t *set_numbers; // for each of the profile's sets of labels, its number in the file
    struct buffer labels;
    size_t shared_runs;        // the first metric's, where they are tasks of their own
    struct id_list used_names; // in the file's order
    struct sections sections;
};

// Set the first three members. Returns how many tasks there are, or 0 when memory has run out. Either way,
// call encoder_destroy.
size_t encoder_start(struct encoder *encoder);
void encoder_destroy(struct encoder *encoder);

// To be called for each task, from any thread.
void encoder_run_task(struct encoder *encoder, size_t task);

// Encodes what is left, adds the sections of the metrics, the labels and the pauses, lists `used_names`, and
// fills in what the head says of all those. Returns NULL, or why it failed.
const char *encoder_finish(struct encoder *encoder, struct head *head, unsigned jobs);

#endif
