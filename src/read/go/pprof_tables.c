#include "read/go/pprof_tables.h"

void pprof_tables_destroy(struct pprof_tables *tables) {
    free(tables->strings.items);
    free(tables->types.items);
    free(tables->mappings.items);
    free(tables->locations.items);
    free(tables->functions.items);
    id_map_destroy(&tables->mapping_places);
    id_map_destroy(&tables->function_places);
}

bool pprof_fail(const struct pprof_tables *tables, const char *damage) {
    return reading_fail(tables->reading, "the pprof data is truncated or damaged: %s", damage);
}

static void add_item(struct pprof_tables *tables, struct span_list *list, struct span item) {
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = item;
    else
        reading_fail(tables->reading, OUT_OF_MEMORY);
}

static void add_entry(struct pprof_tables *tables, struct span_list *list, struct id_map *places,
                      struct span entry) {
    if (!id_map_insert(places, varint_field(entry, ENTRY_ID), list->count))
        reading_fail(tables->reading, OUT_OF_MEMORY);
    add_item(tables, list, entry);
}

static bool is_single(uint64_t number) {
    return number > STRING && number < PROFILE_FIELDS && number != COMMENT;
}

static void add_field(struct pprof_tables *tables, struct field field) {
    if (field.number == STRING)
        add_item(tables, &tables->strings, field.bytes);
    else if (field.number == SAMPLE_TYPE)
        add_item(tables, &tables->types, field.bytes);
    else if (field.number == LOCATION)
        add_item(tables, &tables->locations, field.bytes);
    else if (field.number == MAPPING)
        add_entry(tables, &tables->mappings, &tables->mapping_places, field.bytes);
    else if (field.number == FUNCTION)
        add_entry(tables, &tables->functions, &tables->function_places, field.bytes);
    else if (is_single(field.number))
        tables->singles[field.number] = field;
}

// Whether the field would be a second one of its kind, once the tables look complete.
static bool may_start_profile(const struct pprof_tables *tables, struct field field, uint64_t last_number) {
    if (tables->types.count == 0 || tables->strings.count < 2)
        return false;
    if (is_single(field.number))
        return tables->singles[field.number].number;
    return (field.number == SAMPLE_TYPE && last_number != SAMPLE_TYPE) ||
           (field.number == STRING && field.bytes.length == 0);
}

// A profile has a sample type, and its first string is empty.
static bool holds_profile(struct cursor rest) {
    bool has_type = false, has_strings = false;
    for (struct field field; !(has_type && has_strings) && next_field(&rest, &field);) {
        if (field.number == STRING && !has_strings && field.bytes.length)
            return false;
        has_type |= field.number == SAMPLE_TYPE;
        has_strings |= field.number == STRING;
    }
    return has_type && has_strings;
}

// Nothing marks where a message ends. Read as one, joined profiles would use each other's strings.
bool pprof_tables_take(struct pprof_tables *tables, struct span *input) {
    // Each look for another profile may scan far, and a real one is found within the first few.
    enum { MOST_LOOKS = 64 };
    struct cursor cursor = cursor_over(*input), rest = cursor;
    uint64_t last_number = 0, looks = 0;
    for (struct field field; next_field(&cursor, &field) && !tables->reading->failed; rest = cursor) {
        if (may_start_profile(tables, field, last_number) && looks++ < MOST_LOOKS && holds_profile(rest))
            break;
        add_field(tables, field);
        last_number = field.number;
    }
    tables->content = span_head(*input, input->length - cursor_left(&rest));
    *input = span_from(*input, tables->content.length);
    if (cursor.overrun)
        return pprof_fail(tables, "a field runs past the end");
    if (tables->types.count == 0 || tables->strings.count == 0 || tables->strings.items[0].length)
        return pprof_fail(tables, "it has no sample types or no string table");
    return !tables->reading->failed;
}

struct span pprof_string(const struct pprof_tables *tables, uint64_t index) {
    if (index < tables->strings.count)
        return tables->strings.items[index];
    pprof_fail(tables, "a string is missing");
    return SPAN("");
}

static struct span find_entry(const struct span_list *list, const struct id_map *places, uint64_t id) {
    const struct id_map_entry *place = id_map_find(places, id);
    return place ? list->items[place->value] : SPAN("");
}

struct span pprof_mapping(const struct pprof_tables *tables, uint64_t id) {
    return find_entry(&tables->mappings, &tables->mapping_places, id);
}

struct span pprof_function(const struct pprof_tables *tables, uint64_t id) {
    return find_entry(&tables->functions, &tables->function_places, id);
}
