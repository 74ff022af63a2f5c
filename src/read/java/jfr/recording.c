#include "read/java/jfr/recording.h"

#include "read/java/jfr/weights.h"

// ---- Recordings

static void end_recording(struct jfr_recording *recording) {
    struct builder *builder = recording->builder;
    jfr_native_samples_release(&recording->natives, builder, recording->span);
    jfr_first_samples_release(&recording->firsts, builder);
    jfr_exceptions_release(&recording->exceptions, builder);
    jfr_release(&recording->last_uses, builder);
    jfr_release(&recording->live_objects, builder);
    recording->span = (struct window){0};
}

void jfr_end_input(struct jfr_recording *recording) {
    end_recording(recording);
    jfr_settings_destroy(&recording->settings);
}

// Threads, addresses and counts mean nothing from one recording to the next.
static void follow_on(struct jfr_recording *recording, const struct jfr_chunk *chunk) {
    if (!jfr_spans_meet(recording->span, chunk->clock.span)) {
        end_recording(recording);
        // A chunk without settings is likelier to follow a damaged one than to be of another recording.
        const struct jfr_type *settings = jfr_type_named(&chunk->schema, "jdk.ActiveSetting");
        recording->lacks_start = !settings || settings->event_count == 0;
        if (!recording->lacks_start)
            jfr_settings_destroy(&recording->settings);
    }
    recording->span = window_union(recording->span, chunk->clock.span);
    builder_span(recording->builder, chunk->clock.span);
}

// ---- Chunks

static void begin_route(struct jfr_recording *recording, const struct jfr_type *type,
                        const struct jfr_rule *rule, struct jfr_route *route) {
    if (route->treatment == TREAT_NATIVE_SAMPLES && route->weighing == WEIGH_NATIVE_SAMPLE) {
        recording->natives.cpu = jfr_cpu_metric();
        route->is_wanted = true;
        return;
    }
    jfr_declare(recording->builder, &recording->settings, type, rule, route);
    if (route->treatment == TREAT_LEAKS && recording->lacks_start)
        builder_metric_note(
            recording->builder, route->series,
            SPAN("Some chunks were read apart from those before them, so their frees are not matched."));
    // Each dump of a recording lists all the objects that are alive then.
    if (route->treatment == TREAT_LIVE_OBJECTS)
        recording->live_objects.count = 0;
}

void jfr_begin_chunk(struct jfr_recording *recording, struct jfr_chunk *chunk, struct jfr_plan *plan) {
    recording->chunk = chunk;
    recording->plan = plan;
    recording->threads = (struct jfr_threads){.chunk = chunk, .builder = recording->builder};
    follow_on(recording, chunk);
    jfr_read_settings(&recording->settings, chunk);
    recording->exceptions.limit = jfr_throttle(&recording->settings, SPAN(JFR_EXCEPTION_THROW));
    for (size_t i = 0; i < chunk->schema.type_count; i++)
        for (size_t route = 0; route < plan->types[i].route_count; route++)
            begin_route(recording, &chunk->schema.types[i], &plan->types[i].rule,
                        &plan->types[i].routes[route]);
}

// jdk.GCPhasePause has each pause. Without it, a collection's pauses are known only by their sum, which
// places them well enough unless the collector ran beside the program.
static void add_pauses(struct builder *builder, struct jfr_chunk *chunk) {
    struct jfr_listing list = jfr_list(chunk, "jdk.GCPhasePause", NULL, NULL);
    if (list.type && list.type->event_count > 0) {
        while (jfr_list_next(&list))
            builder_pause(builder, window_of(list.time, list.duration));
        return;
    }
    for (list = jfr_list(chunk, "jdk.GarbageCollection", "sumOfPauses", NULL); jfr_list_next(&list);) {
        uint64_t paused = jfr_duration(&chunk->clock, list.amount);
        if (paused > 0 && paused >= list.duration / 2)
            builder_pause(builder, window_of(list.time, paused));
    }
}

static uint64_t sum_of(struct jfr_chunk *chunk, const char *type, const char *field) {
    uint64_t sum = 0;
    for (struct jfr_listing list = jfr_list(chunk, type, field, NULL); jfr_list_next(&list);)
        sum = saturating_add(sum, list.amount);
    return sum;
}

static void add_lost_samples(struct jfr_recording *recording) {
    const struct jfr_schema *schema = &recording->chunk->schema;
    const struct jfr_type *type = jfr_type_named(schema, "jdk.CPUTimeSample");
    const struct jfr_type_plan *use = type ? &recording->plan->types[type - schema->types] : NULL;
    if (!use || use->route_count == 0)
        return;
    uint64_t lost = sum_of(recording->chunk, "jdk.CPUTimeSamplesLost", "lostSamples");
    jfr_restate(recording->builder, use->routes[0].series, (struct metric){.lost_samples = lost});
}

void jfr_end_chunk(struct jfr_recording *recording) {
    struct jfr_chunk *chunk = recording->chunk;
    jfr_native_samples_end_chunk(&recording->natives, &recording->threads, &recording->settings,
                                 recording->span);
    jfr_exceptions_end_chunk(&recording->exceptions, recording->builder, chunk);
    if (recording->builder->wants.times)
        add_pauses(recording->builder, chunk);
    add_lost_samples(recording);
    recording->lost_bytes = saturating_add(recording->lost_bytes, sum_of(chunk, "jdk.DataLoss", "amount"));
    jfr_threads_destroy(&recording->threads);
}

// ---- Events

// An event on its way to one metric.
struct routed {
    struct sample sample;
    const struct jfr_event *event;
    const struct jfr_route *route;
    struct jfr_thread thread;
};

// Memory has leaked if the last thing that happened at its address was its allocation. That needs no sorting,
// although threads write their events in any order.
static void note_use(struct jfr_recording *recording, const struct routed *use) {
    uint64_t address = use->event->detail;
    struct sample *last = jfr_held_find(&recording->last_uses, address);
    if (!last)
        jfr_hold_by_key(&recording->last_uses, recording->builder, use->route->series, address, use->sample);
    else if (jfr_compare_times(&use->sample, last) > 0)
        *last = use->sample;
}

static void hold_live_object(struct jfr_recording *recording, const struct routed *object) {
    struct builder *builder = recording->builder;
    struct sample sample = object->sample;
    if (!recording->chunk->schema.types[object->event->type].roles[ROLE_AMOUNT]) {
        struct span class_name =
            name_text(&builder->profile.names, builder->profile.tree.nodes[sample.node].name);
        sample.weight = jfr_estimate_size(class_name, (int32_t)object->event->detail);
        builder_metric_note(builder, object->route->series,
                            SPAN("This JDK records no sizes, so they are estimates."));
    }
    jfr_hold(&recording->live_objects, builder, object->route->series, sample);
}

static void treat(struct jfr_recording *recording, const struct routed *routed) {
    struct builder *builder = recording->builder;
    uint32_t series = routed->route->series;
    bool is_native = routed->route->weighing == WEIGH_NATIVE_SAMPLE;
    switch (routed->route->treatment) {
    case TREAT_NATIVE_SAMPLES:
        if (recording->natives.cpu.name)
            jfr_native_samples_note(&recording->natives, builder, is_native, routed->thread, routed->sample);
        if (!is_native)
            builder_sample(builder, series, routed->sample);
        break;
    case TREAT_FIRST_SAMPLES:
        jfr_first_samples_offer(&recording->firsts, builder, series, routed->thread.java_id, routed->sample);
        break;
    case TREAT_EXCEPTIONS:
        if (recording->exceptions.limit)
            jfr_hold(&recording->exceptions.held, builder, series, routed->sample);
        else if (routed->sample.count > 0)
            builder_sample(builder, series, routed->sample);
        break;
    case TREAT_LEAKS:
        note_use(recording, routed);
        break;
    case TREAT_LIVE_OBJECTS:
        hold_live_object(recording, routed);
        break;
    case TREAT_PLAINLY:
        builder_sample(builder, series, routed->sample);
        break;
    }
}

// Some events only tell of others: a free, and an Error's second, which its own constructor records after
// Throwable's has.
static bool is_never_drawn(const struct jfr_event *event, const struct jfr_route *route) {
    return (route->treatment == TREAT_LEAKS && route->weighing != WEIGH_BYTES) ||
           (route->treatment == TREAT_EXCEPTIONS && event->is_from_error);
}

// Fills `out` with a sample for each metric that takes the event, and returns how many those are.
static size_t route_event(struct jfr_recording *recording, const struct jfr_event *event,
                          struct routed *out) {
    const struct jfr_chunk *chunk = recording->chunk;
    const struct jfr_type *type = &chunk->schema.types[event->type];
    const struct jfr_type_plan *use = &recording->plan->types[event->type];
    struct jfr_thread thread = jfr_thread_of(&recording->threads, type, event->thread);
    if (use->rule.subject == SUBJECT_CLASS_LABEL)
        thread.labels = jfr_labels_with_class(&recording->threads, thread.labels, type, event->subject);
    size_t count = 0;
    for (const struct jfr_route *route = use->routes; route < use->routes + use->route_count; route++) {
        if (!route->is_wanted || (route->filter && !jfr_passes(recording->plan, route->filter, event->state)))
            continue;
        struct routed *routed = &out[count++];
        routed->sample = (struct sample){.node = event->node,
                                         .labels = thread.labels,
                                         .has_time = true,
                                         .time = jfr_time(&chunk->clock, event->start),
                                         .place = chunk->position + event->offset};
        routed->event = event;
        routed->route = route;
        routed->thread = thread;
        jfr_weigh(&routed->sample, event, route, &chunk->clock, &recording->settings);
        if (is_never_drawn(event, route))
            routed->sample.count = 0;
    }
    return count;
}

// A processor stalls on copying a struct whose members it has only just stored, so samples are made a few
// dozen ahead of their use.
void jfr_add_events(struct jfr_recording *recording, const struct jfr_events *events) {
    enum { MADE_AHEAD = 64 };
    struct routed made[MADE_AHEAD + JFR_MAX_ROUTES];
    for (size_t next = 0; next < events->count;) {
        size_t count = 0;
        while (next < events->count && count < MADE_AHEAD)
            count += route_event(recording, &events->items[next++], &made[count]);
        for (size_t i = 0; i < count; i++)
            treat(recording, &made[i]);
    }
}
