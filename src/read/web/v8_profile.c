#include "read/web/v8_profile.h"

#include <inttypes.h>

// Times are written in microseconds and kept in nanoseconds.
enum { TIME_PLACES = 3 };

// The samples wait in memory for their times, which come after them. This is a day at a sample each ms.
enum { MAX_SAMPLES = 100000000 };

struct v8_node {
    uint32_t name;   // NO_ITEM until it is defined; ROOT_NAME for (root)
    uint32_t parent; // its place among the nodes, or NO_ITEM
    uint32_t place;  // in the call tree; NO_ITEM until a sample needs it
};

void v8_profile_destroy(struct v8_profile *profile) {
    id_map_destroy(&profile->ids);
    buffer_destroy(&profile->function);
    buffer_destroy(&profile->url);
    free(profile->nodes);
    free(profile->samples.ids);
    free(profile->deltas);
}

// ---- Nodes

// Takes an id and returns its node's place, adding the node if this is its first mention. Returns NO_ITEM
// after a failure.
static uint32_t take_reference(struct v8_profile *profile) {
    uint64_t id = (uint64_t)json_take_number(profile->json, 0);
    const struct id_map_entry *known = id_map_find(&profile->ids, id);
    if (known)
        return (uint32_t)known->value;
    size_t place = profile->ids.count;
    if (!ARRAY_RESERVE(profile->nodes, profile->node_capacity, place + 1) ||
        !id_map_insert(&profile->ids, id, place)) {
        reading_fail(profile->json->reading, OUT_OF_MEMORY);
        return NO_ITEM;
    }
    profile->nodes[place] = (struct v8_node){NO_ITEM, NO_ITEM, NO_ITEM};
    return (uint32_t)place;
}

static uint32_t function_name(struct reading *reading, struct span name, struct span url, int64_t line) {
    if (span_is(name, "(root)"))
        return ROOT_NAME;
    if (name.length == 0 && url.length) {
        buffer_printf(buffer_clear(&reading->scratch), "(anonymous %.*s:%" PRIu64 ")",
                      SPAN_ARG(span_basename(url)), (uint64_t)line + 1);
        name = buffer_span(&reading->scratch);
    }
    return reading_name(reading, name.length ? name : SPAN("(anonymous)"), KIND_UNKNOWN);
}

static uint32_t take_call_frame(struct v8_profile *profile) {
    struct json *json = profile->json;
    struct buffer *function = buffer_clear(&profile->function), *url = buffer_clear(&profile->url);
    int64_t line = 0;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "functionName"))
            buffer_add(buffer_clear(function), json_take_string(json));
        else if (span_is(key, "url"))
            buffer_add(buffer_clear(url), json_take_string(json));
        else if (span_is(key, "lineNumber"))
            line = json_take_number(json, 0);
        else
            json_skip(json);
    }
    if (function->failed || url->failed)
        reading_fail(json->reading, OUT_OF_MEMORY);
    return function_name(json->reading, buffer_span(function), buffer_span(url), line);
}

static void take_references(struct v8_profile *profile, struct id_list *places) {
    struct json *json = profile->json;
    for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
        id_list_push(places, take_reference(profile));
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
    struct span key;
    children->count = 0;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "id"))
            place = take_reference(profile);
        else if (span_is(key, "callFrame"))
            name = take_call_frame(profile);
        else if (span_is(key, "children"))
            take_references(profile, children);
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
    if (parent != NO_ITEM)
        profile->nodes[place].parent = parent;
    for (size_t i = 0; i < children->count; i++)
        profile->nodes[children->ids[i]].parent = place;
}

static void take_deltas(struct v8_profile *profile) {
    struct json *json = profile->json;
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
        else if (span_is(key, "timeDeltas"))
            take_deltas(profile);
        else if (span_is(key, "startTime"))
            profile->start = json_take_number(json, TIME_PLACES);
        else if (span_is(key, "endTime"))
            profile->end = json_take_number(json, TIME_PLACES);
        else
            json_skip(json);
    }
}

// ---- Samples

// Finds a node's place in the call tree, from the nearest ancestor that has one.
static bool place_node(struct v8_profile *profile, uint32_t node) {
    struct reading *reading = profile->json->reading;
    struct id_list *path = &reading->frames;
    for (path->count = 0; node != NO_ITEM && profile->nodes[node].place == NO_ITEM;
         node = profile->nodes[node].parent) {
        if (profile->nodes[node].name == NO_ITEM || path->count > profile->ids.count || path->failed)
            return reading_fail(reading, "a sample's node is missing, or is its own ancestor");
        id_list_push(path, node);
    }
    uint32_t place = node == NO_ITEM ? ROOT : profile->nodes[node].place;
    while (path->count > 0) {
        struct v8_node *next = &profile->nodes[path->ids[--path->count]];
        if (next->name != ROOT_NAME)
            place = tree_child(&reading->profile->tree, place, next->name);
        next->place = place;
    }
    return !path->failed;
}

void v8_profile_add(struct v8_profile *profile) {
    struct reading *reading = profile->json->reading;
    struct profile *into = reading->profile;
    struct window window = reading_window(reading, profile->start);
    bool needs_times = asks_for_window(reading->options) || reading->options->timed;
    if (needs_times && profile->delta_count < profile->samples.count)
        reading_fail(reading, "its timeDeltas are missing");
    reading_check_clock(reading, profile->start);
    int64_t time = profile->start;
    for (size_t i = 0; i < profile->samples.count && !reading->failed; i++) {
        uint32_t node = profile->samples.ids[i];
        if (needs_times && __builtin_add_overflow(time, profile->deltas[i], &time))
            reading_fail(reading, "its timeDeltas are too large");
        struct moment moment = {.time = time, .sequence = into->tree.stack_count};
        if (place_node(profile, node) && window_holds(window, time))
            tree_add(&into->tree, profile_node_or_no_stack(into, &into->tree, profile->nodes[node].place), 1,
                     &moment);
    }
}
