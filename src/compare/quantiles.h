// How many standard errors an estimate strays from the truth, in either direction, with a given chance.
#ifndef FLAMEC_COMPARE_QUANTILES_H
#define FLAMEC_COMPARE_QUANTILES_H

#include <stddef.h>

// Where the standard error is known. templates/viewer/noise.js has the same formula.
double normal_limit(double chance);

// Where it is estimated, with that many degrees of freedom: Student's t.
double student_limit(double chance, size_t freedom);

#endif
