// Formats that flamec knows and does not read.
#ifndef FLAMEC_READ_FOREIGN_H
#define FLAMEC_READ_FOREIGN_H

#include "base/span.h"

struct foreign_format {
    const char *mark;   // text that the start of such input holds
    const char *name;   // to follow "this is"
    const char *way_in; // what to do instead
};

// Returns the format of input that no reader bids for, or NULL.
const struct foreign_format *foreign_format_of(struct span head, const char *file_name);

#endif
