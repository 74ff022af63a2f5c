// What --event can ask for: which types of event stand for it, and what each event weighs.
#ifndef FLAMEC_READ_JFR_CHOICES_H
#define FLAMEC_READ_JFR_CHOICES_H

#include "read/java/jfr/values.h"

#define JFR_CPU_TIME_SAMPLE "jdk.CPUTimeSample"

enum jfr_weighing {
    WEIGH_EVENT,
    WEIGH_SAMPLE,
    WEIGH_BATCH, // of wall-clock samples
    WEIGH_TLAB,
    WEIGH_ALLOCATION,
    WEIGH_ALLOCATION_SAMPLE,
    WEIGH_DURATION
};

// How to draw one type of event.
struct jfr_rule {
    const char *type;
    enum jfr_weighing weighing;
    bool ends_in_class; // the class of the event's object is the stack's leaf
};

enum jfr_filter {
    FILTER_NONE,
    FILTER_STATE_DEFAULT,
    FILTER_NOT_SLEEPING,
    FILTER_WALL_STATES, // not STATE_DEFAULT, provided that some event is in STATE_SLEEPING
    FILTER_ERRORS_ONCE
};

enum { JFR_MAX_SOURCES = 3, JFR_MAX_SOURCE_TYPES = 4, JFR_CHOICE_COUNT = 9 };

// Events that are drawn together.
struct jfr_source {
    const char *types[JFR_MAX_SOURCE_TYPES];
    enum jfr_filter filter;
    bool caps_first_samples; // see first_samples.h
};

struct jfr_choice {
    const char *name;
    const char *weighed, *counted; // for the title: what the graph shows, and with --weight count
    const char *setting;           // what to record with; NULL to enable the first source's types
    // They tell of the same thing, so a chunk gives the events of only the first that it has any of.
    struct jfr_source sources[JFR_MAX_SOURCES];
};

extern const struct jfr_choice jfr_choices[JFR_CHOICE_COUNT];

// A name that is not in the table is that of a type. The result borrows it.
struct jfr_choice jfr_choice_named(const char *name);

struct jfr_rule jfr_rule_for(const char *type);
const char *jfr_unit(enum jfr_weighing weighing, bool counts);
uint64_t jfr_weight(const struct jfr_record *event, const struct jfr_clock *clock, enum jfr_weighing weighing,
                    bool counts);

// When the event began, in nanoseconds since 1970.
int64_t jfr_event_time(const struct jfr_record *event, const struct jfr_clock *clock);

#endif
