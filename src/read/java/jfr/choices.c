#include "read/java/jfr/choices.h"

#define EXECUTION_SAMPLE "jdk.ExecutionSample"
#define WALL_SAMPLE "profiler.WallClockSample"
#define NEW_TLAB "jdk.ObjectAllocationInNewTLAB"
#define OUTSIDE_TLAB "jdk.ObjectAllocationOutsideTLAB"
#define ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"
#define MONITOR_ENTER "jdk.JavaMonitorEnter"
#define THREAD_PARK "jdk.ThreadPark"

// async-profiler marks its CPU samples STATE_DEFAULT, and may put wall-clock samples in the same type.
// jdk.NativeMethodSample is not CPU time: it includes threads that are blocked in native calls.
const struct jfr_choice jfr_choices[JFR_CHOICE_COUNT] = {
    {"cpu",
     "CPU samples",
     "CPU samples",
     EXECUTION_SAMPLE "#enabled=true",
     {{.types = {JFR_CPU_TIME_SAMPLE}},
      {.types = {EXECUTION_SAMPLE}, .filter = FILTER_STATE_DEFAULT},
      {.types = {EXECUTION_SAMPLE}, .filter = FILTER_NOT_SLEEPING}}},
    {"wall",
     "wall-clock samples",
     "wall-clock samples",
     "async-profiler's -e wall",
     {{.types = {WALL_SAMPLE}}, {.types = {EXECUTION_SAMPLE}, .filter = FILTER_WALL_STATES}}},
    {"alloc",
     "allocated bytes",
     "allocation events",
     ALLOCATION_SAMPLE "#enabled=true (JDK 16 and later) or " NEW_TLAB "#enabled=true",
     {{.types = {NEW_TLAB, OUTSIDE_TLAB}}, {.types = {ALLOCATION_SAMPLE}, .caps_first_samples = true}}},
    {"allocation-tlab", "bytes allocated in TLABs", "new TLABs", NULL, {{.types = {NEW_TLAB}}}},
    {"allocation-outside-tlab",
     "bytes allocated outside TLABs",
     "allocations outside TLABs",
     NULL,
     {{.types = {OUTSIDE_TLAB}}}},
    {"exceptions",
     "exceptions",
     "exceptions",
     NULL,
     {{.types = {"jdk.JavaExceptionThrow"}, .filter = FILTER_ERRORS_ONCE}}},
    {"monitor-blocked",
     "time blocked on monitors",
     "blocked monitor entries",
     NULL,
     {{.types = {MONITOR_ENTER}}}},
    {"park", "time parked", "parks", NULL, {{.types = {THREAD_PARK}}}},
    {"io",
     "time in file and socket I/O",
     "file and socket operations",
     NULL,
     {{.types = {"jdk.FileRead", "jdk.FileWrite", "jdk.SocketRead", "jdk.SocketWrite"}}}},
};

static const struct jfr_rule rules[] = {
    {EXECUTION_SAMPLE, WEIGH_SAMPLE, false},
    {JFR_CPU_TIME_SAMPLE, WEIGH_SAMPLE, false},
    {"jdk.NativeMethodSample", WEIGH_SAMPLE, false},
    {WALL_SAMPLE, WEIGH_BATCH, false},
    {NEW_TLAB, WEIGH_TLAB, true},
    {OUTSIDE_TLAB, WEIGH_ALLOCATION, true},
    {ALLOCATION_SAMPLE, WEIGH_ALLOCATION_SAMPLE, true},
    {MONITOR_ENTER, WEIGH_DURATION, true},
    {THREAD_PARK, WEIGH_DURATION, true},
    {"jdk.JavaMonitorWait", WEIGH_DURATION, false},
    {"jdk.ThreadSleep", WEIGH_DURATION, false},
    {"jdk.FileRead", WEIGH_DURATION, false},
    {"jdk.FileWrite", WEIGH_DURATION, false},
    {"jdk.SocketRead", WEIGH_DURATION, false},
    {"jdk.SocketWrite", WEIGH_DURATION, false},
};

struct jfr_choice jfr_choice_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(jfr_choices); i++)
        if (strcmp(name, jfr_choices[i].name) == 0)
            return jfr_choices[i];
    return (struct jfr_choice){name, name, name, NULL, {{.types = {name}}}};
}

struct jfr_rule jfr_rule_for(const char *type) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(type, rules[i].type) == 0)
            return rules[i];
    return (struct jfr_rule){type, WEIGH_EVENT, false};
}

const char *jfr_unit(enum jfr_weighing weighing, bool counts) {
    if (weighing == WEIGH_SAMPLE || weighing == WEIGH_BATCH)
        return "samples";
    if (counts || weighing == WEIGH_EVENT)
        return "events";
    return weighing == WEIGH_DURATION ? "ns" : "bytes";
}

static uint64_t not_negative(uint64_t number) {
    return (int64_t)number < 0 ? 0 : number;
}

// Format 0.9 gives every event an end, and some a start.
static uint64_t start_ticks(const struct jfr_record *event) {
    return jfr_number(event, event->type->roles[ROLE_START_TIME] ? ROLE_START_TIME : ROLE_END_TIME);
}

static uint64_t duration_ticks(const struct jfr_record *event) {
    return event->type->roles[ROLE_END_TIME] ? jfr_number(event, ROLE_END_TIME) - start_ticks(event)
                                             : jfr_number(event, ROLE_DURATION);
}

uint64_t jfr_weight(const struct jfr_record *event, const struct jfr_clock *clock, enum jfr_weighing weighing,
                    bool counts) {
    if (weighing == WEIGH_BATCH)
        return not_negative((uint64_t)(int32_t)jfr_number(event, ROLE_SAMPLES));
    if (counts || weighing == WEIGH_EVENT || weighing == WEIGH_SAMPLE)
        return 1;
    if (weighing == WEIGH_DURATION)
        return jfr_nanoseconds(clock, not_negative(duration_ticks(event)));
    if (weighing == WEIGH_TLAB && jfr_number(event, ROLE_TLAB_SIZE) != 0)
        return not_negative(jfr_number(event, ROLE_TLAB_SIZE));
    return not_negative(
        jfr_number(event, weighing == WEIGH_ALLOCATION_SAMPLE ? ROLE_WEIGHT : ROLE_ALLOCATION_SIZE));
}

int64_t jfr_event_time(const struct jfr_record *event, const struct jfr_clock *clock) {
    return jfr_time(clock, start_ticks(event));
}
