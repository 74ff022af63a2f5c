#include "read/web/v8_profile.h"

#include <inttypes.h>

// Times are written in microseconds and kept in nanoseconds.
enum { TIME_PLACES = 3 };

// The samples wait in memory for their times, which come after them. This is a day at a sample each ms.
enum { MAX_SAMPLES = 100000000 };

void v8_profile_destroy(struct v8_profile *profile) {
    id_map_destroy(&profile->ids);
    buffer_destroy(&profile->function);
    buffer_destroy(&profile->url);
    free(profile->nodes);
    free(profile->samples.ids);
    free(profile->deltas);
}

// Returns the node's place, adding it if this is its first mention; NO_ITEM after a failure.
static uint32_t node_with_id(struct v8_profile *profile, uint64_t id) {
    const struct id_map_entry *known = id_map_find(&profile->ids, id);
    if (known)
        return (uint32_t)known->value;
    size_t place = profile->ids.count;
    if (!ARRAY_RESERVE(profile->nodes, profile->node_capacity, place + 1) ||
        !id_map_insert(&profile->ids, id, place)) {
        reading_fail(profile->json->reading, OUT_OF_MEMORY);
        return NO_ITEM;
    }
    profile->nodes[place] = (struct v8_node){.name = NO_ITEM, .parent = NO_ITEM, .place = NO_ITEM};
    return (uint32_t)place;
}

static uint32_t take_reference(struct v8_profile *profile) {
    return node_with_id(profile, (uint64_t)json_take_number(profile->json, 0));
}

// Lines count from 0, and a function of the engine's own has none.
static uint32_t function_name(struct reading *reading, struct span name, struct span url, int64_t line) {
    if (span_is(name, "(root)"))
        return ROOT_NAME;
    struct origin origin = {.file = url, .module = SPAN("")};
    span_skip(&origin.file, "file://");
    if (url.length && line >= 0 && line < INT32_MAX)
        origin.first_line = (uint32_t)line + 1;
    if (name.length == 0 && url.length) {
        buffer_printf(buffer_clear(&reading->scratch), "(anonymous %.*s:%" PRIu32 ")",
                      SPAN_ARG(span_basename(url)), origin.first_line);
        name = buffer_span(&reading->scratch);
    }
    return builder_name_at(reading->builder, name.length ? name : SPAN("(anonymous)"), KIND_UNKNOWN, &origin);
}

static void start_call_frame(struct v8_profile *profile) {
    buffer_clear(&profile->function);
    buffer_clear(&profile->url);
    profile->line = 0;
}

static void take_call_frame_member(struct v8_profile *profile, struct span key) {
    struct json *json = profile->json;
    if (span_is(key, "functionName"))
        buffer_add(buffer_clear(&profile->function), json_take_string(json));
    else if (span_is(key, "url"))
        buffer_add(buffer_clear(&profile->url), json_take_string(json));
    else if (span_is(key, "lineNumber"))
        profile->line = json_take_number(json, 0);
    else
        json_skip(json);
}

static uint32_t call_frame_name(const struct v8_profile *profile) {
    struct reading *reading = profile->json->reading;
    if (profile->function.failed || profile->url.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    return function_name(reading, buffer_span(&profile->function), buffer_span(&profile->url), profile->line);
}

static uint32_t take_call_frame(struct v8_profile *profile) {
    struct span key;
    start_call_frame(profile);
    for (json_open(profile->json, JSON_VALUE_OBJECT); json_next_member(profile->json, &key);)
        take_call_frame_member(profile, key);
    return call_frame_name(profile);
}

static uint32_t take_hits(struct json *json) {
    int64_t hits = json_take_number(json, 0);
    return hits > 0 && hits <= UINT32_MAX ? (uint32_t)hits : 0;
}

// A heap profile's sample is an object.
static uint32_t take_sampled_node(struct v8_profile *profile) {
    if (json_peek(profile->json) != JSON_VALUE_OBJECT)
        return take_reference(profile);
    uint32_t node = NO_ITEM;
    struct span key;
    for (json_open(profile->json, JSON_VALUE_OBJECT); json_next_member(profile->json, &key);) {
        if (span_is(key, "nodeId"))
            node = take_reference(profile);
        else
            json_skip(profile->json);
    }
    if (node == NO_ITEM)
        json_fail(profile->json, "a sample has no node");
    return node;
}

static void take_references(struct v8_profile *profile, struct id_list *places) {
    struct json *json = profile->json;
    for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
        id_list_push(places, take_sampled_node(profile));
        if (places->count > MAX_SAMPLES)
            reading_fail(json->reading, "it has more than %d samples, the limit for this format",
                         MAX_SAMPLES);
    }
    if (places->failed)
        reading_fail(json->reading, OUT_OF_MEMORY);
}

// Profiles cut from a trace give each node's parent instead of its children.
static void take_node(struct v8_profile *profile) {
    struct json *json = profile->json;
    struct id_list *children = &json->reading->frames;
    uint32_t place = NO_ITEM, parent = NO_ITEM, name = NO_ITEM;
    uint32_t hits = 0;
    struct span key;
    children->count = 0;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "id"))
            place = take_reference(profile);
        else if (span_is(key, "callFrame"))
            name = take_call_frame(profile);
        else if (span_is(key, "children"))
            take_references(profile, children);
        else if (span_is(key, "hitCount"))
            hits = take_hits(json);
        else if (span_is(key, "parent"))
            parent = take_reference(profile);
        else
            json_skip(json);
    }
    if (place == NO_ITEM)
        json_fail(json, "a node has no id");
    if (json->reading->failed)
        return;
    profile->nodes[place].name = name;
    profile->nodes[place].hits = hits;
    if (parent != NO_ITEM)
        profile->nodes[place].parent = parent;
    for (size_t i = 0; i < children->count; i++)
        profile->nodes[children->ids[i]].parent = place;
}

// ---- The old layout, and that of heap profiles, whose nodes are nested

// The id may come after the children, so a node starts with a place of its own, under an id that no file has.
static uint32_t open_nested_node(struct v8_profile *profile, uint32_t parent) {
    uint32_t place = node_with_id(profile, (uint64_t)INT64_MIN + profile->ids.count);
    if (place != NO_ITEM)
        profile->nodes[place].parent = parent;
    json_open(profile->json, JSON_VALUE_OBJECT);
    start_call_frame(profile);
    return place;
}

// The samples' id stands for a node that adds no frame to the nested one.
static void take_nested_id(struct v8_profile *profile, uint32_t node) {
    uint32_t alias = take_reference(profile);
    if (alias != NO_ITEM)
        profile->nodes[alias] = (struct v8_node){.name = ROOT_NAME, .parent = node, .place = NO_ITEM};
}

static void take_size(struct v8_profile *profile, uint32_t node) {
    profile->is_heap = true;
    profile->nodes[node].bytes = json_take_decimal(profile->json).size.whole;
}

// Returns whether the node's children come next, and false at its end. Its call frame is before either.
static bool take_nested_members(struct v8_profile *profile, uint32_t node) {
    struct json *json = profile->json;
    bool has_children = false;
    for (struct span key; !has_children && json_next_member(json, &key);) {
        if (span_is(key, "children"))
            has_children = true;
        else if (span_is(key, "id"))
            take_nested_id(profile, node);
        else if (span_is(key, "hitCount"))
            profile->nodes[node].hits = take_hits(json);
        else if (span_is(key, "selfSize"))
            take_size(profile, node);
        else if (span_is(key, "callFrame"))
            profile->nodes[node].name = take_call_frame(profile);
        else
            take_call_frame_member(profile, key);
    }
    if (profile->nodes[node].name == NO_ITEM) {
        profile->line--; // outside a `callFrame` it counts from 1
        profile->nodes[node].name = call_frame_name(profile);
    }
    return has_children;
}

static void take_nested_nodes(struct v8_profile *profile) {
    struct json *json = profile->json;
    profile->is_old = true;
    for (uint32_t node = open_nested_node(profile, NO_ITEM); node != NO_ITEM && !json->reading->failed;) {
        if (take_nested_members(profile, node))
            json_open(json, JSON_VALUE_ARRAY);
        else
            node = profile->nodes[node].parent;
        if (node != NO_ITEM && json_next_item(json))
            node = open_nested_node(profile, node);
    }
}

// Its start and end are in seconds or milliseconds, as its writer chose, so only the timestamps are used.
static void convert_old_times(struct v8_profile *profile) {
    profile->start = profile->delta_count ? clamp_time(profile->deltas[0]) : 0;
    profile->end = 0;
    for (size_t i = profile->delta_count; i-- > 0;)
        profile->deltas[i] = i ? clamp_time(profile->deltas[i]) - clamp_time(profile->deltas[i - 1]) : 0;
}

// ---- The profile

void v8_profile_read_times(struct v8_profile *profile) {
    struct json *json = profile->json;
    profile->delta_count = 0;
    for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
        if (profile->delta_count == MAX_SAMPLES)
            reading_fail(json->reading, "it has more than %d samples, the limit for this format",
                         MAX_SAMPLES);
        else if (!ARRAY_RESERVE(profile->deltas, profile->delta_capacity, profile->delta_count + 1))
            reading_fail(json->reading, OUT_OF_MEMORY);
        else
            profile->deltas[profile->delta_count++] = json_take_number(json, TIME_PLACES);
    }
}

void v8_profile_read(struct v8_profile *profile) {
    struct json *json = profile->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "nodes"))
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_node(profile);
        else if (span_is(key, "samples"))
            take_references(profile, &profile->samples);
        else if (span_is(key, "head"))
            take_nested_nodes(profile);
        else if (span_is(key, "timeDeltas") || (profile->is_old && span_is(key, "timestamps")))
            v8_profile_read_times(profile);
        else if (span_is(key, "startTime"))
            profile->start = clamp_time(json_take_number(json, TIME_PLACES));
        else if (span_is(key, "endTime"))
            profile->end = clamp_time(json_take_number(json, TIME_PLACES));
        else
            json_skip(json);
    }
    if (profile->is_old)
        convert_old_times(profile);
}

// ---- A trace's chunks

static void append_nodes(struct v8_profile *profile, const struct v8_profile *chunk, struct id_list *places) {
    for (size_t i = 0; i < chunk->ids.count; i++)
        id_list_push(places, node_with_id(profile, chunk->ids.entries[i].key));
    for (size_t i = 0; i < chunk->ids.count && !places->failed && !profile->json->reading->failed; i++) {
        struct v8_node *node = &profile->nodes[places->ids[i]];
        if (chunk->nodes[i].name != NO_ITEM)
            node->name = chunk->nodes[i].name;
        if (chunk->nodes[i].parent != NO_ITEM)
            node->parent = places->ids[chunk->nodes[i].parent];
    }
}

void v8_profile_append(struct v8_profile *profile, const struct v8_profile *chunk) {
    struct reading *reading = profile->json->reading;
    struct id_list *places = &reading->frames;
    places->count = 0;
    append_nodes(profile, chunk, places);
    if (places->failed || reading->failed)
        return;
    for (size_t i = 0; i < chunk->samples.count; i++)
        id_list_push(&profile->samples, places->ids[chunk->samples.ids[i]]);
    if (profile->samples.failed ||
        !ARRAY_RESERVE(profile->deltas, profile->delta_capacity, profile->delta_count + chunk->delta_count)) {
        reading_fail(reading, OUT_OF_MEMORY);
        return;
    }
    for (size_t i = 0; i < chunk->delta_count; i++)
        profile->deltas[profile->delta_count++] = chunk->deltas[i];
}
