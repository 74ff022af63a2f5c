#include "view/namesakes.h"

#include "profile/rebuild.h"

// A frame that knows the file of its function.
struct definition {
    struct span text, file;
    uint32_t first_line;
    uint32_t name;
};

static size_t shared_ending(struct span a, struct span b) {
    size_t length = 0;
    while (length < a.length && length < b.length &&
           a.at[a.length - 1 - length] == b.at[b.length - 1 - length])
        length++;
    return length;
}

// From the last byte backwards, so that the paths that end most alike become neighbours.
static int compare_endings(struct span a, struct span b) {
    size_t shared = shared_ending(a, b);
    if (shared == a.length || shared == b.length)
        return (a.length > b.length) - (a.length < b.length);
    return (unsigned char)a.at[a.length - 1 - shared] - (unsigned char)b.at[b.length - 1 - shared];
}

static int compare_definitions(const void *left, const void *right) {
    const struct definition *a = left, *b = right;
    int order = span_compare(a->text, b->text);
    order = order ? order : compare_endings(a->file, b->file);
    return order ? order : (a->first_line > b->first_line) - (a->first_line < b->first_line);
}

// The fewest whole parts at the end of the path that hold more than `shared` bytes.
static struct span telling_part(struct span path, size_t shared) {
    size_t slash = shared < path.length ? span_find_last_byte(span_head(path, path.length - shared - 1), '/')
                                        : NOT_FOUND;
    return slash == NOT_FOUND ? path : span_from(path, slash + 1);
}

struct telling {
    struct profile *profile;
    const struct definition *all, *end;
    uint32_t *name_map; // made when the first name changes
    struct buffer text;
};

static bool have_name_map(struct telling *telling) {
    size_t count = names_count(&telling->profile->names);
    if (telling->name_map)
        return true;
    telling->name_map = array_new(count, sizeof *telling->name_map);
    for (uint32_t name = 0; telling->name_map && name < count; name++)
        telling->name_map[name] = name;
    if (!telling->name_map)
        profile_fail(telling->profile, OUT_OF_MEMORY);
    profile_restore_name_index(telling->profile);
    return telling->name_map;
}

// The definitions from `first` up to `end` are those of one function.
static void tell_apart(struct telling *telling, const struct definition *first,
                       const struct definition *end) {
    bool like_previous = first > telling->all && span_equal(first[-1].text, first->text);
    bool like_next = end < telling->end && span_equal(end->text, first->text);
    if ((!like_previous && !like_next) || !have_name_map(telling))
        return;
    size_t before = like_previous ? shared_ending(first[-1].file, first->file) : 0;
    size_t after = like_next ? shared_ending(end->file, first->file) : 0;
    struct span path = telling_part(first->file, before > after ? before : after);
    struct names *names = &telling->profile->names;
    struct span shown = name_shown(names, first->name);
    buffer_printf(buffer_clear(&telling->text), "%.*s (%.*s:%u)%.*s", SPAN_ARG(shown), SPAN_ARG(path),
                  (unsigned)first->first_line, SPAN_ARG(span_from(first->text, shown.length)));
    for (const struct definition *one = first; one < end; one++) {
        struct origin origin = name_origin(names, one->name);
        telling->name_map[one->name] =
            names_intern_at(names, buffer_span(&telling->text), name_kind(names, one->name), &origin);
    }
}

// Only frames that are in the tree count: a name that has been replaced stays among the names.
static struct definition *list_definitions(const struct profile *profile, size_t *count) {
    const struct names *names = &profile->names;
    struct definition *definitions = array_new(names_count(names), sizeof *definitions);
    bool *seen = array_new(names_count(names), sizeof *seen);
    for (size_t node = 1; definitions && seen && node < profile->tree.node_count; node++) {
        uint32_t name = profile->tree.nodes[node].name;
        if (seen[name])
            continue;
        seen[name] = true;
        struct origin origin = name_origin(names, name);
        if (origin.first_line && origin.file.length)
            definitions[(*count)++] =
                (struct definition){name_text(names, name), origin.file, origin.first_line, name};
    }
    if (!seen) {
        free(definitions);
        definitions = NULL;
    }
    free(seen);
    return definitions;
}

void profile_tell_namesakes_apart(struct profile *profile) {
    if (!profile->names.has_definitions)
        return;
    size_t count = 0;
    struct definition *definitions = list_definitions(profile, &count);
    if (!definitions) {
        profile_fail(profile, OUT_OF_MEMORY);
        return;
    }
    qsort(definitions, count, sizeof *definitions, compare_definitions);
    struct telling telling = {.profile = profile, .all = definitions, .end = definitions + count};
    for (const struct definition *first = definitions, *end = first; first < telling.end; first = end) {
        while (end < telling.end && span_equal(end->text, first->text) && span_equal(end->file, first->file))
            end++;
        tell_apart(&telling, first, end);
    }
    if (telling.text.failed)
        profile_fail(profile, OUT_OF_MEMORY);
    if (telling.name_map)
        rebuild_with_names(profile, telling.name_map);
    buffer_destroy(&telling.text);
    free(telling.name_map);
    free(definitions);
}
