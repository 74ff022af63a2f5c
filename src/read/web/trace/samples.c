// A trace's samples: V8's profiles, and the format's own `samples`, which Hermes writes.
#include "read/web/trace/trace.h"

// ---- V8's profiles

// A profile is known by its process and id. Its chunks come from other threads than the one that was sampled,
// and so need not be in order.
static int compare_chunks(const void *left, const void *right) {
    const struct chunk *a = left, *b = right;
    if (a->pid != b->pid)
        return a->pid < b->pid ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static bool continues(const struct chunk *first, const struct chunk *chunk) {
    return first->kind != CHUNK_WHOLE && chunk->kind == CHUNK_MORE && chunk->pid == first->pid &&
           chunk->id == first->id;
}

// A full trace buffer drops its oldest chunks, and with them nodes that later ones refer to. Returns whether
// it has.
static bool stand_in_for_lost_nodes(struct v8_profile *profile) {
    struct reading *reading = profile->json->reading;
    bool has_lost = false;
    for (size_t i = 0; i < profile->ids.count; i++) {
        if (profile->nodes[i].name != NO_ITEM)
            continue;
        profile->nodes[i].name = reading_name(reading, SPAN("[truncated]"), KIND_UNKNOWN);
        has_lost = true;
    }
    return has_lost;
}

void trace_add_v8_profiles(struct trace *trace) {
    bool has_lost = false;
    if (trace->chunk_count > 1)
        qsort(trace->chunks, trace->chunk_count, sizeof *trace->chunks, compare_chunks);
    for (size_t i = 0; i < trace->chunk_count && !trace->json->reading->failed;) {
        struct chunk *first = &trace->chunks[i++];
        if (first->kind == CHUNK_MORE)
            first->content.start = first->time;
        for (; i < trace->chunk_count && continues(first, &trace->chunks[i]); i++)
            v8_profile_append(&first->content, &trace->chunks[i].content);
        has_lost |= stand_in_for_lost_nodes(&first->content);
        first->content.labels = trace->threads[first->thread].labels;
        if (!trace->json->reading->failed)
            v8_profile_add(&first->content);
    }
    if (has_lost)
        reading_warn(trace->json->reading,
                     "chunks of a profile are missing, so some stacks stand on [truncated]");
}

// ---- `stackFrames` and `samples`

static struct stack_frame take_stack_frame(struct trace *trace) {
    struct json *json = trace->json;
    struct stack_frame frame = {.name = ROOT_NAME, .node = NO_ITEM};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "name"))
            frame.name = reading_name(json->reading, json_take_text(json), KIND_UNKNOWN);
        else if (span_is(key, "parent"))
            frame.parent = json_keep_text(json, &trace->texts);
        else
            json_skip(json);
    }
    return frame;
}

void trace_take_stack_frames(struct trace *trace) {
    struct json *json = trace->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        uint32_t id = dictionary_find_or_add(&trace->texts, key, 0);
        struct stack_frame frame = take_stack_frame(trace);
        const struct id_map_entry *entry = id_map_insert(&trace->frame_ids, id, trace->frame_ids.count);
        if (id == NO_ITEM || !entry)
            reading_fail(json->reading, OUT_OF_MEMORY);
        else if (JSON_MAKE_ROOM(json, trace->frames, trace->frame_capacity, entry->value))
            trace->frames[entry->value] = frame;
    }
}

// Finds a frame's node, from the nearest ancestor that has one.
static uint32_t place_frame(struct trace *trace, uint32_t id) {
    struct reading *reading = trace->json->reading;
    struct id_list *path = &reading->frames;
    uint32_t node = ROOT;
    for (path->count = 0; id != 0;) {
        const struct id_map_entry *entry = id_map_find(&trace->frame_ids, id);
        if (!entry || path->count > trace->frame_ids.count || path->failed) {
            reading_fail(reading, "a sample's frame is missing, or is its own ancestor");
            return ROOT;
        }
        const struct stack_frame *frame = &trace->frames[entry->value];
        if (frame->node != NO_ITEM) {
            node = frame->node;
            break;
        }
        id_list_push(path, (uint32_t)entry->value);
        id = frame->parent;
    }
    while (path->count > 0) {
        struct stack_frame *frame = &trace->frames[path->ids[--path->count]];
        if (frame->name != ROOT_NAME)
            node = builder_child(reading->builder, node, frame->name);
        frame->node = node;
    }
    return node;
}

void trace_add_samples(struct trace *trace) {
    struct reading *reading = trace->json->reading;
    if (trace->sample_count == 0)
        return;
    uint32_t series = builder_metric(reading->builder, &(struct metric){.name = "samples",
                                                                        .title = "samples",
                                                                        .unit = "samples",
                                                                        .count_unit = "samples",
                                                                        .rank = RANK_OF_SAMPLES});
    for (size_t i = 0; i < trace->sample_count && !reading->failed; i++) {
        const struct trace_sample *sample = &trace->samples[i];
        builder_sample(reading->builder, series,
                       (struct sample){.node = place_frame(trace, sample->frame),
                                       .labels = trace->threads[sample->thread].labels,
                                       .weight = sample->weight,
                                       .count = 1,
                                       .has_time = true,
                                       .time = sample->time,
                                       .place = i});
    }
}
