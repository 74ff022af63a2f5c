// Each struct is assigned whole, and then given its own copy of all that it owns. So ids stay as they are.
#include "profile/copy.h"

// NULL stays NULL.
static void *copy_array(const void *items, size_t count, size_t item_size, bool *failed) {
    void *copy = items ? array_new(count, item_size) : NULL;
    if (copy)
        memcpy(copy, items, count * item_size);
    *failed |= items && !copy;
    return copy;
}

#define OWN_ARRAY(array, count, failed) ((array) = copy_array(array, count, sizeof *(array), failed))

static void own_buffer(struct buffer *buffer, bool *failed) {
    struct span bytes = buffer_span(buffer);
    *buffer = (struct buffer){0};
    buffer_add(buffer, bytes);
    *failed |= buffer->failed;
}

static void own_dictionary(struct dictionary *dictionary, bool *failed) {
    struct dictionary from = *dictionary;
    *dictionary = (struct dictionary){0};
    for (uint32_t entry = 0; entry < from.count; entry++)
        dictionary_add(dictionary, dictionary_key(&from, entry), from.entries[entry].value);
    *failed |= dictionary->failed;
}

static void own_rows(struct series *series, bool *failed) {
    size_t count = series->row_capacity = series->row_count;
    OWN_ARRAY(series->nodes, count, failed);
    OWN_ARRAY(series->weights, count, failed);
    OWN_ARRAY(series->labels, count, failed);
    OWN_ARRAY(series->billionths, count, failed);
    OWN_ARRAY(series->counts, count, failed);
    OWN_ARRAY(series->durations, count, failed);
    OWN_ARRAY(series->places, count, failed);
    OWN_ARRAY(series->times, count, failed);
}

static void own_series(struct profile *profile, struct series *series, bool *failed) {
    series->metric = profile_keep_metric(profile, &series->metric);
    own_buffer(&series->notes, failed);
    own_rows(series, failed);
    if (series->removed_rows)
        series_drop_index(series->removed_rows);
    OWN_ARRAY(series->removed_rows, 1, failed);
    if (series->removed_rows)
        own_rows(series->removed_rows, failed);
}

static void own_texts(struct profile *copy, bool *failed) {
    own_dictionary(&copy->names.clean, failed);
    own_dictionary(&copy->names.repaired, failed);
    own_buffer(&copy->names.key, failed);
    own_dictionary(&copy->labels.sets, failed);
    own_buffer(&copy->labels.text, failed);
    own_buffer(&copy->notes, failed);
    own_buffer(&copy->info, failed);
    copy->texts = (struct dictionary){0};
    copy->skipped.first_input = profile_keep_text(copy, copy->skipped.first_input);
    if (copy->stored_view.group_by)
        copy->stored_view.group_by = profile_keep_text(copy, copy->stored_view.group_by);
}

bool profile_copy(struct profile *copy, struct profile *from) {
    bool failed = false;
    profile_drop_indexes(from);
    *copy = *from;
    own_texts(copy, &failed);
    copy->tree.node_capacity = copy->tree.node_count;
    OWN_ARRAY(copy->tree.nodes, copy->tree.node_count, &failed);
    copy->pause_capacity = copy->pause_count;
    OWN_ARRAY(copy->pauses, copy->pause_count, &failed);
    OWN_ARRAY(copy->series, copy->series_count, &failed);
    copy->series_capacity = copy->series_count = copy->series ? copy->series_count : 0;
    for (size_t i = 0; i < copy->series_count; i++)
        own_series(copy, &copy->series[i], &failed);
    return !failed && !copy->texts.failed;
}
