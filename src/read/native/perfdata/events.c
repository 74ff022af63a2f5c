#include "read/native/perfdata/events.h"

#include <inttypes.h>

// The fields that end every record but a sample, if the event has sample_id_all. They come in this order.
#define TRAILER_FIELDS                                                                                       \
    (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |         \
     PERF_SAMPLE_IDENTIFIER)

void events_destroy(struct events *events) {
    for (size_t i = 0; i < events->count; i++)
        buffer_destroy(&events->items[i].name);
    free(events->items);
    id_map_destroy(&events->by_id);
}

// How many of these one-word fields the event has.
static size_t words_of(const struct event *event, uint64_t fields) {
    return (size_t)__builtin_popcountll(event->attributes.sample_type & fields);
}

static void locate_time(struct event *event) {
    bool has_time = words_of(event, PERF_SAMPLE_TIME);
    event->time_word =
        has_time ? words_of(event, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID) : NOT_FOUND;
    event->time_word_from_end = has_time && event->attributes.sample_id_all
                                    ? words_of(event, TRAILER_FIELDS & ~PERF_SAMPLE_TID)
                                    : NOT_FOUND;
}

static void locate_id(struct events *events, const struct event *first) {
    events->id_word = events->id_word_from_end = NOT_FOUND;
    if (words_of(first, PERF_SAMPLE_IDENTIFIER)) {
        events->id_word = 0;
        events->id_word_from_end = 1;
    } else if (words_of(first, PERF_SAMPLE_ID)) {
        events->id_word =
            words_of(first, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
        events->id_word_from_end = words_of(first, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
    }
    if (!first->attributes.sample_id_all)
        events->id_word_from_end = NOT_FOUND;
}

void events_add(struct events *events, struct span attributes, struct span ids) {
    if (events->count == MOST_EVENTS || !ARRAY_RESERVE(events->items, events->capacity, events->count + 1)) {
        events->failed = true;
        return;
    }
    struct event *event = &events->items[events->count];
    *event = (struct event){0};
    // The structure has grown over the years, always at its end.
    attributes = span_head(attributes, sizeof event->attributes);
    memcpy(&event->attributes, attributes.at, attributes.length);
    locate_time(event);
    if (events->count == 0)
        locate_id(events, event);
    for (size_t i = 0; i < word_count(ids); i++)
        events->failed |= !id_map_insert(&events->by_id, word_at(ids, i), events->count);
    events->count++;
}

struct event *events_with_id(const struct events *events, uint64_t id) {
    const struct id_map_entry *entry = id_map_find(&events->by_id, id);
    return entry ? &events->items[entry->value] : NULL;
}

static uint64_t word_of_record(const struct record *record, size_t in_sample, size_t from_end) {
    if (record->type == PERF_RECORD_SAMPLE)
        return word_at(record->body, in_sample);
    size_t count = word_count(record->body);
    return from_end <= count ? word_at(record->body, count - from_end) : 0;
}

struct event *events_owner(const struct events *events, const struct record *record) {
    if (events->count <= 1)
        return events->items;
    // What perf makes up has the id 0, and the layout of the first event.
    uint64_t id = word_of_record(record, events->id_word, events->id_word_from_end);
    return id ? events_with_id(events, id) : events->items;
}

uint64_t event_time_of(const struct event *event, const struct record *record) {
    return event ? word_of_record(record, event->time_word, event->time_word_from_end) : 0;
}

bool event_task_of(const struct event *event, const struct record *record, uint32_t *pid, uint32_t *tid) {
    if (!event || !event->attributes.sample_id_all || !words_of(event, PERF_SAMPLE_TID))
        return false;
    size_t trailer_bytes = words_of(event, TRAILER_FIELDS) * WORD_BYTES;
    struct cursor trailer = cursor_over(span_from(record->body, record->body.length - trailer_bytes));
    *pid = take_u32(&trailer);
    *tid = take_u32(&trailer);
    return !trailer.overrun;
}

static void make_up_name(struct event *event) {
    static const char *const hardware[] = {
        "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
        "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
        "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
        "emulation-faults", "dummy",        "bpf-output"};
    const struct perf_event_attr *attributes = &event->attributes;
    uint32_t kind = (uint32_t)attributes->config; // on a hybrid CPU, the top half is the type of core
    if (attributes->type == PERF_TYPE_HARDWARE && kind < COUNT_OF(hardware))
        buffer_add_string(&event->name, hardware[kind]);
    else if (attributes->type == PERF_TYPE_SOFTWARE && kind < COUNT_OF(software))
        buffer_add_string(&event->name, software[kind]);
    else if (attributes->type == PERF_TYPE_TRACEPOINT)
        buffer_printf(&event->name, "tracepoint-%" PRIu32, kind);
    else
        buffer_printf(&event->name, "event-%" PRIu32 "-%" PRIx64, attributes->type,
                      (uint64_t)attributes->config);
    if (attributes->exclude_kernel != attributes->exclude_user)
        buffer_add_string(&event->name, attributes->exclude_kernel ? ":u" : ":k");
}

struct span event_name(struct event *event) {
    if (event->name.length == 0)
        make_up_name(event);
    return buffer_span(&event->name);
}
