// Reads one input of any format into a profile.
#ifndef FLAMEC_READ_READ_H
#define FLAMEC_READ_READ_H

#include "read/reader.h"

// What an input turned out to be.
struct finding {
    const char *format;
    bool is_empty;
    bool is_doubtful;   // nobody bid for it, but its lines end in numbers
    bool is_no_profile; // or none of the event asked for, as opposed to one that is damaged
};

struct read_request {
    const char *name; // of the input, for messages
    const flamec_read_options *options;
    struct wants wants;
    const flamec_view *view; // that will be shown
    struct report *report;
};

// Takes over the source, which is not compressed. Initialises the profile; the caller destroys it whatever
// the status. An input without stacks gives an empty profile, unless its reader knows why.
flamec_status read_profile(struct profile *profile, struct source *source, const struct read_request *request,
                           struct finding *finding);

#endif
