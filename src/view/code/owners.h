// Tells the user's code from that of libraries, runtimes and the kernel. docs/my-code.md has the rules.
// All the frames of one function get one verdict.
#ifndef FLAMEC_VIEW_CODE_OWNERS_H
#define FLAMEC_VIEW_CODE_OWNERS_H

#include "profile/profile.h"

// Gives an owner to each name that has none. Does nothing if no input has been added since it last did.
// Failure shows as the profile's fault.
void guess_owners(struct profile *profile, unsigned jobs);

// Makes the functions that match a pattern, by name, file or module, the user's, and all others libraries.
bool choose_owners(struct profile *profile, flamec_strings patterns, struct report *report);

#endif
