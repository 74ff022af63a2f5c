#include "read/java/jfr/metrics.h"

#define CPU_TIME_SAMPLE "jdk.CPUTimeSample"
#define NATIVE_SAMPLE "jdk.NativeMethodSample"
#define WALL_SAMPLE "profiler.WallClockSample"
#define NEW_TLAB "jdk.ObjectAllocationInNewTLAB"
#define OUTSIDE_TLAB "jdk.ObjectAllocationOutsideTLAB"
#define ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"
#define MONITOR_ENTER "jdk.JavaMonitorEnter"
#define THREAD_PARK "jdk.ThreadPark"
#define METHOD_TRACE "jdk.MethodTrace"
#define LIVE_OBJECT "profiler.LiveObject"
#define OLD_OBJECT "jdk.OldObjectSample"
#define MALLOC "profiler.Malloc"
#define FREE "profiler.Free"

// What has to be asked for outranks what the JDK's stock settings record anyway.
const struct jfr_metric jfr_metrics[JFR_METRIC_COUNT] = {
    // async-profiler marks its CPU samples STATE_DEFAULT, and may put wall-clock samples in the same type.
    [JFR_CPU] = {.name = "cpu",
                 .title = "CPU time",
                 .count_title = "CPU samples",
                 .setting = JFR_EXECUTION_SAMPLE "#enabled=true",
                 .sources = {{.types = {CPU_TIME_SAMPLE}},
                             {.types = {JFR_EXECUTION_SAMPLE}, .filter = FILTER_STATE_DEFAULT},
                             {.types = {JFR_EXECUTION_SAMPLE, NATIVE_SAMPLE},
                              .filter = FILTER_NOT_SLEEPING,
                              .treatment = TREAT_NATIVE_SAMPLES}}},
    [JFR_WALL] = {.name = "wall",
                  .title = "wall-clock time",
                  .count_title = "wall-clock samples",
                  .setting = "async-profiler's -e wall",
                  .sources = {{.types = {WALL_SAMPLE}},
                              {.types = {JFR_EXECUTION_SAMPLE}, .filter = FILTER_WALL_STATES}}},
    {.name = "trace",
     .title = "time in traced methods",
     .count_title = "calls of traced methods",
     .setting = "method-trace=CLASS::METHOD (JDK 25 and later) or async-profiler's --trace",
     .sources = {{.types = {METHOD_TRACE}}}},
    {.name = "nativemem",
     .title = "allocated native memory",
     .count_title = "native allocations",
     .setting = "async-profiler's --nativemem",
     .sources = {{.types = {MALLOC}}}},
    {.name = "leak",
     .title = "native memory that was not freed",
     .count_title = "native allocations that were not freed",
     .setting = "async-profiler's --nativemem",
     .sources = {{.types = {MALLOC, FREE}, .treatment = TREAT_LEAKS}}},
    {.name = "alloc",
     .title = "allocated bytes",
     .count_title = "allocation events",
     .setting = ALLOCATION_SAMPLE "#enabled=true (JDK 16 and later) or " NEW_TLAB "#enabled=true",
     .sources = {{.types = {NEW_TLAB, OUTSIDE_TLAB}},
                 {.types = {ALLOCATION_SAMPLE}, .treatment = TREAT_FIRST_SAMPLES}}},
    {.name = "allocation-tlab",
     .title = "bytes allocated in TLABs",
     .count_title = "new TLABs",
     .sources = {{.types = {NEW_TLAB}}},
     .is_part = true},
    {.name = "allocation-outside-tlab",
     .title = "bytes allocated outside TLABs",
     .count_title = "allocations outside TLABs",
     .sources = {{.types = {OUTSIDE_TLAB}}},
     .is_part = true},
    {.name = "live",
     .title = "bytes of live objects",
     .count_title = "live objects",
     .setting = OLD_OBJECT "#stackTrace=true or async-profiler's --live",
     .sources = {{.types = {LIVE_OBJECT}, .treatment = TREAT_LIVE_OBJECTS},
                 {.types = {OLD_OBJECT}, .treatment = TREAT_LIVE_OBJECTS}}},
    {.name = "lock",
     .title = "time blocked or parked",
     .count_title = "blocked monitor entries and parks",
     .sources = {{.types = {MONITOR_ENTER, THREAD_PARK}}}},
    {.name = "monitor-blocked",
     .title = "time blocked on monitors",
     .count_title = "blocked monitor entries",
     .sources = {{.types = {MONITOR_ENTER}}}},
    {.name = "park", .title = "time parked", .count_title = "parks", .sources = {{.types = {THREAD_PARK}}}},
    {.name = "io",
     .title = "time in file and socket I/O",
     .count_title = "file and socket operations",
     .sources = {{.types = {"jdk.FileRead", "jdk.FileWrite", "jdk.SocketRead", "jdk.SocketWrite"}}}},
    {.name = "exceptions",
     .title = "exceptions",
     .count_title = "exceptions",
     .sources = {{.types = {JFR_EXCEPTION_THROW}, .treatment = TREAT_EXCEPTIONS}}},
};

static const struct jfr_rule rules[] = {
    {.type = JFR_EXECUTION_SAMPLE, .weighing = WEIGH_SAMPLE},
    {.type = NATIVE_SAMPLE, .weighing = WEIGH_NATIVE_SAMPLE},
    {CPU_TIME_SAMPLE, WEIGH_OWN_PERIOD, .amount = "samplingPeriod", .allows_for_throttle = true},
    {WALL_SAMPLE, WEIGH_BATCH, .amount = "samples", .detail = "timeSpan"},
    {NEW_TLAB, WEIGH_TLAB, SUBJECT_CLASS_LEAF, .amount = "tlabSize", .detail = "allocationSize"},
    {OUTSIDE_TLAB, WEIGH_BYTES, SUBJECT_CLASS_LEAF, .amount = "allocationSize"},
    {ALLOCATION_SAMPLE, WEIGH_BYTES, SUBJECT_CLASS_LEAF, .amount = "weight", .allows_for_throttle = true},
    {LIVE_OBJECT, WEIGH_BYTES, SUBJECT_CLASS_LEAF, .amount = "allocationSize", .time = "allocationTime"},
    {OLD_OBJECT, WEIGH_BYTES, SUBJECT_OBJECT_LEAF, .amount = "objectSize", .detail = "arrayElements",
     .time = "allocationTime"},
    {MALLOC, WEIGH_BYTES, .amount = "size", .detail = "address"},
    {FREE, WEIGH_EVENT, .detail = "address"},
    {JFR_EXCEPTION_THROW, WEIGH_EVENT, .subject = SUBJECT_CLASS_LABEL},
    {METHOD_TRACE, WEIGH_DURATION, .subject = SUBJECT_METHOD_LEAF},
    {MONITOR_ENTER, WEIGH_DURATION, .subject = SUBJECT_CLASS_LEAF},
    {THREAD_PARK, WEIGH_DURATION, .subject = SUBJECT_CLASS_LEAF},
    {"jdk.JavaMonitorWait", WEIGH_DURATION, .is_own_metric = true},
    {"jdk.ThreadSleep", WEIGH_DURATION, .is_own_metric = true},
    {"jdk.VirtualThreadPinned", WEIGH_DURATION, .is_own_metric = true},
    {"profiler.NativeLock", WEIGH_DURATION, .is_own_metric = true},
    {.type = "jdk.FileRead", .weighing = WEIGH_DURATION},
    {.type = "jdk.FileWrite", .weighing = WEIGH_DURATION},
    {.type = "jdk.SocketRead", .weighing = WEIGH_DURATION},
    {.type = "jdk.SocketWrite", .weighing = WEIGH_DURATION},
};

const struct jfr_metric *jfr_metric_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(jfr_metrics); i++)
        if (strcmp(name, jfr_metrics[i].name) == 0)
            return &jfr_metrics[i];
    return NULL;
}

const struct jfr_rule *jfr_rule_for(struct span type) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (span_is(type, rules[i].type))
            return &rules[i];
    return NULL;
}
