// Decides, from a chunk's index, which of its types of event are read, and which metrics each adds to.
#ifndef FLAMEC_READ_JFR_PLAN_H
#define FLAMEC_READ_JFR_PLAN_H

#include "profile/builder.h"
#include "read/java/jfr/chunk.h"
#include "read/java/jfr/metrics.h"

// The states of a sampled thread, as far as filters tell them apart.
enum jfr_state { STATE_OTHER, STATE_DEFAULT, STATE_SLEEPING, STATE_COUNT };

// From a type of event to a metric.
struct jfr_route {
    const struct jfr_metric *metric; // NULL for the one that has the type's name
    enum jfr_filter filter;
    enum jfr_treatment treatment;
    enum jfr_weighing weighing;

    // Set in the chunk's turn, since the chunks before it have a say.
    uint32_t series;
    bool is_wanted;
    uint64_t fixed_period; // what each sample weighs, if not what the recording states; else 0
};

// No type is in more metrics that are read together.
enum { JFR_MAX_ROUTES = 2 };

struct jfr_type_plan {
    struct jfr_rule rule;
    struct jfr_route routes[JFR_MAX_ROUTES];
    size_t route_count; // 0 if the type is not read
};

// Starts zeroed.
struct jfr_plan {
    struct jfr_type_plan *types;              // in the schema's order
    uint64_t event_count;                     // of the types that are read
    bool needs_batches;                       // they are too many to decode at once, or are not all in memory
    struct id_map states;                     // from a key to a jfr_state
    uint64_t metric_counts[JFR_METRIC_COUNT]; // of the events of each, read or not
};

// Gives the types' fields the roles that their rules name, too. A failure is the chunk's fault.
bool jfr_make_plan(struct jfr_plan *plan, struct jfr_chunk *chunk, const struct wants *wants);
void jfr_plan_destroy(struct jfr_plan *plan);

// Whether an event with that key of a state passes the filter.
bool jfr_passes(const struct jfr_plan *plan, enum jfr_filter filter, uint64_t state_key);

#endif
