// Builds a profile's tree anew, frame by frame.
#ifndef FLAMEC_PROFILE_REBUILD_H
#define FLAMEC_PROFILE_REBUILD_H

#include "profile/profile.h"

// Returns where a frame goes in the new tree, given where its parent went. Either may be DROPPED.
typedef uint32_t frame_placer(void *context, struct tree *tree, uint32_t parent, uint32_t name);

// `root` is where the old root goes. A stack that ends up without frames becomes [no stack].
void rebuild_tree(struct profile *profile, uint32_t root, frame_placer *place, void *context);

// Gives each frame the name that `name_map` has for its own, or removes it where that is DROPPED.
void rebuild_with_names(struct profile *profile, uint32_t *name_map);

#endif
