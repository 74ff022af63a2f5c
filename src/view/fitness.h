// Finds out whether a recording can answer the question that it was made for. docs/my-code.md has the rules.
#ifndef FLAMEC_VIEW_FITNESS_H
#define FLAMEC_VIEW_FITNESS_H

#include "profile/profile.h"

// Gives each series that is unfit one note with the remedy. Broken stacks in the view's metric get a warning
// too. Call it before filters change the stacks. A series is judged once, and a stored graph's never again.
void judge_fitness(struct profile *profile, const flamec_view *view, struct report *report);

#endif
