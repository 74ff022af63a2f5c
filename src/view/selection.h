// What a view selects from a profile: one tree, with a weight for each node on one or two sides. Layout and
// the writers take this. Differentials, slices and charts are all selections.
#ifndef FLAMEC_VIEW_SELECTION_H
#define FLAMEC_VIEW_SELECTION_H

#include "view/evidence.h"
#include "view/stacks.h"

struct selection {
    const struct profile *profile;
    const struct names *names;
    flamec_view view; // its texts are borrowed
    struct choice choice;

    // Copied from the choice, for short.
    const char *unit;
    unsigned decimals; // more than the metric's, if scaling needs them
    bool differential;

    const struct node *nodes; // the profile's own where they will do, and else those of `own_tree`
    size_t node_count;
    struct tree own_tree;
    struct stacks stacks;
    struct stacks chart;       // a chart's samples, in their order and not summed
    uint32_t *chart_lanes;     // frames continue from sample to sample only within one
    struct id_list made_names; // of frames that stand for labels, files or modules
    struct id_list renamings;  // in order, each name that matching the sides changed, and then what it became

    struct evidence evidence;        // of a differential
    struct buffer matches, mismatch; // lines on what was matched across its sides, and on how little that is

    uint64_t totals[SIDES];
    uint64_t whole[SIDES];  // before filters, ranges and conditions
    uint64_t before_scaled; // if the before side has been scaled: what it was scaled from, in `decimals`
    bool reversed;          // the leaves of the stacks are the roots here
    bool lacks_rows;        // reversing stopped before the deepest stacks' ends
};

// Selects callers first; selection_reverse turns that over. The profile may gain names, and must not change
// otherwise while the selection is in use. Either way, call selection_destroy.
bool selection_init(struct selection *selection, struct profile *profile, const flamec_view *view,
                    struct report *report);
void selection_destroy(struct selection *selection);

// The first half of selection_init: all but the tree and its weights.
bool selection_choose(struct selection *selection, const struct profile *profile, const flamec_view *view,
                      struct report *report);

// Another second half, for storing the samples themselves: frames keep their origins, no label becomes a
// frame, and a node weighs at least 1 if any sample ends there. Leaves the profile alone, so any thread may
// call it. Returns the node of each row that rows_near gives, DROPPED for those not taken; NULL on failure.
uint32_t *selection_place_facts(struct selection *selection);

// Takes over another tree, and moves the stacks that end in each node to its place there. If `places` is
// NULL, or the tree has a fault, it only returns false, as it does when memory runs out.
bool selection_move(struct selection *selection, struct tree *tree, const uint32_t *places);

static inline unsigned selection_side_count(const struct selection *selection) {
    return selection->differential ? 2 : 1;
}

// The total of the larger side.
static inline uint64_t selection_size(const struct selection *selection) {
    return selection->totals[selection->totals[BEFORE] > selection->totals[AFTER] ? BEFORE : AFTER];
}

#endif
