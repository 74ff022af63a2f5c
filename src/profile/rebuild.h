// Changes a profile's stacks, in all its series.
#ifndef FLAMEC_PROFILE_REBUILD_H
#define FLAMEC_PROFILE_REBUILD_H

#include "profile/profile.h"

// Moves each sample to the node that `node_map` gives for its own, or removes it where that is DROPPED.
void move_samples(struct profile *profile, const uint32_t *node_map);

// Returns where a frame goes in the new tree, given where its parent went. Either may be DROPPED.
typedef uint32_t frame_placer(void *context, struct tree *tree, uint32_t parent, uint32_t name);

// Builds the tree anew, frame by frame. `root` is where the old root goes.
void rebuild_tree(struct profile *profile, uint32_t root, frame_placer *place, void *context);

// Gives each frame the name that `name_map` has for its own, or removes it where that is DROPPED.
void rebuild_with_names(struct profile *profile, uint32_t *name_map);

#endif
