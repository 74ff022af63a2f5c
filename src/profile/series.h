// The samples of one metric, as rows. Samples that cannot be told apart share a row, so memory follows what
// is distinct:
//
// - without times, there is a row for each node and set of labels;
// - with times, each sample has a row until there are too many. From then on the samples of a bucket of time
//   share one, and the buckets widen whenever the rows are too many again. Totals are exact at any width.
//   A sample that lasts across a bucket's edge keeps its own time and duration.
#ifndef FLAMEC_PROFILE_SERIES_H
#define FLAMEC_PROFILE_SERIES_H

#include "profile/clock.h"
#include "profile/labels.h"
#include "profile/metric.h"
#include "profile/tree.h"

#define MAX_WEIGHT ((uint64_t)1 << 63)

// The sides of a differential. Any other profile has only the first, which always gives the widths.
enum side { AFTER, BEFORE };
enum { SIDES = 2 };

// One sample, or several that share a row. Only the node and the weight are a must.
struct sample {
    uint32_t node;
    uint32_t labels;
    uint64_t weight;
    uint32_t billionths; // a fraction to add to the weight, for formats that do not say how fine theirs are
    bool has_time;
    uint64_t count; // of samples or events, if the metric has counts
    int64_t time;
    uint64_t duration; // if the weight is spread over the time from `time` on, as a wait's is
    uint64_t place;    // in the input. It orders a chart where times are equal or unknown
};

struct amount {
    uint64_t weight, count;
};

// What may share a row.
enum merging {
    MERGE_IN_BUCKETS,   // as told above
    MERGE_UNTIMED_ONLY, // times stay exact
    MERGE_NOTHING       // each sample keeps its row and its place, for a chart
};

// Set `metric`, `merging` and `most_rows`, and leave the rest zeroed.
struct series {
    struct metric metric;
    enum side side;
    struct buffer notes; // lines that a graph of it must show

    enum merging merging;
    size_t most_rows;      // before buckets widen
    int64_t bucket;        // their width, or 0 while each sample has its own time
    int64_t bucket_origin; // where one of them starts
    bool is_cut;           // it takes only the part of each sample that lies in...
    struct window cut;

    // The columns. Any but the first two is NULL for as long as it would hold only zeros.
    size_t row_count, row_capacity;
    uint32_t *nodes;
    uint64_t *weights;
    uint32_t *labels, *billionths;
    uint64_t *counts, *durations, *places;
    int64_t *times;

    struct amount total;   // past MAX_WEIGHT, the rows' weights mean nothing
    struct amount removed; // by filters, and by the cut
    // Those of the removed samples that had labels or times, all at the root, or NULL. They tell how much a
    // range or some threads held before the filters.
    struct series *removed_rows;
    uint64_t period; // the weight of one sample, unless...
    bool period_varies;
    bool some_have_time, some_lack_time;
    struct window span; // of the samples' times
    uint64_t longest;   // of their durations
    bool is_sorted;     // by time

    // To find the row for a sample. While there are no times, a node's first row is found by the node alone.
    // All others are found by a hash.
    size_t rows_indexed;
    uint32_t *row_of_node; // plus one
    size_t nodes_indexed, node_capacity;
    struct hash_index rows_by_hash;

    const char *fault;
};

void series_destroy(struct series *series);

static inline bool series_is_timed(const struct series *series) {
    return series->some_have_time && !series->some_lack_time;
}

// The weight of each sample if that is the same for all, or else 0.
static inline uint64_t series_period(const struct series *series) {
    return series->period_varies ? 0 : series->period;
}

static inline struct sample series_row(const struct series *series, size_t row) {
    return (struct sample){
        .node = series->nodes[row],
        .labels = series->labels ? series->labels[row] : NO_LABELS,
        .weight = series->weights[row],
        .billionths = series->billionths ? series->billionths[row] : 0,
        .has_time = series_is_timed(series),
        .count = series->counts ? series->counts[row] : 0,
        .time = series->times ? series->times[row] : 0,
        .duration = series->durations ? series->durations[row] : 0,
        .place = series->places ? series->places[row] : 0,
    };
}

// Cuts a sample down to its part in the window. Returns false if it has none.
bool sample_clip(struct sample *sample, struct window window);

// A sample without weight or count adds nothing.
void series_add(struct series *series, const struct sample *given);

// Finding a row among millions waits for memory several times. Samples that are added together wait together.
enum { SAMPLES_A_BATCH = 32 };

struct sample_batch {
    struct sample samples[SAMPLES_A_BATCH];
    size_t count;
};

// Adds the samples, and empties the batch.
void series_add_batch(struct series *series, struct sample_batch *batch);

// Puts a sample into the batch, and adds that if it is full.
static inline void sample_batch_add(struct sample_batch *batch, struct series *series,
                                    const struct sample *sample) {
    batch->samples[batch->count++] = *sample;
    if (batch->count == SAMPLES_A_BATCH)
        series_add_batch(series, batch);
}

// How the rows of one profile become those of another. A NULL map changes nothing.
struct row_map {
    const uint32_t *nodes; // a row whose node is DROPPED is left out, and counts as removed
    const uint32_t *labels;
    uint64_t first_place; // added to each row's place
};

// Adds all of another series' rows, whose weights are in the same unit and decimals.
void series_add_all(struct series *into, const struct series *from, const struct row_map *map);

// Passes the series' own rows through a map.
void series_remap(struct series *series, const struct row_map *map);

// Puts the samples into buckets of at least that width, and widens them until the rows are few enough.
void series_use_buckets(struct series *series, int64_t least_width);

// Removes what lies outside the window, now and from now on. The rest may then go into buckets.
void series_cut(struct series *series, struct window window);

#define RANGE_HAS_MOVED                                                                                      \
    "of so many samples only those near --start and --end were kept, and the range has moved since: name "   \
    "the "                                                                                                   \
    "files in time order, or give the range as @SECONDS or as dates"

// Frees what finds rows. It is built again if a sample is added.
void series_drop_index(struct series *series);

// Puts the rows in order of time, so that a range of them can be found quickly.
void series_sort_by_time(struct series *series);

// The width that comes after this one. Each divides the next, so that buckets nest.
int64_t next_bucket_width(int64_t width);

#endif
