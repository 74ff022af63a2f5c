// Reads one input of any format into a profile.
#ifndef FLAMEC_READ_READ_H
#define FLAMEC_READ_READ_H

#include "read/reader.h"

// What an input turned out to be.
struct finding {
    const char *format;
    bool is_empty;
    bool is_no_profile; // as opposed to one that is damaged
};

// Takes over the source, which is not compressed. Initialises the profile; the caller destroys it whatever
// the status. An input without stacks gives an empty profile, unless its reader knows why.
flamec_status read_profile(struct profile *profile, struct source *source, const char *name,
                           const flamec_read_options *options, struct report *report,
                           struct finding *finding);

#endif
