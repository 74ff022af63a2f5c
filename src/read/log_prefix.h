// What loggers and log viewers put in front of each line: a time, a level, or a container's name.
#ifndef FLAMEC_READ_LOG_PREFIX_H
#define FLAMEC_READ_LOG_PREFIX_H

#include "base/span.h"

// Returns the line's prefix with the white space after it, or an empty span.
struct span log_prefix_of(struct span line);

// If the lines of the text all have a prefix, returns the first; otherwise an empty span.
struct span log_prefix_of_all(struct span text);

#endif
