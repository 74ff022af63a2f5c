// --where: which sets of labels pass conditions such as thread=^worker and tenant!=acme.
#ifndef FLAMEC_VIEW_WHERE_H
#define FLAMEC_VIEW_WHERE_H

#include "base/report.h"
#include "flamec.h"
#include "profile/labels.h"

#define NO_SAMPLE_PASSES "no sample matched --where; -f info lists the labels' values"

// Checks the conditions' form alone, so that a mistake need not wait for a long read.
bool check_conditions(flamec_strings conditions, struct report *report);

// Sets `passes` to an array with a flag for each set, or to NULL if there are no conditions. The caller frees
// it, on failure too. A set without the key matches no pattern.
bool choose_label_sets(bool **passes, const struct label_sets *sets, flamec_strings conditions,
                       struct report *report);

// Adds the line by which a graph says that it has conditions, if there are any.
void add_conditions_note(struct buffer *out, flamec_strings conditions);

// Fails, and lists the keys that there are, unless some set has this one.
bool check_label_key(const struct label_sets *sets, struct span key, const char *option,
                     struct report *report);

#endif
