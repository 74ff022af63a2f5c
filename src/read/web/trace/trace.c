// The Trace Event format, from Chrome's Performance panel, clang's -ftime-trace, py-spy and many others:
//
//     {"traceEvents": [{"ph": "X", "name": "Parse", "pid": 1, "tid": 2, "ts": 10, "dur": 5}, …]}
//
// or that array alone, which need not be closed. `ph` is an event's kind: B and E begin and end something, X
// is both, M names a thread or process, and P is a sample or a piece of one of V8's profiles.
#include "read/web/trace/trace.h"

static void take_events(struct trace *trace, char default_phase, bool (*has_next)(struct json *json)) {
    struct event_texts texts = {0};
    for (json_open(trace->json, JSON_VALUE_ARRAY); has_next(trace->json);)
        trace_take_event(trace, &texts, default_phase);
    buffer_destroy(&texts.name);
    buffer_destroy(&texts.detail);
    buffer_destroy(&texts.file);
    buffer_destroy(&texts.given_name);
}

static void take_members(struct trace *trace) {
    struct json *json = trace->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "traceEvents"))
            take_events(trace, '\0', json_next_item);
        else if (span_is(key, "samples"))
            take_events(trace, 'P', json_next_item);
        else if (span_is(key, "stackFrames"))
            trace_take_stack_frames(trace);
        else
            json_skip(json);
    }
}

static void label_threads(struct trace *trace) {
    const struct dictionary *texts = &trace->texts;
    for (size_t i = 0; i < trace->thread_ids.count; i++) {
        struct trace_thread *thread = &trace->threads[i];
        struct label labels[] = {
            {SPAN(LABEL_THREAD), dictionary_key(texts, thread->name ? thread->name : thread->tid), false},
            {SPAN(LABEL_TID), dictionary_key(texts, thread->tid), false},
            {SPAN(LABEL_PROCESS), dictionary_key(texts, texts->entries[thread->pid].value), false},
            {SPAN(LABEL_PID), dictionary_key(texts, thread->pid), false}};
        thread->labels = builder_labels(trace->json->reading->builder, labels, COUNT_OF(labels));
    }
}

static void trace_destroy(struct trace *trace) {
    for (size_t i = 0; i < trace->thread_ids.count; i++)
        free(trace->threads[i].slices);
    for (size_t i = 0; i < trace->chunk_count; i++)
        v8_profile_destroy(&trace->chunks[i].content);
    dictionary_destroy(&trace->texts);
    id_map_destroy(&trace->thread_ids);
    id_map_destroy(&trace->frame_ids);
    free(trace->threads);
    free(trace->chunks);
    free(trace->frames);
    free(trace->samples);
}

static bool read_document(struct json *json, void *context) {
    (void)context;
    struct trace trace = {.json = json, .last_time = NO_TIME};
    if (dictionary_add(&trace.texts, SPAN(""), 0) == NO_ITEM)
        reading_fail(json->reading, OUT_OF_MEMORY);
    else if (json_peek(json) == JSON_VALUE_OBJECT)
        take_members(&trace);
    else
        take_events(&trace, '\0', json_next_item_or_end);
    if (!json->reading->failed) {
        label_threads(&trace);
        trace_add_v8_profiles(&trace);
        trace_add_samples(&trace);
        trace_add_slices(&trace);
    }
    trace_destroy(&trace);
    return trace.events > 0;
}

static bool read_trace(struct reading *reading) {
    return json_read_documents(reading, read_document, NULL);
}

static enum bid bid_trace(struct span head) {
    bool has_event = json_head_has(head, "ph") && (json_head_has(head, "ts") || json_head_has(head, "pid"));
    // Chrome's `metadata` comes first, and may hold megabytes of source maps.
    return has_event || json_head_has(head, "dataOrigin") || json_head_has(head, "traceEvents") ? BID_CERTAIN
                                                                                                : BID_NONE;
}

const struct reader trace_reader = {
    .format = {"trace-event", "Trace Event JSON, from Chrome, clang and others"},
    .bid = bid_trace,
    .read = read_trace,
    .honours = HONOURS_LINES,
    .keeps_order = true,
};
