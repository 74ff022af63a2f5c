#include "read/native/perf/perf_events.h"

#include <inttypes.h>

#define UNNAMED_EVENT "samples"

void perf_events_destroy(struct perf_events *events) {
    dictionary_destroy(&events->names);
    free(events->items);
}

void perf_add_event_name(struct buffer *out, struct span printed) {
    struct span rest = printed, pmu = span_cut(&rest, '/');
    bool is_core_type = span_starts(pmu, "cpu_") || span_starts(pmu, "armv8_") || span_starts(pmu, "armv9_");
    if (!is_core_type || !span_has(rest, "/")) {
        buffer_add(out, printed.length ? printed : SPAN(UNNAMED_EVENT));
        return;
    }
    buffer_add(out, span_cut(&rest, '/'));
    buffer_add_string(out, rest.length && !span_starts(rest, ":") ? ":" : "");
    buffer_add(out, rest);
}

bool perf_events_add(struct perf_events *events, struct perf_event event) {
    uint32_t number = dictionary_find(&events->names, event.name);
    if (number != NO_ITEM) {
        struct perf_event *known = &events->items[number];
        known->first = event.first < known->first ? event.first : known->first;
        known->samples += event.samples;
        known->has_period |= event.has_period;
        return true;
    }
    if (!ARRAY_RESERVE(events->items, events->capacity, events->names.count + 1) ||
        (number = dictionary_add(&events->names, event.name, 0)) == NO_ITEM)
        return false;
    event.name = dictionary_key(&events->names, number);
    events->items[number] = event;
    return true;
}

static bool goes_by(struct span event, const char *name) {
    return span_skip(&event, name) && (event.length == 0 || event.at[0] == ':' || event.at[0] == '/');
}

static bool is_clock(struct span event) {
    return goes_by(event, "cpu-clock") || goes_by(event, "task-clock");
}

static bool is_cycles(struct span event) {
    return goes_by(event, "cycles") || goes_by(event, "cpu-cycles");
}

static bool measures_cpu(struct span event) {
    return is_clock(event) || is_cycles(event);
}

struct choice {
    const char *asked; // or NULL, and then:
    struct span chosen;
};

static bool is_chosen(struct span event, const void *context) {
    const struct choice *choice = context;
    return choice->asked ? goes_by(event, choice->asked) : span_equal(event, choice->chosen);
}

static int compare_by_first(const void *left, const void *right) {
    const struct perf_event *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

// A sum of periods counts what the event counts. Only without periods is the weight samples.
static void set_unit(struct reading *reading, const struct perf_event *event, const char *title) {
    bool sums_periods = event->has_period && reading->options->weight != FLAMEC_WEIGHT_COUNT;
    const char *unit = "events";
    if (measures_cpu(event->name) && sums_periods)
        unit = is_clock(event->name) ? "ns" : "cycles";
    else if (!sums_periods &&
             (event->has_period || measures_cpu(event->name) || span_is(event->name, UNNAMED_EVENT)))
        unit = "samples";
    profile_measure(reading->profile, unit, 0, span_is(event->name, UNNAMED_EVENT) ? "" : title);
}

bool perf_events_choose(struct perf_events *events, struct reading *reading) {
    struct perf_event *all = events->items;
    size_t count = events->names.count, drawn_count = 0;
    if (count == 0)
        return reading_fail_without_samples(reading);
    qsort(all, count, sizeof *all, compare_by_first);
    struct choice choice = {reading->options->event, all[0].name};
    for (size_t i = count; i-- > 0;)
        choice.chosen = measures_cpu(all[i].name) ? all[i].name : choice.chosen;

    const struct perf_event *drawn = NULL;
    struct buffer *others = buffer_clear(&reading->scratch);
    for (size_t i = 0; i < count; i++) {
        reading_describe(reading, "events", "%10" PRIu64 " samples  --event %s", all[i].samples,
                         all[i].name.at);
        if (!is_chosen(all[i].name, &choice))
            buffer_printf(others, "%s%s", others->length ? ", " : "", all[i].name.at);
        else if (drawn_count++ == 0)
            drawn = &all[i];
    }
    if (!drawn)
        return reading_fail(reading, "there is no event '%s'; the events are: %s", choice.asked,
                            buffer_string(others));
    reading_warn_of_others(reading, drawn->name.at, buffer_string(others));
    set_unit(reading, drawn, drawn_count > 1 ? choice.asked : drawn->name.at);
    reading_keep_events(reading, is_chosen, &choice);
    return true;
}
