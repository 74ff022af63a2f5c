// Scales the before side of a differential: to the same total with --normalize, and otherwise, where the
// sides are two ranges of one recording, to the same length of time.
#ifndef FLAMEC_VIEW_SCALING_H
#define FLAMEC_VIEW_SCALING_H

#include "view/selection.h"

// Does nothing where neither applies. Returns NULL, or why it failed.
const char *scale_before(struct selection *selection);

#endif
