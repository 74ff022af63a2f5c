// Whose code one frame is, as far as its own name and origin tell.
#ifndef FLAMEC_VIEW_CODE_GUESS_H
#define FLAMEC_VIEW_CODE_GUESS_H

#include "view/code/known.h"

struct guess guess_frame(const struct known *known, const struct names *names, uint32_t name);

// Whether the frame is no code, but divides a stack or stands for a part that is missing.
bool is_marker(struct span name);

#endif
