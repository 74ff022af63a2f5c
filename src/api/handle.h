// What a flamec_profile is: a profile, the view in force, and what calls hand back.
#ifndef FLAMEC_API_HANDLE_H
#define FLAMEC_API_HANDLE_H

#include "flamec.h"
#include "profile/profile.h"
#include "view/summaries.h"
#include "write/prepare.h"

struct flamec_profile {
    struct profile profile;
    struct report report;
    bool has_new_names; // since namesakes were last told apart

    flamec_view view;
    struct dictionary view_texts; // holds its strings
    const char **conditions;      // its `where`

    // The answers to the last queries.
    flamec_metric_summary metric;
    struct dictionary keys;
    const char **key_list;
    struct label_weights label_weights;
};

static inline flamec_status status_of(bool succeeded) {
    return succeeded ? FLAMEC_OK : FLAMEC_ERROR;
}

// Returns the profile, ready to gain or lose samples.
struct profile *handle_to_change(flamec_profile *handle);

// Whether it is counts that will be shown once the other profile has joined, by the user's choice or a stored
// one.
static inline bool shows_counts(const flamec_profile *handle, const struct profile *other) {
    return handle->view.weight == FLAMEC_WEIGHT_COUNT || handle->profile.stored_view.counts ||
           other->stored_view.counts;
}

// Returns a job that shows the view in force. `options` may be NULL.
struct write_job handle_to_show(flamec_profile *handle, const flamec_write_options *options);

#endif
