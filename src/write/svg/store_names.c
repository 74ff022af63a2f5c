#include "write/svg/store_names.h"

#include "base/parallel.h"
#include "stored/format.h"
#include "stored/pool.h"
#include "write/escape.h"
#include "write/svg/nameattr.h"

enum { POOL_COLOR = 0xd4d0c8, NAMES_A_TASK = 8192, LOOK_AHEAD = 8 };

// What one task makes of its share of the names.
struct name_part {
    struct buffer names, kinds, colors, attributes;
};

struct naming {
    const struct encoder *encoder;
    const struct graph *graph;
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

static void add_name(struct name_part *part, const struct naming *naming, size_t number, uint32_t name) {
    const struct names *names = &naming->encoder->profile->names;
    bool is_pool = name == naming->encoder->pool_name;
    color fill = is_pool ? POOL_COLOR : fill_of_name(&naming->graph->fills, name);
    json_t *attributes = is_pool ? NULL : nameattr_of(naming->graph->attributes, names, name);
    buffer_add(&part->names, is_pool ? SPAN(POOL_NAME) : name_key(names, name));
    buffer_add_byte(&part->names, '\n');
    buffer_add_byte(&part->kinds,
                    is_pool ? KIND_UNKNOWN
                            : (int)name_kind(names, name) | (name_is_library(names, name) ? IS_LIBRARY : 0));
    for (unsigned channel = 0; channel < 3; channel++)
        buffer_add_byte(&part->colors, (int)color_channel(fill, channel));
    if (attributes)
        add_attributes(&part->attributes, number, attributes);
}

static void encode_name_part(void *context, size_t task) {
    const struct naming *naming = context;
    const struct dictionary_entry *entries = naming->encoder->profile->names.clean.entries;
    const struct id_list *used = &naming->encoder->used_names;
    struct name_part part = {0};
    for (size_t number = task * NAMES_A_TASK; number < used->count && number / NAMES_A_TASK == task;
         number++) {
        if (number + 2 * LOOK_AHEAD < used->count &&
            used->ids[number + LOOK_AHEAD] != naming->encoder->pool_name) {
            __builtin_prefetch(&entries[used->ids[number + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(entries[used->ids[number + LOOK_AHEAD]].text);
        }
        add_name(&part, naming, number, used->ids[number]);
    }
    naming->parts[task] = part;
}

struct made_name {
    struct span text;
    uint32_t name;
};

static int compare_made_names(const void *left, const void *right) {
    const struct made_name *a = left, *b = right;
    return span_compare(a->text, b->text);
}

// In the order of their text, which no thread count changes.
static bool add_made_names(struct id_list *used, const struct selection *selection) {
    const struct id_list *made = &selection->made_names;
    bool *is_listed = array_new(names_count(selection->names) + 1, sizeof *is_listed);
    struct made_name *missing = is_listed ? array_new(made->count, sizeof *missing) : NULL;
    size_t count = 0;
    for (size_t i = 0; missing && i < used->count; i++)
        is_listed[used->ids[i]] = true;
    for (size_t i = 0; missing && i < made->count; i++)
        if (!is_listed[made->ids[i]]) {
            is_listed[made->ids[i]] = true;
            missing[count++] = (struct made_name){name_key(selection->names, made->ids[i]), made->ids[i]};
        }
    if (count)
        qsort(missing, count, sizeof *missing, compare_made_names);
    for (size_t i = 0; i < count; i++)
        id_list_push(used, missing[i].name);
    bool added = missing && !used->failed;
    free(missing);
    free(is_listed);
    return added;
}

bool add_name_sections(struct encoder *encoder, const struct graph *graph, bool adds_made_names,
                       unsigned jobs) {
    const struct selection *shown = &graph->writing->selection;
    if (adds_made_names && shown->made_names.count && !add_made_names(&encoder->used_names, shown))
        return false;
    size_t name_count = encoder->used_names.count,
           task_count = (name_count + NAMES_A_TASK - 1) / NAMES_A_TASK;
    struct naming naming = {encoder, graph, array_new(task_count, sizeof *naming.parts)};
    if (!naming.parts)
        return false;
    parallel_run(task_count, jobs, encode_name_part, &naming);
    struct name_part all = {0};
    for (struct name_part *part = naming.parts; part < naming.parts + task_count; part++) {
        buffer_move(&all.names, &part->names);
        buffer_move(&all.kinds, &part->kinds);
        buffer_move(&all.colors, &part->colors);
        buffer_move(&all.attributes, &part->attributes);
    }
    free(naming.parts);
    if (all.attributes.length) {
        all.attributes.data[0] = '{';
        buffer_add_byte(&all.attributes, '}');
    }
    sections_add(&encoder->sections, NO_METRIC, "names", &all.names);
    sections_add(&encoder->sections, NO_METRIC, "kinds", &all.kinds);
    sections_add(&encoder->sections, NO_METRIC, "colors", &all.colors);
    sections_add(&encoder->sections, NO_METRIC, "attributes", &all.attributes);
    return !encoder->sections.failed;
}
