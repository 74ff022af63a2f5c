// Changes what a series' weights are expressed in.
#ifndef FLAMEC_PROFILE_UNITS_H
#define FLAMEC_PROFILE_UNITS_H

#include "profile/series.h"

// Raises the decimals of whichever has fewer, and keeps every weight's value.
void series_match_decimals(struct series *a, struct series *b);

// Makes the fractions that samples had beside their weights part of those, with as few decimals as will do.
void series_join_fractions(struct series *series);

// Makes the counts the weights. The metric must have counts.
void series_weigh_by_count(struct series *series);

#endif
