#include "profile/labels.h"

#include "base/text.h"

enum { ROOT_MARK = '^', PLAIN_MARK = '=' };

void label_sets_destroy(struct label_sets *sets) {
    dictionary_destroy(&sets->sets);
    buffer_destroy(&sets->text);
}

// A value may become a frame, so its semicolons become colons, as in other frames' names.
static void add_part(struct buffer *out, struct span text) {
    size_t start = out->length;
    text_add_clean(out, text);
    for (size_t i = start; i < out->length; i++)
        if (out->data[i] == ';')
            out->data[i] = ':';
    buffer_add_byte(out, '\t');
}

void labels_add(struct label_sets *sets, struct label label) {
    if (label.key.length == 0 || label.value.length == 0)
        return;
    buffer_add_byte(&sets->text, label.is_root ? ROOT_MARK : PLAIN_MARK);
    add_part(&sets->text, label.key);
    add_part(&sets->text, label.value);
    sets->has_roots |= label.is_root;
}

static uint32_t intern(struct label_sets *sets, struct span text) {
    if (text.length == 0)
        return NO_LABELS;
    uint32_t entry = dictionary_find_or_add(&sets->sets, text, 0);
    return entry == NO_ITEM ? NO_LABELS : entry + 1;
}

uint32_t labels_end_set(struct label_sets *sets) {
    sets->sets.failed |= sets->text.failed;
    uint32_t set = intern(sets, buffer_span(&sets->text));
    buffer_clear(&sets->text);
    return set;
}

uint32_t *label_sets_import(struct label_sets *into, const struct label_sets *from) {
    uint32_t *map = array_new(label_sets_count(from), sizeof *map);
    for (uint32_t set = 0; map && set < label_sets_count(from); set++)
        map[set] = intern(into, labels_text(from, set));
    into->has_roots |= from->has_roots;
    return map;
}

bool labels_next(struct span *text, struct label *label) {
    if (text->length == 0)
        return false;
    label->is_root = text->at[0] == ROOT_MARK;
    label->key = span_from(span_cut(text, '\t'), 1);
    label->value = span_cut(text, '\t');
    return true;
}

static bool parts_name_from_number(char c) {
    return c && strchr("-_#.:/ ", c);
}

static struct span pool_of(struct span thread) {
    struct span pool = thread;
    if (span_take_last(&pool, is_digit).length)
        span_take_last(&pool, parts_name_from_number);
    return pool.length ? pool : thread;
}

static struct span stated_value(struct span text, struct span key) {
    for (struct label label; labels_next(&text, &label);)
        if (span_equal(label.key, key))
            return label.value;
    return SPAN("");
}

struct span labels_value(struct span text, struct span key) {
    struct span value = stated_value(text, key);
    if (value.length == 0 && span_is(key, LABEL_POOL))
        return pool_of(stated_value(text, SPAN(LABEL_THREAD)));
    return value;
}

bool label_sets_have(const struct label_sets *sets, struct span key) {
    for (uint32_t set = 0; set < label_sets_count(sets); set++)
        if (labels_value(labels_text(sets, set), key).length)
            return true;
    return false;
}

// Where threads are root frames by default, --pid marks even a process that is not known, as -?.
struct id_options id_options_for(const struct label_sets *sets) {
    bool threads = label_sets_have(sets, SPAN(LABEL_THREAD));
    bool pid = label_sets_have(sets, SPAN(LABEL_PID)), tid = label_sets_have(sets, SPAN(LABEL_TID));
    return (struct id_options){threads, threads && (pid || (tid && sets->has_roots)),
                               threads && (pid || tid)};
}

static int compare_entries(const void *left, const void *right) {
    const struct dictionary_entry *a = left, *b = right;
    return strcmp(a->text, b->text);
}

void label_sets_list_keys(const struct label_sets *sets, struct dictionary *keys) {
    for (uint32_t set = 0; set < label_sets_count(sets); set++) {
        struct span text = labels_text(sets, set);
        for (struct label label; labels_next(&text, &label);) {
            if (!span_is(label.key, LABEL_RUN))
                dictionary_find_or_add(keys, label.key, 0);
            if (span_is(label.key, LABEL_THREAD))
                dictionary_find_or_add(keys, SPAN(LABEL_POOL), 0);
        }
    }
    if (keys->count > 1)
        qsort(keys->entries, keys->count, sizeof *keys->entries, compare_entries);
    hash_index_clear(&keys->index);
    dictionary_reindex(keys);
}
