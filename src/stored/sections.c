#include "stored/sections.h"

#include <stdio.h>

struct section_name {
    char text[48];
};

static struct section_name full_name(size_t metric, const char *name) {
    struct section_name full;
    if (metric == NO_METRIC)
        snprintf(full.text, sizeof full.text, "%s", name);
    else
        snprintf(full.text, sizeof full.text, "%zu.%s", metric, name);
    return full;
}

void sections_destroy(struct sections *sections) {
    for (size_t i = 0; i < sections->names.count; i++)
        buffer_destroy(&sections->items[i]);
    free(sections->items);
    dictionary_destroy(&sections->names);
    *sections = (struct sections){0};
}

struct buffer *sections_find(const struct sections *sections, size_t metric, const char *name) {
    struct section_name full = full_name(metric, name);
    uint32_t number = dictionary_find(&sections->names, span_of(full.text));
    return number == NO_ITEM ? NULL : &sections->items[number];
}

void sections_add(struct sections *sections, size_t metric, const char *name, struct buffer *bytes) {
    struct section_name full = full_name(metric, name);
    size_t count = sections->names.count;
    sections->failed |= bytes->failed;
    if (bytes->length && ARRAY_RESERVE(sections->items, sections->capacity, count + 1) &&
        dictionary_add(&sections->names, span_of(full.text), 0) != NO_ITEM) {
        sections->items[count] = *bytes;
    } else {
        sections->failed |= bytes->length > 0;
        buffer_destroy(bytes);
    }
    *bytes = (struct buffer){0};
}
