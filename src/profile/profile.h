// A profile: names, a call tree, and what a graph must tell its reader about them.
#ifndef FLAMEC_PROFILE_PROFILE_H
#define FLAMEC_PROFILE_PROFILE_H

#include "base/report.h"
#include "profile/names.h"
#include "profile/tree.h"

// The columns of a differential. Any other profile has only the first, which always gives the widths.
enum { AFTER = 0, BEFORE = 1 };

enum { LABEL_BYTES = 128 };

struct profile {
    struct names names;
    struct tree tree; // callers are always nearer the root here, whatever `reversed` says

    char unit[LABEL_BYTES];  // "samples", "bytes", "ns"; empty until something has been read
    unsigned decimals;       // a weight of 1 is 10^-decimals of the unit
    char event[LABEL_BYTES]; // what was measured, for the title; may be empty
    bool differential;
    bool reversed; // to be shown with leaves as roots
    bool chart;    // to be shown in the order of its samples
    bool timed;    // each sample has a time

    uint64_t filtered_out[MAX_COLUMNS];
    uint64_t waiting;    // the weight that a reader left out because threads only waited
    struct buffer notes; // lines that the graph must show
    struct buffer info;  // lines for the `info` format
};

// On failure, profile_destroy is still safe.
bool profile_init(struct profile *profile, bool ordered);
void profile_destroy(struct profile *profile);

// Returns why the profile cannot be trusted (memory ran out, a sum is too large), or NULL.
const char *profile_fault(const struct profile *profile);

// Reports that fault, if there is one, and then returns false.
bool profile_check(const struct profile *profile, struct report *report);

// Writing looks nothing up, so the tables for that can give it their memory. They must be restored before
// the profile changes again, which costs nothing if they are there.
void profile_drop_indexes(struct profile *profile);
void profile_restore_indexes(struct profile *profile);

// Sets the unit, its decimals and the event.
void profile_measure(struct profile *profile, const char *unit, unsigned decimals, const char *event);

// Fails unless the two profiles' weights can be added or compared, and warns if they measure different
// things.
bool profile_check_measures(const struct profile *first, const struct profile *second, const char *context,
                            struct report *report);

// Adds a line to the notes, unless it is there already.
void profile_note(struct profile *profile, struct span note);

// Raises the number of decimals and keeps every weight's value.
void profile_set_decimals(struct profile *profile, unsigned decimals);

// Adds the names, stacks and notes of `from`, whose columns go to `first_column` and those after it.
// The caller has checked that the units agree. Both profiles end up with the same decimals.
void profile_merge(struct profile *into, struct profile *from, unsigned first_column);

// Adds only the names and nodes. Returns each node's place in `into`, or NULL when memory has run out.
uint32_t *profile_import_nodes(struct profile *into, const struct profile *from);

// Adds only the notes and the lines for `info`.
void profile_merge_remarks(struct profile *into, const struct profile *from);

// Returns the node, unless that is the root: a stack without frames is the one frame [no stack].
static inline uint32_t profile_node_or_no_stack(struct profile *profile, struct tree *tree, uint32_t node) {
    return node != ROOT
               ? node
               : tree_child(tree, ROOT, names_intern(&profile->names, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
}

static inline uint64_t profile_total(const struct profile *profile) {
    return profile->tree.totals[AFTER];
}

static inline uint64_t profile_unfiltered_total(const struct profile *profile, unsigned column) {
    return profile->tree.totals[column] + profile->filtered_out[column];
}

#endif
