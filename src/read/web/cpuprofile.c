// V8's .cpuprofile, from Node or Chrome:
//
//     {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)", …}, "children": [2]}, …],
//      "samples": [2, 2, 5], "timeDeltas": [1032, 1020, 998]}
//
// Each sample is a node's id and weighs 1. The nodes' hitCount does not add up to the samples, and is not
// used. Jansson parses each distinct callFrame once. This file only steps through the lists around them,
// which as Jansson's values would take many times the room and time.
#include "base/id_map.h"
#include "read/reader.h"

#include <inttypes.h>
#include <jansson.h>

enum { NANOSECONDS_A_TICK = 1000, ESCAPE_LENGTH = sizeof "\\uD800" - 1 };

struct v8_node {
    uint32_t name;   // NO_ITEM until it is defined; ROOT_NAME for (root)
    uint32_t parent; // its place among the nodes, or NO_ITEM
    uint32_t place;  // in the call tree; NO_ITEM until a sample needs it
};

struct cpuprofile {
    struct reading *reading;
    struct span whole, rest;
    struct id_map ids; // in step with `nodes`
    struct v8_node *nodes;
    size_t capacity;
    struct dictionary call_frames; // from their text to their name
    struct v8_node node;           // the one in hand
    uint32_t node_place;
    struct span deltas; // the microseconds from each sample's predecessor, as text
    int64_t time;       // in microseconds: the start, and then the last sample's
    struct window window;
    struct span samples; // from their opening bracket on
};

static bool fail_here(const struct cpuprofile *profile, const char *cause) {
    return reading_fail(profile->reading, "the JSON is %s at byte %zu: %s",
                        profile->rest.length ? "damaged" : "truncated",
                        profile->whole.length - profile->rest.length, cause);
}

static bool skip_mark(struct cpuprofile *profile, const char *mark) {
    span_take(&profile->rest, is_space);
    return span_skip(&profile->rest, mark);
}

static bool expect_mark(struct cpuprofile *profile, const char *mark) {
    return skip_mark(profile, mark) || fail_here(profile, "a bracket, colon or comma is missing");
}

// Takes the text of the next value, whatever is in it.
static bool take_value(struct cpuprofile *profile, struct span *value) {
    span_take(&profile->rest, is_space);
    struct span text = profile->rest;
    size_t depth = 0, at = 0;
    for (bool in_string = false; at < text.length; at++) {
        char c = text.at[at];
        if (in_string) {
            at += c == '\\';
            in_string = c != '"';
        } else if (depth == 0 && (c == ',' || c == ':' || c == ']' || c == '}')) {
            break;
        } else {
            in_string = c == '"';
            depth += (size_t)((c == '[' || c == '{') - (c == ']' || c == '}'));
        }
    }
    *value = span_trim_end(span_head(text, at));
    profile->rest = span_from(text, at);
    return (value->length && profile->rest.length) ||
           fail_here(profile, "a value is missing or does not end");
}

static bool take_id(struct cpuprofile *profile, uint64_t *id) {
    span_take(&profile->rest, is_space);
    return integer_parse(span_take(&profile->rest, is_digit), id) ||
           fail_here(profile, "expected a node's id");
}

// Returns the node's place, adding it if this is its first mention; NO_ITEM after a failure.
static uint32_t node_with_id(struct cpuprofile *profile, uint64_t id) {
    size_t count = profile->ids.count;
    struct id_map_entry *entry = ARRAY_RESERVE(profile->nodes, profile->capacity, count + 1)
                                     ? id_map_insert(&profile->ids, id, count)
                                     : NULL;
    if (!entry) {
        reading_fail(profile->reading, OUT_OF_MEMORY);
        return NO_ITEM;
    }
    if (entry->value == count)
        profile->nodes[count] = (struct v8_node){NO_ITEM, NO_ITEM, NO_ITEM};
    return (uint32_t)entry->value;
}

static struct span string_member(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_string(member) ? (struct span){json_string_value(member), json_string_length(member)}
                                  : SPAN("");
}

static uint32_t call_frame_name(struct reading *reading, const json_t *frame) {
    struct span name = string_member(frame, "functionName"), url = string_member(frame, "url");
    if (span_is(name, "(root)"))
        return ROOT_NAME;
    if (name.length == 0 && url.length) {
        uint64_t line = (uint64_t)json_integer_value(json_object_get(frame, "lineNumber")) + 1;
        buffer_printf(buffer_clear(&reading->scratch), "(anonymous %.*s:%" PRIu64 ")",
                      SPAN_ARG(span_basename(url)), line);
        name = buffer_span(&reading->scratch);
    }
    return reading_name(reading, name.length ? name : SPAN("(anonymous)"), KIND_UNKNOWN);
}

static bool take_items(struct cpuprofile *profile, const char *open, const char *close,
                       bool (*take_item)(struct cpuprofile *)) {
    if (!expect_mark(profile, open))
        return false;
    if (skip_mark(profile, close))
        return true;
    do
        if (!take_item(profile))
            return false;
    while (skip_mark(profile, ","));
    return expect_mark(profile, close);
}

static bool take_key(struct cpuprofile *profile, struct span *key) {
    return take_value(profile, key) && expect_mark(profile, ":");
}

// Whether the text starts with the escape for a first (\uD800 to \uDBFF) or a second half of a pair.
static bool is_surrogate(struct span text, const char *digits) {
    return text.length >= ESCAPE_LENGTH && span_skip(&text, "\\u") && (text.at[0] | 0x20) == 'd' &&
           text.at[1] && strchr(digits, text.at[1]);
}

// A JavaScript string may hold half of a surrogate pair, as a regular expression's name does. Jansson refuses
// that.
static struct span without_lone_surrogates(struct buffer *out, struct span text) {
    while (text.length) {
        bool is_first = is_surrogate(text, "89abAB"), is_half = is_first || is_surrogate(text, "cdefCDEF");
        bool is_pair = is_first && is_surrogate(span_from(text, ESCAPE_LENGTH), "cdefCDEF");
        size_t length = is_pair ? 2 * ESCAPE_LENGTH : is_half ? ESCAPE_LENGTH : text.at[0] == '\\' ? 2 : 1;
        buffer_add(out, is_half && !is_pair ? SPAN("\\uFFFD") : span_head(text, length));
        text = span_from(text, length);
    }
    return buffer_span(out);
}

static bool take_call_frame(struct cpuprofile *profile) {
    struct span text;
    if (!take_value(profile, &text))
        return false;
    profile->node.name = dictionary_value(&profile->call_frames, text);
    if (profile->node.name != NO_ITEM)
        return true;
    json_error_t error;
    struct span json = span_has(text, "\\u")
                           ? without_lone_surrogates(buffer_clear(&profile->reading->scratch), text)
                           : text;
    json_t *frame = json_loadb(json.at, json.length, JSON_ALLOW_NUL, &error);
    if (!frame)
        return fail_here(profile, error.text);
    profile->node.name = call_frame_name(profile->reading, frame);
    dictionary_add(&profile->call_frames, text, profile->node.name);
    json_decref(frame);
    return true;
}

// Sets `place` to that of the node whose id comes next.
static bool take_reference(struct cpuprofile *profile, uint32_t *place) {
    uint64_t id;
    return take_id(profile, &id) && (*place = node_with_id(profile, id)) != NO_ITEM;
}

static bool take_child(struct cpuprofile *profile) {
    uint32_t child;
    if (!take_reference(profile, &child))
        return false;
    id_list_push(&profile->reading->frames, child);
    return true;
}

// Profiles cut from a trace give each node's parent instead of its children.
static bool take_node_member(struct cpuprofile *profile) {
    struct span key, value;
    if (!take_key(profile, &key))
        return false;
    return span_is(key, "\"id\"")          ? take_reference(profile, &profile->node_place)
           : span_is(key, "\"parent\"")    ? take_reference(profile, &profile->node.parent)
           : span_is(key, "\"callFrame\"") ? take_call_frame(profile)
           : span_is(key, "\"children\"")  ? take_items(profile, "[", "]", take_child)
                                           : take_value(profile, &value);
}

static bool take_node(struct cpuprofile *profile) {
    struct id_list *children = &profile->reading->frames;
    children->count = 0;
    profile->node = (struct v8_node){NO_ITEM, NO_ITEM, NO_ITEM};
    profile->node_place = NO_ITEM;
    if (!take_items(profile, "{", "}", take_node_member))
        return false;
    if (profile->node_place == NO_ITEM)
        return fail_here(profile, "a node has no id");
    struct v8_node *node = &profile->nodes[profile->node_place];
    node->name = profile->node.name;
    node->parent = profile->node.parent != NO_ITEM ? profile->node.parent : node->parent;
    for (size_t i = 0; i < children->count; i++)
        profile->nodes[children->ids[i]].parent = profile->node_place;
    return true;
}

static bool needs_times(const flamec_read_options *options) {
    return asks_for_window(options) || options->timed;
}

// V8's deltas can be negative.
static bool add_time(struct cpuprofile *profile, struct span number) {
    const int64_t most = INT64_MAX / NANOSECONDS_A_TICK;
    struct decimal size;
    number = span_trim(number);
    int64_t sign = span_skip(&number, "-") ? -1 : 1;
    if (!decimal_parse(number, &size) || size.whole > (uint64_t)most ||
        imaxabs(profile->time += sign * (int64_t)size.whole) > most)
        return reading_fail(profile->reading, "its startTime or timeDeltas are missing or not valid");
    return true;
}

static bool take_member(struct cpuprofile *profile) {
    struct span key, value;
    if (!take_key(profile, &key))
        return false;
    if (span_is(key, "\"samples\""))
        profile->samples = profile->rest;
    if (span_is(key, "\"nodes\""))
        return take_items(profile, "[", "]", take_node);
    if (!take_value(profile, &value))
        return false;
    if (span_is(key, "\"timeDeltas\""))
        profile->deltas = span_from(value, 1);
    return !span_is(key, "\"startTime\"") || !needs_times(profile->reading->options) ||
           add_time(profile, value);
}

// Finds a node's place in the call tree, from the nearest ancestor that has one.
static bool place_node(struct cpuprofile *profile, uint32_t node) {
    struct id_list *path = &profile->reading->frames;
    for (path->count = 0; node != NO_ITEM && profile->nodes[node].place == NO_ITEM;
         node = profile->nodes[node].parent) {
        if (profile->nodes[node].name == NO_ITEM || path->count > profile->ids.count || path->failed)
            return fail_here(profile, "a sample's node is missing, or is its own ancestor");
        id_list_push(path, node);
    }
    uint32_t place = node == NO_ITEM ? ROOT : profile->nodes[node].place;
    while (path->count > 0) {
        struct v8_node *next = &profile->nodes[path->ids[--path->count]];
        place =
            next->name == ROOT_NAME ? place : tree_child(&profile->reading->profile->tree, place, next->name);
        next->place = place;
    }
    return !path->failed;
}

static bool take_sample(struct cpuprofile *profile) {
    struct profile *into = profile->reading->profile;
    uint32_t node;
    if (!take_reference(profile, &node) || !place_node(profile, node))
        return false;
    struct span delta = needs_times(profile->reading->options) ? span_cut(&profile->deltas, ',') : SPAN("0");
    span_skip_last(&delta, "]");
    if (!add_time(profile, delta))
        return false;
    struct moment moment = {.time = profile->time * NANOSECONDS_A_TICK, .sequence = into->tree.stack_count};
    if (window_holds(profile->window, moment.time))
        tree_add(&into->tree, profile_node_or_no_stack(into, &into->tree, profile->nodes[node].place), 1,
                 &moment);
    return true;
}

static bool decode(struct cpuprofile *profile) {
    if (!take_items(profile, "{", "}", take_member))
        return false;
    if (span_trim(profile->rest).length)
        return fail_here(profile, "more follows the profile; give each profile as a file of its own");
    if (!profile->samples.at)
        return reading_fail_empty(profile->reading, "the profile has no \"samples\"");
    profile->rest = profile->samples;
    profile->window = reading_window(profile->reading, profile->time * NANOSECONDS_A_TICK);
    return reading_check_clock(profile->reading, profile->time * NANOSECONDS_A_TICK) &&
           take_items(profile, "[", "]", take_sample) &&
           (profile_total(profile->reading->profile) || reading_fail_without_samples(profile->reading));
}

static bool read_cpuprofile(struct reading *reading) {
    struct buffer content = {0};
    struct cpuprofile profile = {.reading = reading, .deltas = SPAN("")};
    profile_measure(reading->profile, "samples", 0, "CPU samples");
    bool read = reading_load(reading, &content);
    profile.whole = profile.rest = buffer_span(&content);
    read = read && decode(&profile);
    id_map_destroy(&profile.ids);
    dictionary_destroy(&profile.call_frames);
    free(profile.nodes);
    buffer_destroy(&content);
    return read;
}

static enum bid bid_cpuprofile(struct span head) {
    bool is_object = span_starts(span_trim(head), "{");
    return is_object && span_has(head, "\"nodes\"") && span_has(head, "\"callFrame\"") ? BID_LIKELY
                                                                                       : BID_NONE;
}

const struct reader cpuprofile_reader = {
    .format = {"cpuprofile", "V8's .cpuprofile, from Node or Chrome"},
    .bid = bid_cpuprofile,
    .read = read_cpuprofile,
    .honours = HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_TIME,
};
