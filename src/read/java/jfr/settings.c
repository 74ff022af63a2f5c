// A jdk.ActiveSetting has the id of a type, a name and a value:
//
//     jdk.ExecutionSample     period=10 ms                 a JDK
//     jdk.JavaExceptionThrow  throttle=300/s
//     jdk.ActiveRecording     event=page-faults            async-profiler
//     jdk.ExecutionSample     interval=0, wall=50000000
#include "read/java/jfr/settings.h"

#include "read/java/jfr/events.h"

#include <stdio.h>

#define MILLISECOND ((uint64_t)1000000)
#define SECOND ((uint64_t)BILLION)

// async-profiler's defaults.
#define DEFAULT_CPU_PERIOD (10 * MILLISECOND)
#define DEFAULT_WALL_PERIOD (50 * MILLISECOND)

void jfr_settings_destroy(struct jfr_settings *settings) {
    dictionary_destroy(&settings->throttles);
    *settings = (struct jfr_settings){0};
}

// ---- Values

// Returns `fallback` if the text does not start with a number.
static uint64_t take_number(struct span *text, uint64_t fallback) {
    uint64_t number;
    return integer_parse(span_take(text, is_digit), &number) ? number : fallback;
}

// Reads `20 ms`, or just `s`. Returns 0 for anything else, such as `everyChunk`.
static uint64_t parse_period(struct span text) {
    static const struct {
        const char *name;
        uint64_t nanoseconds;
    } units[] = {{"ns", 1},          {"us", 1000},         {"ms", MILLISECOND},  {"s", SECOND},
                 {"m", 60 * SECOND}, {"h", 3600 * SECOND}, {"d", 86400 * SECOND}};
    uint64_t count = take_number(&text, 1);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(span_trim(text), units[i].name) && count <= LATEST_TIME / units[i].nanoseconds)
            return count * units[i].nanoseconds;
    return 0;
}

// Reads `300/s` as events a second, and at least 1. Returns 0 for anything else, such as `off`.
static uint32_t parse_rate(struct span text) {
    struct span count = span_trim(span_cut(&text, '/'));
    uint64_t period = parse_period(span_trim(text));
    if (period == 0)
        return 0;
    uint64_t rate = multiply_divide(take_number(&count, 0), SECOND, period);
    return rate < 1 ? 1 : rate < INT32_MAX ? (uint32_t)rate : INT32_MAX;
}

// ---- Reading

struct setting {
    struct span type, name, value;
    int64_t time;
};

// Several recordings in one JVM share a sampler, so one that starts or stops changes the others' period.
static void change_java_period(struct jfr_settings *settings, struct setting setting) {
    size_t count = settings->java_period_count;
    uint64_t period = parse_period(setting.value);
    if (period && count < JFR_MAX_PERIOD_CHANGES &&
        (count == 0 || settings->java_periods[count - 1].period != period))
        settings->java_periods[settings->java_period_count++] =
            (struct jfr_period_change){setting.time, period};
}

static void set_throttle(struct jfr_settings *settings, struct setting setting) {
    uint32_t known = dictionary_find(&settings->throttles, setting.type);
    if (known == NO_ITEM)
        dictionary_add(&settings->throttles, setting.type, parse_rate(setting.value));
    else
        settings->throttles.entries[known].value = parse_rate(setting.value);
}

static bool is_setting(struct setting setting, const char *type, const char *name) {
    return span_is(setting.name, name) && span_is(setting.type, type);
}

static void apply(struct jfr_settings *settings, struct setting setting) {
    if (span_is(setting.name, "throttle")) {
        set_throttle(settings, setting);
    } else if (is_setting(setting, JFR_EXECUTION_SAMPLE, "period")) {
        change_java_period(settings, setting);
    } else if (is_setting(setting, "jdk.NativeMethodSample", "period")) {
        settings->native_period = parse_period(setting.value);
    } else if (is_setting(setting, "jdk.ThreadCPULoad", "period")) {
        settings->load_period = parse_period(setting.value);
    } else if (is_setting(setting, "jdk.ActiveRecording", "event")) {
        snprintf(settings->event, sizeof settings->event, "%.*s", SPAN_ARG(setting.value));
    } else if (is_setting(setting, "jdk.ActiveRecording", "engine")) {
        settings->counts_calls = span_is(setting.value, "instrument");
    } else if (is_setting(setting, JFR_EXECUTION_SAMPLE, "interval")) {
        settings->interval = take_number(&setting.value, 0);
    } else if (is_setting(setting, JFR_EXECUTION_SAMPLE, "wall")) {
        settings->has_wall = true;
        settings->wall_interval = take_number(&setting.value, 0);
    } else if (is_setting(setting, "profiler.Malloc", "nativemem")) {
        settings->malloc_interval = take_number(&setting.value, 0);
    }
}

static void read_number(struct jfr_chunk *chunk, const char *type, const char *field, uint64_t *number) {
    for (struct jfr_listing list = jfr_list(chunk, type, field, NULL); jfr_list_next(&list);)
        *number = (int32_t)list.amount > 0 ? (uint32_t)list.amount : 0;
}

void jfr_read_settings(struct jfr_settings *settings, struct jfr_chunk *chunk) {
    if (settings->java_period_count > 1) {
        settings->java_periods[0] = settings->java_periods[settings->java_period_count - 1];
        settings->java_period_count = 1;
    }
    struct buffer name = {0}, value = {0};
    for (struct jfr_listing list = jfr_list(chunk, "jdk.ActiveSetting", "id", "value");
         jfr_list_next(&list);) {
        const struct jfr_type *type = jfr_schema_find(&chunk->schema, list.amount);
        if (type)
            apply(settings, (struct setting){type->name, jfr_text(chunk, &list.record, ROLE_NAME, &name),
                                             jfr_text(chunk, &list.record, ROLE_DETAIL, &value), list.time});
    }
    buffer_destroy(&name);
    buffer_destroy(&value);
    if (settings->throttles.failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
    read_number(chunk, "jdk.CPUInformation", "hwThreads", &settings->hardware_threads);
    read_number(chunk, "jdk.ContainerConfiguration", "effectiveCpuCount", &settings->container_cores);
    read_number(chunk, "jdk.GCConfiguration", "parallelGCThreads", &settings->collector_threads);
}

// ---- What follows from them

bool jfr_samples_counter(const struct jfr_settings *settings) {
    static const char *const clocks[] = {"", "cpu", "cpu-clock", "task-clock", "itimer", "ctimer", "wall"};
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (strcmp(settings->event, clocks[i]) == 0)
            return false;
    return true;
}

bool jfr_samples_wall(const struct jfr_settings *settings) {
    return strcmp(settings->event, "wall") == 0 || (settings->has_wall && !settings->event[0]);
}

uint64_t jfr_sample_period(const struct jfr_settings *settings, int64_t time) {
    if (settings->java_period_count > 0) {
        size_t last = settings->java_period_count - 1;
        while (last > 0 && settings->java_periods[last].time > time)
            last--;
        return settings->java_periods[last].period;
    }
    if (jfr_samples_wall(settings))
        return jfr_wall_period(settings);
    if (settings->interval || !settings->event[0] || jfr_samples_counter(settings))
        return settings->interval;
    return DEFAULT_CPU_PERIOD;
}

uint64_t jfr_wall_period(const struct jfr_settings *settings) {
    if (!settings->has_wall && !jfr_samples_wall(settings))
        return 0;
    uint64_t period = settings->has_wall ? settings->wall_interval : settings->interval;
    return period ? period : DEFAULT_WALL_PERIOD;
}

uint64_t jfr_throttle(const struct jfr_settings *settings, struct span type) {
    uint32_t rate = dictionary_value(&settings->throttles, type);
    return rate == NO_ITEM ? 0 : rate;
}

uint64_t jfr_cores(const struct jfr_settings *settings) {
    if (settings->container_cores)
        return settings->container_cores;
    // For a recording that has been stripped of its host's facts. The collector has a thread for each core,
    // up to eight, and then five for every eight more.
    uint64_t threads = settings->collector_threads;
    uint64_t collector_cores = threads <= 8 ? threads : 8 + (threads - 8) * 8 / 5;
    return settings->hardware_threads ? settings->hardware_threads : collector_cores;
}
