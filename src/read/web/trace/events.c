// Parses one event. Its members come in any order, so what it means is settled at its end.
#include "read/web/source_frame.h"
#include "read/web/trace/trace.h"

// Times are written in microseconds and kept in nanoseconds.
enum { TIME_PLACES = 3 };

struct event {
    char phase;
    uint32_t pid, tid, id, frame; // among the trace's texts
    int64_t time, duration, cpu_clock, cpu_duration;
    uint64_t weight;
    struct event_texts *texts;

    // From `args`.
    uint32_t line;
    bool is_summary;
    int64_t profile_start;
    struct v8_profile *profile; // the content of the trace's next chunk, or NULL
};

static int64_t take_time(struct json *json) {
    return clamp_time(json_take_number(json, TIME_PLACES));
}

// Returns NULL after a failure.
static struct v8_profile *profile_of(struct trace *trace, struct event *event) {
    if (!event->profile &&
        JSON_MAKE_ROOM(trace->json, trace->chunks, trace->chunk_capacity, trace->chunk_count)) {
        event->profile = &trace->chunks[trace->chunk_count].content;
        *event->profile = (struct v8_profile){.json = trace->json};
    }
    return event->profile;
}

// Arguments are the program's own, so a key that means something here may have a value of any kind.
static void take_data(struct trace *trace, struct event *event) {
    struct json *json = trace->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        bool is_profile = span_is(key, "cpuProfile"), is_times = span_is(key, "timeDeltas"),
             is_start = span_is(key, "startTime");
        enum json_kind kind = json_peek(json);
        if (is_profile && kind == JSON_VALUE_OBJECT && profile_of(trace, event))
            v8_profile_read(event->profile);
        else if (is_times && kind == JSON_VALUE_ARRAY && profile_of(trace, event))
            v8_profile_read_times(event->profile);
        else if (is_start && kind == JSON_VALUE_NUMBER)
            event->profile_start =
                (int64_t)(decimal_scaled(json_take_decimal(json).size, TIME_PLACES) % LATEST_TIME);
        else
            json_skip(json);
    }
}

static void take_arguments(struct trace *trace, struct event *event) {
    struct json *json = trace->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        uint64_t line;
        if (span_is(key, "name")) {
            json_copy_text(json, &event->texts->given_name);
        } else if (span_is(key, "detail")) {
            json_copy_text(json, &event->texts->detail);
        } else if (span_is(key, "filename")) {
            json_copy_text(json, &event->texts->file);
        } else if (span_is(key, "line")) {
            event->line =
                integer_parse(json_take_text(json), &line) && line <= INT32_MAX ? (uint32_t)line : 0;
        } else {
            event->is_summary |= span_is(key, "avg ms");
            if (span_is(key, "data") && json_peek(json) == JSON_VALUE_OBJECT)
                take_data(trace, event);
            else
                json_skip(json);
        }
    }
}

static void take_member(struct trace *trace, struct event *event, struct span key) {
    struct json *json = trace->json;
    if (span_is(key, "ph")) {
        struct span phase = json_take_text(json);
        event->phase = (char)(phase.length == 1 ? phase.at[0] : '\0');
    } else if (span_is(key, "name")) {
        json_copy_text(json, &event->texts->name);
    } else if (span_is(key, "pid")) {
        event->pid = json_keep_text(json, &trace->texts);
    } else if (span_is(key, "tid")) {
        event->tid = json_keep_text(json, &trace->texts);
    } else if (span_is(key, "ts")) {
        event->time = take_time(json);
    } else if (span_is(key, "dur")) {
        event->duration = take_time(json);
    } else if (span_is(key, "tts")) {
        event->cpu_clock = take_time(json);
    } else if (span_is(key, "tdur")) {
        event->cpu_duration = take_time(json);
    } else if (span_is(key, "id") && (event->phase == 'P' || event->phase == '\0')) {
        event->id = json_keep_text(json, &trace->texts);
    } else if (span_is(key, "sf")) {
        event->frame = json_keep_text(json, &trace->texts);
    } else if (span_is(key, "weight")) {
        event->weight = json_take_decimal(json).size.whole;
    } else if (span_is(key, "args") && json_peek(json) == JSON_VALUE_OBJECT) {
        take_arguments(trace, event);
    } else {
        json_skip(json);
    }
}

// ---- What an event means

// Returns NO_ITEM after a failure.
static uint32_t thread_of(struct trace *trace, const struct event *event) {
    size_t count = trace->thread_ids.count;
    if (!JSON_MAKE_ROOM(trace->json, trace->threads, trace->thread_capacity, count))
        return NO_ITEM;
    const struct id_map_entry *entry =
        id_map_insert(&trace->thread_ids, (uint64_t)event->pid << 32 | event->tid, count);
    if (!entry) {
        reading_fail(trace->json->reading, OUT_OF_MEMORY);
        return NO_ITEM;
    }
    if (entry->value == count)
        trace->threads[count] = (struct trace_thread){.pid = event->pid, .tid = event->tid};
    return (uint32_t)entry->value;
}

// clang's `detail` tells which header or template took the time. py-spy gives the file and the sampled line.
static uint32_t slice_name(struct reading *reading, const struct event *event) {
    struct event_texts *texts = event->texts;
    if (texts->detail.length && event->phase == 'X') {
        buffer_add_byte(&texts->name, ' ');
        buffer_add(&texts->name, buffer_span(&texts->detail));
    }
    if (texts->name.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    struct origin origin = {.file = buffer_span(&texts->file), .module = SPAN("")};
    if (origin.file.length == 0)
        return reading_name(reading, buffer_span(&texts->name), KIND_UNKNOWN);
    origin.line = event->line;
    return source_frame_name(reading, buffer_span(&texts->name), KIND_UNKNOWN, origin);
}

static void keep_slice(struct trace *trace, struct trace_thread *thread, const struct event *event) {
    struct slice slice = {event->time, NO_TIME, event->cpu_clock, NO_ITEM, event->phase};
    if (event->phase == 'X') {
        // One that had not ended when the trace did has neither duration, or a negative one.
        int64_t duration = event->duration != NO_TIME ? event->duration : event->cpu_duration;
        slice.end = duration < 0 ? NO_TIME : clamp_time(event->time + duration);
        slice.cpu = event->cpu_duration;
    }
    if (event->phase != 'E' || event->texts->name.length)
        slice.name = slice_name(trace->json->reading, event);
    int64_t last = slice.end > slice.start ? slice.end : slice.start;
    if (last > trace->last_time)
        trace->last_time = last;
    if (JSON_MAKE_ROOM(trace->json, thread->slices, thread->capacity, thread->count))
        thread->slices[thread->count++] = slice;
}

// From version 19, clang writes the time in a header as an asynchronous pair, one right after the other.
static void keep_header_event(struct trace *trace, struct trace_thread *thread, struct event *event) {
    struct slice *last = thread->count ? &thread->slices[thread->count - 1] : NULL;
    if (event->phase == 'b') {
        event->phase = 'X';
        keep_slice(trace, thread, event);
    } else if (last && last->phase == 'X' && last->end == NO_TIME) {
        last->end = event->time;
        trace->last_time = last->end > trace->last_time ? last->end : trace->last_time;
    }
}

static void keep_name(struct trace *trace, struct trace_thread *thread, const struct event *event) {
    struct span kind = buffer_span(&event->texts->name), text = buffer_span(&event->texts->given_name);
    uint32_t name = dictionary_find_or_add(&trace->texts, text, 0);
    if (name == NO_ITEM)
        reading_fail(trace->json->reading, OUT_OF_MEMORY);
    else if (span_is(kind, "thread_name"))
        thread->name = name;
    else if (span_is(kind, "process_name"))
        trace->texts.entries[event->pid].value = name;
}

// The trace takes over the event's profile.
static void keep_chunk(struct trace *trace, uint32_t thread, struct event *event) {
    bool is_start = span_is(buffer_span(&event->texts->name), "Profile");
    if (!profile_of(trace, event))
        return;
    struct chunk *chunk = &trace->chunks[trace->chunk_count];
    chunk->kind = event->phase != 'P' ? CHUNK_WHOLE : is_start ? CHUNK_START : CHUNK_MORE;
    chunk->thread = thread;
    chunk->pid = event->pid;
    chunk->id = event->id;
    chunk->place = (uint32_t)trace->chunk_count++;
    chunk->time = event->time;
    if (chunk->kind == CHUNK_START)
        chunk->content.start = event->profile_start != NO_TIME ? event->profile_start : event->time;
    event->profile = NULL;
}

static void keep_sample(struct trace *trace, uint32_t thread, const struct event *event) {
    if (JSON_MAKE_ROOM(trace->json, trace->samples, trace->sample_capacity, trace->sample_count))
        trace->samples[trace->sample_count++] =
            (struct trace_sample){thread, event->frame, event->time, event->weight};
}

static bool is_phase(const struct event *event, const char *phases) {
    return event->phase && strchr(phases, event->phase);
}

static void keep_event(struct trace *trace, struct event *event) {
    struct span name = buffer_span(&event->texts->name);
    uint32_t thread = thread_of(trace, event);
    if (thread == NO_ITEM)
        return;
    if (event->is_summary && span_starts(name, "Total "))
        trace->lists_callees_first = true; // clang's sums, on made-up threads, repeat its other events
    else if (event->phase == 'M')
        keep_name(trace, &trace->threads[thread], event);
    else if (event->time == NO_TIME && is_phase(event, "BEXP"))
        reading_skip_line(trace->json->reading, name, "the event has no time");
    else if (is_phase(event, "BEX"))
        keep_slice(trace, &trace->threads[thread], event);
    else if (event->phase == 'P' && event->frame)
        keep_sample(trace, thread, event);
    else if (event->profile || (event->phase == 'P' && span_starts(name, "Profile")))
        keep_chunk(trace, thread, event);
    else if (is_phase(event, "be") && span_is(name, "Source") && event->time != NO_TIME)
        keep_header_event(trace, &trace->threads[thread], event);
    else if (is_phase(event, "bS"))
        trace->async_events++;
    else if (!is_phase(event, "iICneTpFstfNODVvRc()=")) // these take none of a thread's time
        reading_skip_line(trace->json->reading, name, "the event is of no known kind");
}

void trace_take_event(struct trace *trace, struct event_texts *texts, char default_phase) {
    struct json *json = trace->json;
    struct event event = {.phase = default_phase,
                          .time = NO_TIME,
                          .duration = NO_TIME,
                          .cpu_clock = NO_TIME,
                          .cpu_duration = NO_TIME,
                          .weight = 1,
                          .texts = texts,
                          .profile_start = NO_TIME};
    texts->name.length = texts->detail.length = texts->file.length = texts->given_name.length = 0;
    bool is_empty = true; // writers end with {} to have something after their last comma
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key); is_empty = false)
        take_member(trace, &event, key);
    trace->events += event.phase != '\0';
    if (!is_empty && !json->reading->failed)
        keep_event(trace, &event);
    if (event.profile)
        v8_profile_destroy(event.profile);
}
