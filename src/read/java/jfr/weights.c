#include "read/java/jfr/weights.h"

#include "read/java/jfr/held.h"

// For a recording that states no period, and is joined to one that does. It is a JDK's default.
enum { ASSUMED_PERIOD = 20000000 };

// Ranks leave room for one between two of the table's.
enum { RANK_STEP = 2 };

// Past so many, a type is read only when it is asked for.
enum { MOST_METRICS = 100 };

static bool is_sampled(enum jfr_weighing weighing) {
    return weighing == WEIGH_SAMPLE || weighing == WEIGH_NATIVE_SAMPLE || weighing == WEIGH_BATCH ||
           weighing == WEIGH_OWN_PERIOD;
}

// What a sample stands for, for the weighings that go by the settings. It is 0 if they do not tell.
static uint64_t period_of(const struct jfr_settings *settings, const struct jfr_route *route, int64_t time) {
    if (route->weighing == WEIGH_NATIVE_SAMPLE)
        return settings->native_period;
    if (route->weighing == WEIGH_BATCH || route->metric == &jfr_metrics[JFR_WALL])
        return jfr_wall_period(settings);
    // Under its own name, the type may hold the samples of two samplers.
    bool is_mixed = !route->metric && (settings->has_wall || jfr_samples_counter(settings));
    return is_mixed ? 0 : jfr_sample_period(settings, time);
}

// ---- Metrics

static struct metric table_metric(const struct jfr_metric *row) {
    return (struct metric){.name = row->name,
                           .title = row->title,
                           .count_title = row->count_title,
                           .rank = (uint64_t)(row - jfr_metrics) * RANK_STEP};
}

static void set_sampled_unit(struct metric *metric, bool has_period) {
    metric->count_unit = "samples";
    metric->unit = has_period ? "ns" : "samples";
    metric->is_sampled_time = has_period;
    if (!has_period)
        metric->title = metric->count_title;
}

struct metric jfr_cpu_metric(void) {
    struct metric metric = table_metric(&jfr_metrics[JFR_CPU]);
    set_sampled_unit(&metric, true);
    return metric;
}

static void set_unit(struct metric *metric, const struct jfr_settings *settings, const struct jfr_type *type,
                     const struct jfr_route *route) {
    bool has_amount = type->roles[ROLE_AMOUNT];
    metric->unit = metric->count_unit = "events";
    if (is_sampled(route->weighing))
        set_sampled_unit(metric, route->weighing == WEIGH_OWN_PERIOD ? has_amount
                                                                     : period_of(settings, route, 0) > 0);
    else if (route->weighing == WEIGH_DURATION)
        metric->unit = "ns";
    else if (route->weighing == WEIGH_TLAB || route->treatment == TREAT_LEAKS ||
             route->treatment == TREAT_LIVE_OBJECTS || (route->weighing == WEIGH_BYTES && has_amount))
        metric->unit = "bytes";
}

// async-profiler records page faults, cache misses or the calls of a method as it does CPU samples.
static void name_counter(struct metric *metric, const struct jfr_settings *settings, struct buffer *title) {
    buffer_printf(title, settings->counts_calls ? "calls of %s" : "%s", settings->event);
    *metric = (struct metric){.name = settings->event,
                              .alias = metric->name,
                              .title = buffer_string(title),
                              .unit = settings->interval ? "events" : "samples",
                              .count_unit = "samples",
                              .rank = metric->rank};
    // Without an interval, every call is recorded.
    if (settings->counts_calls)
        metric->unit = "calls";
}

// Returns what is in `text` for as long as that lasts.
static struct metric state_metric(const struct jfr_settings *settings, const struct jfr_type *type,
                                  const struct jfr_rule *rule, const struct jfr_route *route,
                                  struct buffer *text) {
    struct metric metric = {.rank = (uint64_t)JFR_METRIC_COUNT * RANK_STEP + (rule->type != NULL)};
    if (route->metric) {
        metric = table_metric(route->metric);
    } else {
        buffer_add(text, type->name);
        metric.name = metric.title = metric.count_title = buffer_string(text);
    }
    set_unit(&metric, settings, type, route);
    metric.is_throttled = jfr_throttle(settings, type->name) && !rule->allows_for_throttle &&
                          route->treatment != TREAT_EXCEPTIONS;

    bool is_cpu = route->metric == &jfr_metrics[JFR_CPU] && route->weighing == WEIGH_SAMPLE;
    if (is_cpu && jfr_samples_counter(settings))
        name_counter(&metric, settings, text);
    else if (is_cpu && jfr_samples_wall(settings))
        metric.rank = JFR_WALL * RANK_STEP + 1;
    return metric;
}

static void add_notes(struct builder *builder, const struct jfr_settings *settings,
                      const struct jfr_type *type, const struct jfr_route *route) {
    if (route->treatment == TREAT_LIVE_OBJECTS)
        builder_metric_note(builder, route->series,
                            SPAN("These are the sampled objects, not the whole heap."));
    if (settings->malloc_interval > 1 && span_is(type->name, "profiler.Malloc"))
        jfr_note_amount(builder, route->series, "These are the sampled allocations: one in every ",
                        settings->malloc_interval, " bytes.");
    bool goes_by_settings = is_sampled(route->weighing) && route->weighing != WEIGH_OWN_PERIOD;
    if (goes_by_settings && route->fixed_period == ASSUMED_PERIOD)
        builder_metric_note(builder, route->series,
                            SPAN("Samples that state no period are taken for 20 ms."));
}

// The first chunk that has a metric settles its unit. The events of later ones are weighed to suit.
static void fit_unit(struct jfr_route *route, const struct metric *ours, const struct metric *settled) {
    if (strcmp(ours->unit, settled->unit) == 0)
        route->fixed_period = is_sampled(route->weighing) && strcmp(ours->unit, "samples") == 0;
    else if (is_sampled(route->weighing))
        route->fixed_period = settled->is_sampled_time ? ASSUMED_PERIOD : 1;
    else if (strcmp(settled->unit, "ns") == 0)
        route->weighing = WEIGH_DURATION;
    else if (strcmp(settled->unit, "bytes") == 0)
        route->weighing = WEIGH_BYTES;
    if (!is_sampled(route->weighing) && strcmp(settled->unit, "events") == 0)
        route->weighing = WEIGH_EVENT;
}

void jfr_declare(struct builder *builder, const struct jfr_settings *settings, const struct jfr_type *type,
                 const struct jfr_rule *rule, struct jfr_route *route) {
    struct buffer text = {0}, title = {0};
    struct metric metric = state_metric(settings, type, rule, route, &text);
    if (metric.is_throttled) {
        buffer_printf(&title, "%s (a throttled sample)", metric.title);
        metric.title = buffer_string(&title);
    }
    bool has_room = route->metric || builder->profile.series_count < MOST_METRICS ||
                    profile_find_series(&builder->profile, metric.name, AFTER);
    route->series = has_room ? builder_metric(builder, &metric) : NO_ITEM;
    route->is_wanted = builder_wants(builder, route->series);
    if (text.failed || title.failed)
        builder_fail(builder, OUT_OF_MEMORY);
    if (route->is_wanted) {
        struct metric settled = builder_stated(builder, route->series);
        fit_unit(route, &metric, &settled);
        if (metric.is_throttled)
            jfr_restate(builder, route->series, (struct metric){.is_throttled = true});
        add_notes(builder, settings, type, route);
    }
    buffer_destroy(&text);
    buffer_destroy(&title);
}

// ---- Events

static void weigh_samples(struct sample *sample, const struct jfr_event *event, const struct jfr_route *route,
                          const struct jfr_clock *clock, const struct jfr_settings *settings) {
    uint64_t period = route->fixed_period;
    if (period == 0 && route->weighing == WEIGH_OWN_PERIOD)
        period = jfr_duration(clock, event->amount);
    else if (period == 0)
        period = period_of(settings, route, sample->time);
    if (route->weighing == WEIGH_BATCH)
        sample->count = jfr_not_negative((uint64_t)(int32_t)event->amount);
    sample->weight = saturating_multiply(sample->count, period ? period : 1);
    if (sample->count < 2)
        return;
    // A batch's span runs from its first sample to its last, which stands for as long as the others. Older
    // versions of async-profiler state none.
    uint64_t span = jfr_duration(clock, event->detail);
    uint64_t duration = span ? span + span / (sample->count - 1)
                             : saturating_multiply(sample->count, jfr_wall_period(settings));
    sample->duration = duration < LATEST_TIME ? duration : LATEST_TIME;
}

void jfr_weigh(struct sample *sample, const struct jfr_event *event, const struct jfr_route *route,
               const struct jfr_clock *clock, const struct jfr_settings *settings) {
    sample->count = 1;
    sample->duration = 0;
    switch (route->weighing) {
    case WEIGH_EVENT:
        sample->weight = 1;
        break;
    case WEIGH_BYTES:
        sample->weight = jfr_not_negative(event->amount);
        break;
    case WEIGH_TLAB:
        sample->weight = jfr_not_negative(event->amount ? event->amount : event->detail);
        break;
    case WEIGH_DURATION:
        sample->weight = sample->duration = jfr_duration(clock, event->duration);
        break;
    default:
        weigh_samples(sample, event, route, clock, settings);
    }
}

// As HotSpot lays objects out in a heap of under 32 GB.
uint64_t jfr_estimate_size(struct span class_name, int32_t elements) {
    enum { TYPICAL_OBJECT = 32, ARRAY_HEADER = 16, REFERENCE = 4 };
    static const struct {
        const char *name;
        uint64_t bytes;
    } arrays[] = {{"byte[]", 1},  {"boolean[]", 1}, {"char[]", 2},
                  {"short[]", 2}, {"long[]", 8},    {"double[]", 8}};
    if (elements < 0 || !span_ends(class_name, "[]"))
        return TYPICAL_OBJECT;
    uint64_t element_bytes = REFERENCE; // and int and float
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (span_is(class_name, arrays[i].name))
            element_bytes = arrays[i].bytes;
    return ARRAY_HEADER + element_bytes * (uint64_t)elements;
}
