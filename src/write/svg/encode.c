#include "write/svg/store.h"

#include "write/captions.h"
#include "write/escape.h"
#include "write/svg/nameattr.h"
#include "write/svg/pool.h"

#include <inttypes.h>

enum {
    POOL_COLOR = 0xd4d0c8
};

struct encoder {
    const struct graph *graph;
    const struct outline *outline;
    struct buffer *bytes;
    struct recent_callees *recent; // by name
    struct id_list spelled;        // in pairs: where a frame's code is in the tree section, and its name
    struct id_list used;           // the names, in order of first use
    uint32_t pool_name;            // one past the profile's own
};

// A name that is not a recent callee gets its final code later, in a loop that can look ahead.
static inline unsigned encode_name(struct encoder *encoder, uint32_t caller, uint32_t name, size_t position) {
    struct recent_callees *recent = &encoder->recent[caller];
    for (unsigned code = 0; code < RECENT_CALLEES; code++)
        if (recent->names[code] == name)
            return code;
    remember_callee(recent, name);
    id_list_push(&encoder->spelled, (uint32_t)position);
    id_list_push(&encoder->spelled, name);
    return CODE_REFERENCE;
}

// Returns whether the frame has self weight.
static bool encode_weights(struct encoder *encoder, uint32_t frame) {
    const struct outline *outline = encoder->outline;
    uint64_t self[MAX_COLUMNS], any_self = 0;
    for (unsigned column = 0; column < outline->column_count; column++)
        any_self |= self[column] = frame_self(outline, frame, column);
    for (unsigned column = 0; any_self && column < outline->column_count; column++)
        buffer_add_varint(&encoder->bytes[SECTION_WEIGHTS], self[column]);
    return any_self;
}

// This loop sees every frame, so it keeps the siblings to come on a stack instead of climbing back to them.
static bool encode_tree(struct encoder *encoder) {
    const struct outline outline = *encoder->outline;
    struct buffer tree = {0}, gaps = {0};
    struct id_list pending = {0}; // in pairs: a frame, and its caller's name
    for (uint32_t frame = ROOT, caller = ROOT_NAME;;) {
        const struct node node = outline.nodes[frame];
        const struct links links = outline.links[frame];
        __builtin_prefetch(&encoder->recent[node.name]);
        if (links.next_sibling != ROOT) {
            prefetch_frame(&outline, links.next_sibling);
            id_list_push(&pending, links.next_sibling);
            id_list_push(&pending, caller);
        }
        bool has_self = (node.stack_plus_one || !outline.self_weights) && encode_weights(encoder, frame);
        unsigned code = frame == ROOT ? CODE_NEW_NAME : encode_name(encoder, caller, node.name, tree.length);
        buffer_add_varint(&tree, (uint64_t)links.child_count << CHILDREN_SHIFT |
                                     (has_self ? HAS_SELF_WEIGHT : 0) | code);
        if (outline.gaps && frame != ROOT)
            buffer_add_varint(&gaps, outline.gaps[frame]);
        frame = links.first_child;
        caller = node.name;
        if (frame != ROOT)
            continue;
        if (pending.count == 0 || pending.failed)
            break;
        caller = pending.ids[--pending.count];
        frame = pending.ids[--pending.count];
    }
    encoder->bytes[SECTION_TREE] = tree;
    encoder->bytes[SECTION_GAPS] = gaps;
    free(pending.ids);
    return !pending.failed && !tree.failed && !encoder->spelled.failed;
}

static bool number_names(struct encoder *encoder) {
    uint32_t *numbers = array_new((size_t)encoder->pool_name + 1, sizeof *numbers); // 0 until a name is used
    char *tree = encoder->bytes[SECTION_TREE].data;
    id_list_push(&encoder->used, ROOT_NAME);
    for (size_t i = 0; numbers && i < encoder->spelled.count; i += 2) {
        uint32_t position = encoder->spelled.ids[i], name = encoder->spelled.ids[i + 1];
        if (numbers[name]) {
            buffer_add_varint(&encoder->bytes[SECTION_REFERENCES], numbers[name]);
        } else {
            tree[position] += CODE_NEW_NAME - CODE_REFERENCE;
            numbers[name] = (uint32_t)encoder->used.count;
            id_list_push(&encoder->used, name);
        }
    }
    free(numbers);
    return numbers && !encoder->used.failed;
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

static void prefetch_names(const struct encoder *encoder, size_t number) {
    enum {
        LOOK_AHEAD = 8
    };
    const struct dictionary_entry *entries = encoder->outline->names->clean.entries;
    const uint32_t *soon = encoder->used.ids + number;
    if (number + 2 * LOOK_AHEAD < encoder->used.count && soon[LOOK_AHEAD] != encoder->pool_name) {
        __builtin_prefetch(&entries[soon[2 * LOOK_AHEAD]]);
        __builtin_prefetch(entries[soon[LOOK_AHEAD]].text);
    }
}

static void encode_names(struct encoder *encoder) {
    const struct names *names = encoder->outline->names;
    struct buffer *bytes = encoder->bytes;
    for (size_t number = 0; number < encoder->used.count; number++) {
        uint32_t name = encoder->used.ids[number];
        prefetch_names(encoder, number);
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
                              .recent = array_new(names_count(whole->names) + 1, sizeof *encoder.recent)};
    bool encoded =
        encoder.recent &&
        (encoder.outline == whole || outline_pool(&pooled, whole, encoder.pool_name, most_frames)) &&
        encode_tree(&encoder) && number_names(&encoder);
    if (encoded) {
        encode_names(&encoder);
        encode_head(&encoder);
    }
    for (size_t section = 0; section < SECTION_COUNT; section++)
        encoded = encoded && !sections->bytes[section].failed;
    outline_destroy(&pooled);
    free(encoder.recent);
    free(encoder.spelled.ids);
    free(encoder.used.ids);
    return encoded;
}

void sections_destroy(struct sections *sections) {
    for (size_t section = 0; section < SECTION_COUNT; section++)
        buffer_destroy(&sections->bytes[section]);
}
