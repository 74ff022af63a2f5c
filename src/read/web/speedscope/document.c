#include "read/web/speedscope/document.h"

#include "read/web/source_frame.h"

static void take_frame(struct document *document) {
    struct json *json = document->json;
    struct frame frame = {0};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "name"))
            frame.name = json_keep_text(json, &document->texts);
        else if (span_is(key, "file"))
            frame.file = json_keep_text(json, &document->texts);
        else if (span_is(key, "line"))
            frame.line = line_or_zero(json_take_number(json, 0));
        else
            json_skip(json);
    }
    if (JSON_MAKE_ROOM(json, document->frames, document->frame_capacity, document->frame_count))
        document->frames[document->frame_count++] = frame;
}

static void take_shared(struct document *document) {
    struct json *json = document->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "frames"))
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_frame(document);
        else
            json_skip(json);
    }
}

// One that is out of range is refused once the frames are known.
static uint32_t take_frame_number(struct json *json) {
    int64_t number = json_take_number(json, 0);
    return number >= 0 && number < NO_ITEM ? (uint32_t)number : NO_ITEM;
}

static void take_sample(struct document *document, struct thread *thread) {
    uint32_t stack = ROOT;
    for (json_open(document->json, JSON_VALUE_ARRAY); json_next_item(document->json);)
        stack = tree_child(&document->stacks, stack, take_frame_number(document->json));
    id_list_push(&thread->stacks, stack);
}

static void push_value(struct json *json, struct thread *thread, struct json_decimal value) {
    if (JSON_MAKE_ROOM(json, thread->values, thread->value_capacity, thread->value_count))
        thread->values[thread->value_count++] = value;
}

static bool is_same_value(struct json_decimal a, struct json_decimal b) {
    return a.size.whole == b.size.whole && a.size.billionths == b.size.billionths &&
           a.is_negative == b.is_negative;
}

// Of the events of one instant, only the stack after the last matters.
static void note_stack(struct json *json, struct thread *thread, uint32_t stack, struct json_decimal time) {
    if (thread->stacks.count && thread->value_count &&
        is_same_value(thread->values[thread->value_count - 1], time)) {
        thread->stacks.ids[thread->stacks.count - 1] = stack;
    } else {
        id_list_push(&thread->stacks, stack);
        push_value(json, thread, time);
    }
}

static const char *stacks_fault(const struct document *document, const struct thread *thread) {
    return thread->stacks.failed ? OUT_OF_MEMORY : document->stacks.fault;
}

static void take_event(struct document *document, struct thread *thread) {
    struct json *json = document->json;
    bool opens = false;
    uint32_t frame = NO_ITEM;
    struct json_decimal time = {0};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "type"))
            opens = span_is(json_take_string(json), "O");
        else if (span_is(key, "at"))
            time = json_take_decimal(json);
        else if (span_is(key, "frame"))
            frame = take_frame_number(json);
        else
            json_skip(json);
    }
    thread->is_evented = true;
    uint32_t stack = thread->stacks.count ? thread->stacks.ids[thread->stacks.count - 1] : ROOT;
    if (stacks_fault(document, thread))
        reading_fail(json->reading, "%s", stacks_fault(document, thread));
    else if (opens)
        note_stack(json, thread, tree_child(&document->stacks, stack, frame), time);
    else if (stack != ROOT && document->stacks.nodes[stack].name == frame)
        note_stack(json, thread, document->stacks.nodes[stack].parent, time);
    else
        json_fail(json, "an event closes a frame that is not the last one opened");
}

static void take_labels(struct document *document, struct thread *thread) {
    struct json *json = document->json;
    for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
        if (thread->label_count == MAX_LABELS) {
            json_fail(json, "a profile has too many labels");
            return;
        }
        thread->label_keys[thread->label_count] = json_keep_text(json, &document->texts);
        if (json_next_item(json))
            thread->label_values[thread->label_count++] = json_keep_text(json, &document->texts);
        else
            json_fail(json, "a label has no value");
    }
}

static void take_thread_member(struct document *document, struct thread *thread, struct span key) {
    struct json *json = document->json;
    if (span_is(key, "samples"))
        for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
            take_sample(document, thread);
    else if (span_is(key, "weights"))
        for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
            push_value(json, thread, json_take_decimal(json));
    else if (span_is(key, "events"))
        for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
            take_event(document, thread);
    else if (span_is(key, "name"))
        thread->name = json_keep_text(json, &document->texts);
    else if (span_is(key, "unit"))
        thread->unit = json_keep_text(json, &document->texts);
    else if (span_is(key, "startValue"))
        thread->start = json_take_decimal(json);
    else if (span_is(key, "endValue"))
        thread->end = json_take_decimal(json);
    else if (span_is(key, "metric"))
        thread->metric = json_keep_text(json, &document->texts);
    else if (span_is(key, "metricUnit"))
        thread->metric_unit = json_keep_text(json, &document->texts);
    else if (span_is(key, "metricLabels"))
        take_labels(document, thread);
    else
        json_skip(json);
}

static void take_thread(struct document *document) {
    struct json *json = document->json;
    if (!JSON_MAKE_ROOM(json, document->threads, document->thread_capacity, document->thread_count))
        return;
    struct thread *thread = &document->threads[document->thread_count++];
    *thread = (struct thread){0};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);)
        take_thread_member(document, thread, key);
    if (stacks_fault(document, thread))
        reading_fail(json->reading, "%s", stacks_fault(document, thread));
    else if (thread->stacks.count != thread->value_count)
        reading_fail(json->reading, "a profile has %zu samples, but %zu weights", thread->stacks.count,
                     thread->value_count);
    else if (thread->value_count == 0)
        document->thread_count--;
}

static void take_members(struct document *document) {
    struct json *json = document->json;
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "shared")) {
            take_shared(document);
        } else if (span_is(key, "profiles")) {
            document->has_profiles = true;
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_thread(document);
        } else if (span_is(key, "exporter")) {
            struct span exporter = json_take_text(json);
            document->has_sampled_lines = span_starts(exporter, "py-spy") || span_starts(exporter, "rbspy");
        } else {
            json_skip(json);
        }
    }
}

void speedscope_take(struct document *document, struct json *json) {
    *document = (struct document){.json = json};
    if (!tree_init(&document->stacks) || dictionary_add(&document->texts, SPAN(""), 0) == NO_ITEM)
        reading_fail(json->reading, OUT_OF_MEMORY);
    else if (json_open_document(json))
        take_members(document);
}

void speedscope_destroy(struct document *document) {
    for (size_t i = 0; i < document->thread_count; i++) {
        free(document->threads[i].stacks.ids);
        free(document->threads[i].values);
    }
    dictionary_destroy(&document->texts);
    tree_destroy(&document->stacks);
    free(document->frames);
    free(document->threads);
    free(document->nodes);
}
