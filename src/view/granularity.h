// What a frame stands for: a module, a file, a function or a line.
#ifndef FLAMEC_VIEW_GRANULARITY_H
#define FLAMEC_VIEW_GRANULARITY_H

#include "flamec.h"
#include "profile/profile.h"

// Whether frames may get other names than they have.
bool granularity_renames(flamec_granularity granularity, const struct profile *profile);

// Whether a frame is one with its caller when they have the same name. Otherwise that is recursion.
static inline bool granularity_joins_neighbours(flamec_granularity granularity) {
    return granularity == FLAMEC_GRANULARITY_MODULE || granularity == FLAMEC_GRANULARITY_FILE;
}

// Whether a frame is one with its caller at that granularity, whatever their names.
bool lies_in_caller(const struct names *names, uint32_t name, flamec_granularity granularity);

// Returns the name, without an origin, that a frame has at that granularity. It is added to the profile if it
// is new.
uint32_t name_at_granularity(struct profile *profile, uint32_t name, flamec_granularity granularity);

// The words that --granularity and a stored graph use; NULL for the default.
const char *granularity_word(flamec_granularity granularity);

// Returns the granularity that has that word, or the default.
flamec_granularity granularity_named(const char *word);

#endif
