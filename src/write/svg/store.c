#include "write/svg/store.h"

#include "base/parallel.h"
#include "write/captions.h"
#include "write/escape.h"
#include "write/svg/nameattr.h"
#include "write/svg/pool.h"

#include <inttypes.h>

enum { POOL_COLOR = 0xd4d0c8, NAMES_A_TASK = 8192, LOOK_AHEAD = 8 };

bool store_init(struct store *store, const struct graph *graph) {
    const struct outline *whole = &graph->writing->outline;
    *store =
        (struct store){.graph = graph, .outline = whole, .pool_name = (uint32_t)names_count(whole->names)};
    if (whole->frame_count > MOST_STORED_FRAMES) {
        store->outline = &store->pooled;
        if (!outline_pool(&store->pooled, whole, store->pool_name, MOST_STORED_FRAMES)) {
            outline_destroy(&store->pooled);
            return false;
        }
    }
    store->run_count = run_count(store->outline);
    return true;
}

void store_encode_run(struct store *store, size_t run) {
    run_encode(&store->runs[run], run, store->outline, (size_t)store->pool_name + 1);
}

// What one task makes of its share of the names.
struct name_part {
    struct buffer names, kinds, colors, attributes;
};

struct naming {
    const struct store *store;
    struct id_list used;
    struct name_part *parts;
};

// Each member has a comma in front of it.
static void add_attributes(struct buffer *out, size_t number, json_t *attributes) {
    static const char *const keys[] = {"href", "target", "title"};
    buffer_printf(out, ",\"%zu\":{", number);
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

static void add_name(struct name_part *part, const struct store *store, size_t number, uint32_t name) {
    const struct names *names = store->outline->names;
    bool is_pool = name == store->pool_name;
    color fill = is_pool ? POOL_COLOR : fill_of_name(&store->graph->fills, name);
    json_t *attributes = is_pool ? NULL : nameattr_of(store->graph->attributes, names, name);
    buffer_add(&part->names, is_pool ? SPAN(POOL_NAME) : name_text(names, name));
    buffer_add_byte(&part->names, '\n');
    buffer_add_byte(&part->kinds, is_pool ? KIND_UNKNOWN : (int)name_kind(names, name));
    for (unsigned channel = 0; channel < 3; channel++)
        buffer_add_byte(&part->colors, (int)color_channel(fill, channel));
    if (attributes)
        add_attributes(&part->attributes, number, attributes);
}

static void encode_name_part(void *context, size_t task) {
    const struct naming *naming = context;
    const struct dictionary_entry *entries = naming->store->outline->names->clean.entries;
    const uint32_t *used = naming->used.ids;
    struct name_part part = {0};
    for (size_t number = task * NAMES_A_TASK; number < naming->used.count && number / NAMES_A_TASK == task;
         number++) {
        if (number + 2 * LOOK_AHEAD < naming->used.count &&
            used[number + LOOK_AHEAD] != naming->store->pool_name) {
            __builtin_prefetch(&entries[used[number + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(entries[used[number + LOOK_AHEAD]].text);
        }
        add_name(&part, naming->store, number, used[number]);
    }
    naming->parts[task] = part;
}

static bool encode_names(struct naming *naming, struct buffer sections[SECTION_COUNT], unsigned jobs) {
    size_t count = (naming->used.count + NAMES_A_TASK - 1) / NAMES_A_TASK;
    naming->parts = array_new(count, sizeof *naming->parts);
    if (!naming->parts)
        return false;
    parallel_run(count, jobs, encode_name_part, naming);
    for (struct name_part *part = naming->parts; part < naming->parts + count; part++) {
        buffer_move(&sections[SECTION_NAMES], &part->names);
        buffer_move(&sections[SECTION_KINDS], &part->kinds);
        buffer_move(&sections[SECTION_COLORS], &part->colors);
        buffer_move(&sections[SECTION_ATTRIBUTES], &part->attributes);
    }
    if (sections[SECTION_ATTRIBUTES].length) {
        sections[SECTION_ATTRIBUTES].data[0] = '{';
        buffer_add_byte(&sections[SECTION_ATTRIBUTES], '}');
    }
    free(naming->parts);
    return true;
}

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void encode_head(const struct store *store, size_t name_count, struct buffer *out) {
    const struct profile *profile = store->graph->writing->profile;
    struct buffer notes = {0};
    buffer_printf(out,
                  "{\"frames\":%zu,\"names\":%zu,\"columns\":%s,\"decimals\":%u,\"reversed\":%s,\"chart\":%s",
                  store->outline->frame_count, name_count,
                  profile->differential ? "[\"after\",\"before\"]" : "[\"weight\"]", profile->decimals,
                  json_bool(profile->reversed), json_bool(profile->chart));
    buffer_add_string(out, ",\"unit\":");
    add_json_string(out, span_of(profile->unit));
    buffer_add_string(out, ",\"event\":");
    add_json_string(out, span_of(profile->event));
    for (unsigned column = 0; column < profile->tree.column_count; column++)
        buffer_printf(out, "%s\"%" PRIu64 "\"", column ? "," : ",\"unfiltered\":[",
                      profile_unfiltered_total(profile, column));
    buffer_add_string(out, "],\"notes\":");
    captions_add_notes(profile, &notes);
    if (store->outline == &store->pooled)
        buffer_add_string(&notes, POOL_NOTE);
    add_json_lines(out, buffer_span(&notes));
    buffer_add_byte(out, '}');
    out->failed |= notes.failed;
    buffer_destroy(&notes);
}

bool store_finish(struct store *store, struct buffer *out, unsigned jobs) {
    struct buffer sections[SECTION_COUNT] = {{0}};
    struct naming naming = {.store = store};
    bool finished =
        runs_join(store->runs, store->run_count, (size_t)store->pool_name + 1, sections, &naming.used) &&
        encode_names(&naming, sections, jobs);
    encode_head(store, naming.used.count, &sections[SECTION_HEAD]);
    for (size_t section = 0; section < SECTION_COUNT; section++)
        finished = finished && !sections[section].failed;
    finished = finished && sections_pack(sections, out, jobs);
    for (size_t section = 0; section < SECTION_COUNT; section++)
        buffer_destroy(&sections[section]);
    outline_destroy(&store->pooled);
    free(naming.used.ids);
    return finished && !out->failed;
}
