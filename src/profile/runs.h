// --runs: each input is one repeat of an experiment. Its samples get a label with the run's number, so they
// keep rows of their own through every filter, and a view can select each run.
#ifndef FLAMEC_PROFILE_RUNS_H
#define FLAMEC_PROFILE_RUNS_H

#include "profile/profile.h"

// Fails unless the view's ranges can mean the same in each run.
bool check_run_ranges(const flamec_view *view, struct report *report);

// Makes `part` the next run of `sum`, to which it is about to be added. Failure shows as the part's fault.
void profile_make_run(struct profile *part, const struct profile *sum, const flamec_view *view);

// The number, from 0, of the run that a set of labels belongs to.
size_t run_of_set(const struct label_sets *sets, uint32_t set);

#endif
