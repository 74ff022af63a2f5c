// What a recording can measure: which types of event stand for each metric, and what each event weighs.
#ifndef FLAMEC_READ_JFR_METRICS_H
#define FLAMEC_READ_JFR_METRICS_H

#include "base/span.h"

#define JFR_EXECUTION_SAMPLE "jdk.ExecutionSample"
#define JFR_EXCEPTION_THROW "jdk.JavaExceptionThrow"

enum jfr_weighing {
    WEIGH_EVENT,         // 1
    WEIGH_SAMPLE,        // the sampler's period, or 1 if the recording does not state it
    WEIGH_NATIVE_SAMPLE, // the same for the sampler of threads that are in native calls
    WEIGH_BATCH,         // `amount` wall-clock samples, taken over `detail` ticks
    WEIGH_OWN_PERIOD,    // `amount` ticks
    WEIGH_BYTES,         // `amount`
    WEIGH_TLAB,          // `amount` bytes or, if that is 0, `detail`
    WEIGH_DURATION
};

// What an event is about, and where that goes.
enum jfr_subject {
    SUBJECT_NONE,
    SUBJECT_CLASS_LEAF,
    SUBJECT_OBJECT_LEAF, // the class of an object in a pool
    SUBJECT_METHOD_LEAF,
    SUBJECT_CLASS_LABEL
};

// How to read one type of event.
struct jfr_rule {
    const char *type;
    enum jfr_weighing weighing;
    enum jfr_subject subject;
    const char *amount, *detail; // the names of fields
    const char *time;            // the field to take in place of startTime
    bool is_own_metric;          // a profile of every metric has it under the type's name
    bool allows_for_throttle;    // its weights make up for the events that a throttle drops
};

enum jfr_filter {
    FILTER_NONE,
    FILTER_STATE_DEFAULT,
    FILTER_NOT_SLEEPING,
    FILTER_WALL_STATES // not STATE_DEFAULT, provided that some event is in STATE_SLEEPING
};

// For events whose weight depends on others, even in other chunks. Each has a header of its own.
enum jfr_treatment {
    TREAT_PLAINLY,
    TREAT_NATIVE_SAMPLES,
    TREAT_FIRST_SAMPLES,
    TREAT_EXCEPTIONS,
    TREAT_LEAKS,
    TREAT_LIVE_OBJECTS
};

enum { JFR_MAX_SOURCES = 3, JFR_MAX_SOURCE_TYPES = 4 };

// Events that are drawn together.
struct jfr_source {
    const char *types[JFR_MAX_SOURCE_TYPES];
    enum jfr_filter filter;
    enum jfr_treatment treatment;
};

struct jfr_metric {
    const char *name;
    const char *title, *count_title;
    const char *setting; // what to record with; NULL to enable the first source's types
    // They tell of the same thing, so a chunk gives the events of only the first that it has any of.
    struct jfr_source sources[JFR_MAX_SOURCES];
    bool is_part; // of another metric, so it is read only when it is asked for
};

// In order of rank: the first that a recording has is its main one.
enum { JFR_CPU, JFR_WALL, JFR_METRIC_COUNT = 14 };
extern const struct jfr_metric jfr_metrics[JFR_METRIC_COUNT];

// Both return NULL for a name that is not in their table.
const struct jfr_metric *jfr_metric_named(const char *name);
const struct jfr_rule *jfr_rule_for(struct span type);

#endif
