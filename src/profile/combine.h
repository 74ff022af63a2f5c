// Puts whole recordings together: as more of the same, or as the two sides of a differential.
//
// Metrics pair up by name. If neither profile has the other's main metric, as with two formats, the main ones
// pair up. Paired metrics must have one unit, or be able to get it by counting samples.
#ifndef FLAMEC_PROFILE_COMBINE_H
#define FLAMEC_PROFILE_COMBINE_H

#include "profile/profile.h"

struct combining {
    const char *name; // of the second profile, for messages
    bool by_counts;   // it is counts that will be shown, so any weights may give way to them
    struct report *report;
};

// Adds `part` to `sum`, on one clock. On a refusal, `sum` is as it was. `part` is changed, and of no more
// use.
bool profile_add_part(struct profile *sum, struct profile *part, const struct combining *combining);

// The same for a part that has no samples: its remarks still count, and so does the time that it covers.
void profile_add_empty_part(struct profile *sum, const struct profile *part);

// Adds `before` as the before side, and keeps the metrics that both have. Its weights may change their unit.
bool profile_add_before(struct profile *profile, struct profile *before, const struct combining *combining);

// Keeps only the metrics that go by a name, as one.
bool profile_keep_metric_named(struct profile *profile, const char *name, const struct combining *combining);

// Appends the names of the metrics from that place on, with commas between them.
void profile_list_metrics(const struct profile *profile, size_t first, struct buffer *out);

#endif
