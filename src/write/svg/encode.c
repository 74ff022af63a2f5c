#include "write/svg/store.h"

#include "write/captions.h"
#include "write/escape.h"
#include "write/svg/nameattr.h"
#include "write/svg/pool.h"

#include <inttypes.h>

enum {
    POOL_COLOR = 0xd4d0c8
};

// What the encoder knows of one of the profile's names.
struct name_state {
    struct recent_callees recent;
    uint32_t number; // in the names section; 0 until it is used
};

struct encoder {
    const struct graph *graph;
    const struct outline *outline;
    struct buffer *bytes;
    struct name_state *states;
    struct id_list used; // the names, in order of first use
    uint32_t pool_name;  // one past the profile's own
};

static unsigned encode_name(struct encoder *encoder, uint32_t caller, uint32_t name) {
    struct recent_callees *recent = &encoder->states[caller].recent;
    for (unsigned code = 0; code < RECENT_CALLEES; code++)
        if (recent->names[code] == name)
            return code;
    remember_callee(recent, name);
    if (encoder->states[name].number) {
        buffer_add_varint(&encoder->bytes[SECTION_REFERENCES], encoder->states[name].number);
        return CODE_REFERENCE;
    }
    encoder->states[name].number = (uint32_t)encoder->used.count;
    id_list_push(&encoder->used, name);
    return CODE_NEW_NAME;
}

static void encode_frame(struct encoder *encoder, uint32_t frame, unsigned name_code) {
    const struct outline *outline = encoder->outline;
    uint64_t children = 0, self[MAX_COLUMNS], any_self = 0;
    FOR_EACH_CHILD (child, outline, frame)
        children++;
    for (unsigned column = 0; column < outline->column_count; column++)
        any_self |= self[column] = frame_self(outline, frame, column);
    buffer_add_varint(&encoder->bytes[SECTION_TREE],
                      children << CHILDREN_SHIFT | (any_self ? HAS_SELF_WEIGHT : 0) | name_code);
    for (unsigned column = 0; any_self && column < outline->column_count; column++)
        buffer_add_varint(&encoder->bytes[SECTION_WEIGHTS], self[column]);
    if (outline->gaps && frame != ROOT)
        buffer_add_varint(&encoder->bytes[SECTION_GAPS], outline->gaps[frame]);
}

static void encode_tree(struct encoder *encoder) {
    const struct outline *outline = encoder->outline;
    id_list_push(&encoder->used, ROOT_NAME);
    encode_frame(encoder, ROOT, CODE_NEW_NAME);
    for (struct walk walk = {0}; walk_next(&walk, outline);)
        if (!walk.leaving) {
            const struct node *node = &outline->nodes[walk.frame];
            encode_frame(encoder, walk.frame,
                         encode_name(encoder, frame_name(outline, node->parent), node->name));
        }
}

static void encode_attributes(struct encoder *encoder, size_t number) {
    static const char *const keys[] = {"href", "target", "title"};
    struct buffer *out = &encoder->bytes[SECTION_ATTRIBUTES];
    json_t *attributes =
        nameattr_of(encoder->graph->attributes, encoder->outline->names, encoder->used.ids[number]);
    if (!attributes)
        return;
    buffer_printf(out, "%s\"%zu\":{", out->length ? "," : "{", number);
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = json_string_value(json_object_get(attributes, keys[i]));
        if (value) {
            buffer_printf(out, "%s\"%s\":", separator, keys[i]);
            add_json_string(out, span_of(value));
            separator = ",";
        }
    }
    buffer_add_byte(out, '}');
}

static void encode_names(struct encoder *encoder) {
    const struct names *names = encoder->outline->names;
    struct buffer *bytes = encoder->bytes;
    for (size_t number = 0; number < encoder->used.count; number++) {
        uint32_t name = encoder->used.ids[number];
        bool is_pool = name == encoder->pool_name;
        color fill = is_pool ? POOL_COLOR : fill_of_name(&encoder->graph->fills, name);
        buffer_add(&bytes[SECTION_NAMES], is_pool ? SPAN(POOL_NAME) : name_text(names, name));
        buffer_add_byte(&bytes[SECTION_NAMES], '\n');
        buffer_add_byte(&bytes[SECTION_KINDS], is_pool ? KIND_UNKNOWN : (int)name_kind(names, name));
        for (unsigned channel = 0; channel < 3; channel++)
            buffer_add_byte(&bytes[SECTION_COLORS], (int)color_channel(fill, channel));
        if (!is_pool)
            encode_attributes(encoder, number);
    }
    buffer_add_string(&bytes[SECTION_ATTRIBUTES], bytes[SECTION_ATTRIBUTES].length ? "}" : "");
}

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void encode_head(struct encoder *encoder) {
    const struct profile *profile = encoder->graph->writing->profile;
    struct buffer *out = &encoder->bytes[SECTION_HEAD], notes = {0};
    buffer_printf(out,
                  "{\"frames\":%zu,\"names\":%zu,\"columns\":%s,\"decimals\":%u,\"reversed\":%s,\"chart\":%s",
                  encoder->outline->frame_count, encoder->used.count,
                  profile->differential ? "[\"after\",\"before\"]" : "[\"weight\"]", profile->decimals,
                  json_bool(profile->reversed), json_bool(profile->chart));
    buffer_add_string(out, ",\"unit\":");
    add_json_string(out, span_of(profile->unit));
    buffer_add_string(out, ",\"event\":");
    add_json_string(out, span_of(profile->event));
    for (unsigned column = 0; column < profile->tree.column_count; column++)
        buffer_printf(out, "%s\"%" PRIu64 "\"", column ? "," : ",\"unfiltered\":[",
                      profile->tree.totals[column] + profile->filtered_out[column]);
    buffer_add_string(out, "],\"notes\":");
    captions_add_notes(profile, &notes);
    if (encoder->outline != &encoder->graph->writing->outline)
        buffer_add_string(&notes, POOL_NOTE);
    add_json_lines(out, buffer_span(&notes));
    buffer_add_byte(out, '}');
    out->failed |= notes.failed;
    buffer_destroy(&notes);
}

bool sections_encode(struct sections *sections, const struct graph *graph, size_t most_frames) {
    const struct outline *whole = &graph->writing->outline;
    struct outline pooled = {0};
    struct encoder encoder = {.graph = graph,
                              .outline = whole->frame_count > most_frames ? &pooled : whole,
                              .bytes = sections->bytes,
                              .pool_name = (uint32_t)names_count(whole->names),
                              .states = array_new(names_count(whole->names) + 1, sizeof *encoder.states)};
    bool encoded = encoder.states &&
                   (encoder.outline == whole || outline_pool(&pooled, whole, encoder.pool_name, most_frames));
    if (encoded) {
        encode_tree(&encoder);
        encode_names(&encoder);
        encode_head(&encoder);
    }
    for (size_t section = 0; section < SECTION_COUNT; section++)
        encoded = encoded && !sections->bytes[section].failed && !encoder.used.failed;
    outline_destroy(&pooled);
    free(encoder.states);
    free(encoder.used.ids);
    return encoded;
}

void sections_destroy(struct sections *sections) {
    for (size_t section = 0; section < SECTION_COUNT; section++)
        buffer_destroy(&sections->bytes[section]);
}
