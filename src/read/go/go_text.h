// What the readers of Go's text dumps share.
#ifndef FLAMEC_READ_GO_GO_TEXT_H
#define FLAMEC_READ_GO_GO_TEXT_H

#include "read/reader.h"

// Adds a frame to the reading's list, leaf first. `location` is FILE:LINE, or empty.
void go_frame_push(struct reading *reading, struct span function, struct span location);

// The metric of a profile that counts things such as goroutines, named as in its binary form.
uint32_t declare_go_count(struct reading *reading, const char *name);

#endif
