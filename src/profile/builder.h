// The readers' only way into a profile. A reader states facts, and makes no choices:
//
//     uint32_t cpu = builder_metric(builder, &(struct metric){.name = "cpu", .unit = "samples"});
//     uint32_t labels = builder_labels(builder, &(struct label){SPAN(LABEL_THREAD), name, false}, 1);
//     uint32_t node = builder_child(builder, ROOT, builder_name(builder, SPAN("main"), KIND_NATIVE));
//     builder_sample(builder, cpu, (struct sample){.node = node, .labels = labels, .weight = 1});
//
// No call needs a check. When memory or a limit runs out, that shows later as the profile's fault.
#ifndef FLAMEC_PROFILE_BUILDER_H
#define FLAMEC_PROFILE_BUILDER_H

#include "profile/cutting.h"
#include "profile/import.h"

// A hint of what will be asked of the profile. The builder drops what is not wanted, so a reader may ignore
// this, or use it to spare itself work.
struct wants {
    const char *metric;    // only those that go by this name; NULL for any
    bool main_metric_only; // without a name: the others will not be drawn
    bool times;
    bool labels;     // all of them; those that are roots are always wanted
    bool leaf_lines; // the `line` in the origin of each stack's innermost frame of code
    bool files;      // source files, even if they take long to find
    enum merging merging;
    struct cutting *cutting; // or NULL
};

enum series_use { SERIES_WANTED, SERIES_UNWANTED, SERIES_WITHDRAWN };

struct builder {
    struct profile profile;
    struct wants wants;
    struct window stated_span, sampled_span;
    struct sample_batch batch; // samples that are yet to be added, of a series that has buckets
    uint32_t batch_series;
    struct buffer uses; // an `enum series_use` for each series
};

// On failure, builder_destroy is still safe. The builder borrows `wants.metric`.
bool builder_init(struct builder *builder, struct wants wants);
void builder_destroy(struct builder *builder);

// Records that memory or a limit has run out.
void builder_fail(struct builder *builder, const char *fault);

// A line that every graph of the profile must show.
void builder_note(struct builder *builder, struct span note);

// ---- Metrics

// Returns the series of the metric with that name, which is added if it is new. Declare the metrics that are
// not wanted too, so that a message can list them.
uint32_t builder_metric(struct builder *builder, const struct metric *metric);

// The same for the before side of a format that has two.
uint32_t builder_metric_before(struct builder *builder, const struct metric *metric);

// Whether the samples of a series are kept.
static inline bool builder_wants(const struct builder *builder, uint32_t series) {
    return series < builder->uses.length && builder->uses.data[series] == SERIES_WANTED;
}

// States anew what a series measures, for what is known only after its samples. The weights stay as they are.
// Facts that add up (`lost_samples`, `waiting`) are added, and flags once set stay set.
void builder_restate(struct builder *builder, uint32_t series_id, const struct metric *metric);

// What has been stated of a series so far, less the facts that add up: a start for builder_restate.
struct metric builder_stated(const struct builder *builder, uint32_t series_id);

// Takes a series back, for a format that can be read in two ways until its end.
void builder_withdraw(struct builder *builder, uint32_t series);

// A line that graphs of this series must show, for what `struct metric` has no member.
void builder_metric_note(struct builder *builder, uint32_t series_id, struct span note);

// Adds to the weight that a series leaves out because threads only waited.
void builder_waiting(struct builder *builder, uint32_t series_id, uint64_t weight);

// ---- Labels, frames and samples

// Returns the id of a set of labels. This hashes them all, so keep the id for each thread.
uint32_t builder_labels(struct builder *builder, const struct label *labels, size_t count);

static inline uint32_t builder_name(struct builder *builder, struct span text, enum kind kind) {
    return names_intern(&builder->profile.names, text, kind);
}

// The same for a frame whose file, module or line is known.
static inline uint32_t builder_name_at(struct builder *builder, struct span text, enum kind kind,
                                       const struct origin *origin) {
    return names_intern_at(&builder->profile.names, text, kind, origin);
}

// Returns the node for a frame under its caller's.
static inline uint32_t builder_child(struct builder *builder, uint32_t parent, uint32_t name) {
    return tree_child(&builder->profile.tree, parent, name);
}

// Follows names that are listed leaf first down from `node`, and returns the leaf's node.
uint32_t builder_descend_leaf_first(struct builder *builder, uint32_t node, const struct id_list *names);

// A sample at the root has no frames. It is drawn as its root labels alone or, without any, as [no stack].
void builder_sample(struct builder *builder, uint32_t series, struct sample sample);

// ---- Time

// States that the recording covers this time. Without that, it runs from its first sample to its last.
void builder_span(struct builder *builder, struct window span);

// States that the whole program stood still for the garbage collector.
void builder_pause(struct builder *builder, struct window pause);

// ---- For input that has been through a view before

// States how a stored graph was shown, before its first metric. What that takes is then wanted too.
void builder_stored_view(struct builder *builder, const struct stored_view *view);

// States that the graph was made of only this part of the recording.
void builder_stored_span(struct builder *builder, struct window span);

// What has become of the samples in a stored series' rows.
struct stored_rows {
    int64_t bucket, bucket_origin; // 0 if their times are their own
    bool in_order;                 // they can still make a chart
    bool period_varies;
};

// States that, before the series' first sample.
void builder_stored_rows(struct builder *builder, uint32_t series_id, struct stored_rows rows);

// States what a series held before it was filtered, after its last sample.
void builder_whole(struct builder *builder, uint32_t series_id, struct amount whole);

// ---- Several threads

// Adds all that another thread has built of the same input, which can then be added to no more. Series are
// matched by name and side, so their ids may differ. For a reader that holds samples back, `kept` gets where
// nodes and labels went; it may be NULL.
void builder_merge(struct builder *into, struct builder *from, struct merged_ids *kept);

// ---- For read/, once a reader has returned

// Settles the span, the decimals and the order of the metrics. Series' ids mean nothing after this.
void builder_finish(struct builder *builder);

#endif
