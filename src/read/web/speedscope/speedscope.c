// speedscope's own format (src/lib/file-format-spec.ts there), which py-spy, rbspy, pyinstrument and
// dotnet-trace write:
//
//     {"shared": {"frames": [{"name": "main", "file": "a.py", "line": 1}, …]},
//      "profiles": [{"type": "sampled", "name": "T1", "unit": "seconds", "samples": [[0, 1]], "weights":
//      [2]},
//                   {"type": "evented", …, "events": [{"type": "O", "at": 0, "frame": 0}, …]}]}
//
// A profile is a thread, and its unit tells its metric. The frames, the unit and the weights may all come
// after the stacks, so those wait in a tree of frame numbers. flamec's own files add `metric`, `metricUnit`
// and `metricLabels` to each profile.
#include "base/text.h"
#include "read/web/source_frame.h"
#include "read/web/speedscope/document.h"

enum { MAX_METRICS = 256 };

// ---- Frames

static uint32_t frame_name(const struct document *document, const struct frame *frame) {
    struct origin origin = {.file = text_of(document, frame->file), .module = SPAN("")};
    if (document->has_sampled_lines)
        origin.line = frame->line;
    else if (origin.file.length)
        origin.first_line = frame->line;
    return source_frame_name(document->json->reading, text_of(document, frame->name), KIND_UNKNOWN, origin);
}

static bool place_stacks(struct document *document) {
    struct reading *reading = document->json->reading;
    for (size_t i = 1; i < document->stacks.node_count; i++)
        if (document->stacks.nodes[i].name >= document->frame_count) {
            reading_fail(reading, "a stack has a frame that is not among the %zu in `shared`",
                         document->frame_count);
            return false;
        }
    uint32_t *names = array_new(document->frame_count, sizeof *names);
    for (size_t i = 0; names && i < document->frame_count; i++)
        names[i] = frame_name(document, &document->frames[i]);
    document->nodes = names ? array_new(document->stacks.node_count, sizeof *document->nodes) : NULL;
    for (size_t i = 1; document->nodes && i < document->stacks.node_count; i++) {
        const struct node *stack = &document->stacks.nodes[i];
        document->nodes[i] =
            builder_child(reading->builder, document->nodes[stack->parent], names[stack->name]);
    }
    free(names);
    if (!document->nodes)
        reading_fail(reading, OUT_OF_MEMORY);
    return document->nodes != NULL;
}

// ---- Samples

static const struct unit {
    const char *word, *metric, *unit;
    unsigned places; // from a time's unit to nanoseconds
} units[] = {{"none", "samples", "samples", 0}, {"bytes", "bytes", "bytes", 0},
             {"nanoseconds", "time", "ns", 0},  {"microseconds", "time", "ns", 3},
             {"milliseconds", "time", "ns", 6}, {"seconds", "time", "ns", 9}};

// What a thread's samples share.
struct weighing {
    uint32_t series, labels;
    const struct unit *unit;
    bool is_time;
};

// speedscope takes a unit that it does not know for none.
static const struct unit *unit_named(struct span word) {
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(word, units[i].word))
            return &units[i];
    return &units[0];
}

static uint32_t declare_metric(const struct document *document, const struct thread *thread,
                               const struct unit *unit) {
    struct reading *reading = document->json->reading;
    struct metric metric = {.name = thread->metric ? text_of(document, thread->metric).at : unit->metric,
                            .unit =
                                thread->metric_unit ? text_of(document, thread->metric_unit).at : unit->unit,
                            .rank = (uint64_t)(thread - document->threads)};
    metric.title = metric.name;
    if (document->has_sampled_lines)
        metric.count_unit = "samples"; // those profilers list each sample by itself
    uint32_t series = builder_metric(reading->builder, &metric);
    if (series >= MAX_METRICS)
        reading_fail(reading, "it has more metrics than the limit of %d", MAX_METRICS);
    else if (strcmp(builder_stated(reading->builder, series).unit, metric.unit) != 0)
        reading_fail(reading, "its profiles have %s in two units", text_excerpt(span_of(metric.name)).text);
    return series;
}

static uint32_t thread_labels(const struct document *document, const struct thread *thread) {
    struct label labels[MAX_LABELS] = {{SPAN(LABEL_THREAD), text_of(document, thread->name), false}};
    for (size_t i = 0; i < thread->label_count; i++)
        labels[i] = (struct label){text_of(document, thread->label_keys[i]),
                                   text_of(document, thread->label_values[i]), false};
    return builder_labels(document->json->reading->builder, labels, thread->metric ? thread->label_count : 1);
}

// The samples are in order, but have no times: writers leave out those of an idle thread.
static void add_samples(const struct document *document, const struct thread *thread,
                        struct weighing weighing) {
    struct reading *reading = document->json->reading;
    for (size_t i = 0; i < thread->value_count; i++) {
        struct json_decimal weight = thread->values[i];
        if (weight.is_negative) {
            reading_skip_line(reading, SPAN("weights"), "a sample's weight is negative");
            continue;
        }
        builder_sample(reading->builder, weighing.series,
                       (struct sample){.node = document->nodes[thread->stacks.ids[i]],
                                       .labels = weighing.labels,
                                       .weight = weighing.is_time
                                                     ? decimal_scaled(weight.size, weighing.unit->places)
                                                     : weight.size.whole,
                                       .billionths = weighing.is_time ? 0 : weight.size.billionths,
                                       .count = document->has_sampled_lines,
                                       .place = i});
    }
}

// Times are taken to the nanosecond, and other values to the millionth.
static void add_events(const struct document *document, const struct thread *thread,
                       struct weighing weighing) {
    enum { OTHER_PLACES = 6, MILLION = 1000000 };
    struct json *json = document->json;
    unsigned places = weighing.is_time ? weighing.unit->places : OTHER_PLACES;
    int64_t end = clamp_time(json_scale(json, thread->end, places));
    if (weighing.is_time)
        builder_span(json->reading->builder, (struct window){json_scale(json, thread->start, places), end});
    int64_t next = clamp_time(json_scale(json, thread->values[0], places));
    for (size_t i = 0; i < thread->value_count && !json->reading->failed; i++) {
        int64_t time = next;
        bool is_last = i + 1 == thread->value_count; // frames that are left open last to the end
        next = is_last ? end : clamp_time(json_scale(json, thread->values[i + 1], places));
        if (next < time && !is_last)
            reading_fail(json->reading, "a profile's events are not in order of time");
        if (next <= time || thread->stacks.ids[i] == ROOT)
            continue;
        uint64_t length = (uint64_t)(next - time);
        struct sample sample = {
            .node = document->nodes[thread->stacks.ids[i]], .labels = weighing.labels, .place = i};
        if (weighing.is_time) {
            sample.weight = sample.duration = length;
            sample.has_time = true;
            sample.time = time;
        } else {
            sample.weight = length / MILLION;
            sample.billionths = (uint32_t)(length % MILLION) * (BILLION / MILLION);
        }
        builder_sample(json->reading->builder, weighing.series, sample);
    }
}

static void add_thread(const struct document *document, const struct thread *thread) {
    const struct unit *unit = unit_named(text_of(document, thread->unit));
    struct weighing weighing = {.series = declare_metric(document, thread, unit),
                                .labels = thread_labels(document, thread),
                                .unit = unit,
                                .is_time = strcmp(unit->unit, "ns") == 0};
    if (thread->is_evented)
        add_events(document, thread, weighing);
    else
        add_samples(document, thread, weighing);
}

// ---- The input

static bool read_document(struct json *json, void *context) {
    (void)context;
    struct reading *reading = json->reading;
    struct document document;
    speedscope_take(&document, json);
    if (!reading->failed && place_stacks(&document))
        for (size_t i = 0; i < document.thread_count && !reading->failed; i++)
            add_thread(&document, &document.threads[i]);
    speedscope_destroy(&document);
    return document.has_profiles;
}

static bool read_speedscope(struct reading *reading) {
    return json_read_documents(reading, read_document, NULL);
}

// Some writers leave the schema out, or put it last.
static enum bid bid_speedscope(struct span head) {
    bool has_schema = json_head_has(head, "$schema") && span_has(head, "speedscope.app");
    bool has_frames = json_head_has(head, "shared") && json_head_has(head, "frames");
    bool has_profiles = json_head_has(head, "profiles") &&
                        (json_head_has(head, "startValue") || json_head_has(head, "endValue"));
    return has_schema || has_frames || has_profiles ? BID_CERTAIN : BID_NONE;
}

const struct reader speedscope_reader = {
    .format = {"speedscope", "speedscope's JSON, from py-spy and others"},
    .bid = bid_speedscope,
    .read = read_speedscope,
    .honours = HONOURS_LINES,
    .keeps_order = true,
};
