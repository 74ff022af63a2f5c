// A profile: the facts of one or more recordings. What to show of them is a view's choice.
#ifndef FLAMEC_PROFILE_PROFILE_H
#define FLAMEC_PROFILE_PROFILE_H

#include "base/report.h"
#include "flamec.h"
#include "profile/names.h"
#include "profile/series.h"

static inline bool view_has_range(const flamec_view *view) {
    return view->start.kind || view->end.kind || view->diff_start.kind || view->diff_end.kind;
}

// What may share a row, if that view is to be exact.
static inline enum merging merging_for(const flamec_view *view) {
    return view->chart ? MERGE_NOTHING : view_has_range(view) ? MERGE_UNTIMED_ONLY : MERGE_IN_BUCKETS;
}

// How a stored graph was shown. It opens that way again, unless the user chooses otherwise.
struct stored_view {
    bool reversed, chart, counts, pid, tid;
    const char *group_by; // or NULL
    flamec_granularity granularity;
};

// Lines of text input that could not be read.
struct skipped_lines {
    uint64_t count;
    size_t input_count;
    const char *first_input;
};

struct profile {
    struct names names;
    struct tree tree;
    struct label_sets labels;
    struct series *series; // for each metric and side; the main metric comes first
    size_t series_count, series_capacity;

    struct window spans[SIDES]; // of each side's recording; empty without times
    struct window
        stored_spans[SIDES]; // the part of that which a stored graph has kept; empty for other input
    bool mixes_clocks;       // some inputs count from boot and some from 1970, so their times are of no use
    struct window *pauses;   // when the whole program stood still for the garbage collector
    size_t pause_count, pause_capacity;
    uint64_t place_count; // above the place of every row

    size_t run_counts[SIDES]; // of the inputs that were read as runs
    bool has_separate_sides;  // the before side was read apart from the other, so its names may differ

    struct stored_view stored_view;
    struct skipped_lines skipped;
    struct buffer notes;     // lines that every graph must show
    struct buffer info;      // lines for the `info` format
    struct dictionary texts; // holds the strings above, and those of the metrics
    bool knows_owners;       // every frame's name has one
};

// The part of a side's recording whose samples were in the input.
static inline struct window profile_known_span(const struct profile *profile, enum side side) {
    return window_is_empty(profile->stored_spans[side]) ? profile->spans[side] : profile->stored_spans[side];
}

// On failure, profile_destroy is still safe.
bool profile_init(struct profile *profile);
void profile_destroy(struct profile *profile);

// Returns why the profile cannot be trusted (memory ran out, a sum is too large), or NULL.
const char *profile_fault(const struct profile *profile);

// The same, less the sums, which mean nothing until a reader has settled how to read its input.
const char *profile_build_fault(const struct profile *profile);

// Reports that fault, if there is one, and then returns false.
bool profile_check(const struct profile *profile, struct report *report);

// Records that memory or a limit has run out.
void profile_fail(struct profile *profile, const char *fault);

// Writing looks little up, so the tables for that can give it their memory. The names' must be
// restored before a name is added, which costs nothing if it is there. The others come back by themselves.
void profile_drop_indexes(struct profile *profile);
void profile_restore_name_index(struct profile *profile);

// Returns a clean copy of the text that lives as long as the profile. NULL gives "".
const char *profile_keep_text(struct profile *profile, const char *text);

// Returns the series of the metric with exactly that name, or NULL. Valid until one is added or removed.
struct series *profile_find_series(const struct profile *profile, const char *name, enum side side);

// Returns the metric with texts that the profile owns.
struct metric profile_keep_metric(struct profile *profile, const struct metric *metric);

// Adds an empty series with a copy of the metric. Returns NULL on a fault.
struct series *profile_add_series(struct profile *profile, const struct metric *metric, enum side side,
                                  enum merging merging);

void profile_remove_series(struct profile *profile, struct series *series);

// Makes that series' metric the main one.
void profile_put_first(struct profile *profile, struct series *series);

void profile_add_pause(struct profile *profile, struct window pause);

// Whether any series has a row, or says why it has none.
bool profile_has_samples(const struct profile *profile);

bool profile_is_differential(const struct profile *profile);

// Adds a line to a profile's or a series' notes, unless it is there already.
void notes_add(struct buffer *notes, struct span note);

// The same for each of several lines.
void notes_add_all(struct buffer *notes, const struct buffer *lines);

#endif
