// Changes the labels of a profile's samples, in all its series.
#ifndef FLAMEC_PROFILE_RELABEL_H
#define FLAMEC_PROFILE_RELABEL_H

#include "profile/profile.h"

// Calls labels_add on `into` for each label that the set with this text is to have.
typedef void set_maker(void *context, struct label_sets *into, struct span text);

// Makes every set anew. Failure shows as the profile's fault.
void profile_relabel(struct profile *profile, set_maker *make, void *context);

#endif
