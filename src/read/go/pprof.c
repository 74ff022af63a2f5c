// pprof's profile.proto, as Go and many others write it. Samples list locations, leaf first; a location
// lists lines, innermost inlined call first; a line names a function. All refer to each other by id, come
// in any order, and have their strings in one table. Repeated numbers may be packed or not.
#include "base/id_map.h"
#include "read/go/protobuf.h"
#include "read/reader.h"

#include <inttypes.h>

enum { SAMPLE_TYPE = 1, SAMPLE = 2, MAPPING = 3, LOCATION = 4, FUNCTION = 5, STRING = 6, PERIOD_TYPE = 11 };
enum { COMMENT = 13, DEFAULT_SAMPLE_TYPE = 14, LAST_KNOWN_FIELD = 15 };
enum { ID = 1 }; // of a mapping, location or function
enum { TYPE_NAME = 1, TYPE_UNIT = 2, SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2, MAPPING_FILE = 5 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4, LINE_FUNCTION = 1, LINE_NUMBER = 2, FUNCTION_NAME = 2 };

enum { MOST_FRAMES_A_BYTE = 32 };

struct span_list {
    struct span *items;
    size_t count, capacity;
};

struct pprof {
    struct reading *reading;
    struct span content;
    struct span_list strings, types, locations;
    struct id_map mappings, functions; // to the string of the file or name
    struct id_map location_names;      // to where the names are in `names`
    struct id_list names;              // for each location: their count, then the names
    uint64_t default_type;
    size_t value_index;
    uint64_t frames_added;
    bool failed; // memory ran out
};

static void add_span(struct pprof *pprof, struct span_list *list, struct span item) {
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = item;
    else
        pprof->failed = true;
}

static bool fail_damaged(const struct pprof *pprof, const char *what) {
    reading_fail(pprof->reading, "the pprof data is truncated or damaged: %s", what);
    return false;
}

static bool index_tables(struct pprof *pprof) {
    struct cursor cursor = cursor_over(pprof->content);
    for (struct field field; next_field(&cursor, &field);) {
        if (field.number == STRING || field.number == SAMPLE_TYPE || field.number == LOCATION)
            add_span(pprof,
                     field.number == STRING     ? &pprof->strings
                     : field.number == LOCATION ? &pprof->locations
                                                : &pprof->types,
                     field.bytes);
        else if (field.number == MAPPING)
            id_map_insert(&pprof->mappings, varint_field(field.bytes, ID),
                          varint_field(field.bytes, MAPPING_FILE));
        else if (field.number == FUNCTION)
            id_map_insert(&pprof->functions, varint_field(field.bytes, ID),
                          varint_field(field.bytes, FUNCTION_NAME));
        else if (field.number == DEFAULT_SAMPLE_TYPE)
            pprof->default_type = field.value;
    }
    if (cursor.overrun)
        return fail_damaged(pprof, "a field runs past the end");
    return (pprof->types.count && pprof->strings.count && pprof->strings.items[0].length == 0) ||
           fail_damaged(pprof, "it has no sample types or no string table");
}

static struct span string_at(const struct pprof *pprof, uint64_t index) {
    if (index < pprof->strings.count)
        return pprof->strings.items[index];
    fail_damaged(pprof, "a string is missing");
    return SPAN("");
}

static struct span type_string(const struct pprof *pprof, size_t type, uint64_t field) {
    return string_at(pprof, varint_field(pprof->types.items[type], field));
}

static void set_unit(struct pprof *pprof) {
    static const char *const short_forms[][2] = {
        {"nanoseconds", "ns"}, {"microseconds", "us"}, {"milliseconds", "ms"}};
    struct span type = type_string(pprof, pprof->value_index, TYPE_NAME);
    struct span unit = type_string(pprof, pprof->value_index, TYPE_UNIT);
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        unit = span_is(unit, short_forms[i][0]) ? span_of(short_forms[i][1]) : unit;
    if (span_is(unit, "count") || unit.length == 0)
        unit = span_ends(type, "objects") ? SPAN("objects") : type.length ? type : SPAN("samples");
    struct buffer *both = buffer_clear(&pprof->reading->scratch);
    buffer_printf(both, "%.*s%c%.*s", SPAN_ARG(unit), '\0', SPAN_ARG(type));
    const char *text = buffer_string(both);
    profile_measure(pprof->reading->profile, text, 0, both->failed ? "" : text + strlen(text) + 1);
}

static bool choose_type(struct pprof *pprof) {
    struct reading *reading = pprof->reading;
    const char *asked = reading->options->event;
    struct span wanted = asked ? span_of(asked) : string_at(pprof, pprof->default_type);
    struct buffer *all = buffer_clear(&reading->scratch);
    pprof->value_index = asked ? NOT_FOUND : pprof->types.count - 1;
    for (size_t i = 0; i < pprof->types.count && all->length < MESSAGE_BYTES; i++) {
        struct span type = type_string(pprof, i, TYPE_NAME), unit = type_string(pprof, i, TYPE_UNIT);
        reading_describe(reading, "events", "--event %.*s (%.*s)", SPAN_ARG(type), SPAN_ARG(unit));
        buffer_printf(all, "%s%.*s", i ? ", " : "", SPAN_ARG(type));
        if (wanted.length && span_equal(type, wanted))
            pprof->value_index = i;
    }
    if (pprof->value_index == NOT_FOUND)
        return reading_fail(reading, "there is no sample type '%s'; the types are: %s", asked,
                            buffer_string(all));
    set_unit(pprof);
    return true;
}

static struct span string_by_id(const struct pprof *pprof, const struct id_map *map, uint64_t id) {
    const struct id_map_entry *entry = id_map_find(map, id);
    return string_at(pprof, entry ? entry->value : 0);
}

static uint32_t line_name(struct pprof *pprof, struct span line) {
    struct span name = string_by_id(pprof, &pprof->functions, varint_field(line, LINE_FUNCTION));
    int64_t number = pprof->reading->options->lines ? (int64_t)varint_field(line, LINE_NUMBER) : 0;
    if (number > 0) {
        buffer_printf(buffer_clear(&pprof->reading->scratch), "%.*s:%" PRId64, SPAN_ARG(name), number);
        name = buffer_span(&pprof->reading->scratch);
    }
    return reading_name(pprof->reading, name, KIND_UNKNOWN);
}

static uint32_t mapping_name(struct pprof *pprof, struct span location) {
    struct span file =
        span_basename(string_by_id(pprof, &pprof->mappings, varint_field(location, LOCATION_MAPPING)));
    buffer_printf(buffer_clear(&pprof->reading->scratch), "[%.*s]",
                  SPAN_ARG(file.length ? file : SPAN("unknown")));
    return reading_name(pprof->reading, buffer_span(&pprof->reading->scratch), KIND_UNKNOWN);
}

static void name_location(struct pprof *pprof, struct span location) {
    size_t start = pprof->names.count;
    struct cursor cursor = cursor_over(location);
    id_list_push(&pprof->names, 0);
    for (struct field field; next_field(&cursor, &field);)
        if (field.number == LOCATION_LINE)
            id_list_push(&pprof->names, line_name(pprof, field.bytes));
    if (pprof->names.count == start + 1)
        id_list_push(&pprof->names, mapping_name(pprof, location));
    if (pprof->names.failed)
        return;
    pprof->names.ids[start] = (uint32_t)(pprof->names.count - start - 1);
    id_map_insert(&pprof->location_names, varint_field(location, ID), start);
}

// Inlined calls let a small sample stand for a stack of any depth. Real profiles have about a frame a byte.
static bool push_location(struct pprof *pprof, uint64_t id) {
    const struct id_map_entry *entry = id_map_find(&pprof->location_names, id);
    if (!entry)
        return fail_damaged(pprof, "a sample's location is missing");
    const uint32_t *names = &pprof->names.ids[entry->value];
    for (uint32_t i = 1; i <= names[0]; i++)
        id_list_push(&pprof->reading->frames, names[i]);
    pprof->frames_added += names[0];
    return pprof->frames_added / MOST_FRAMES_A_BYTE <= pprof->content.length ||
           fail_damaged(pprof, "its inlined calls expand out of all proportion to its size");
}

static bool add_sample(struct pprof *pprof, struct span sample) {
    struct cursor cursor = cursor_over(sample);
    uint64_t weight = 0;
    size_t value_count = 0;
    for (struct field field; next_field(&cursor, &field);) {
        bool wanted = field.number == SAMPLE_LOCATIONS || field.number == SAMPLE_VALUES;
        for (struct cursor numbers = cursor_over(field.bytes); wanted && cursor_left(&numbers);) {
            uint64_t number = cursor_varint(&numbers);
            if (field.number == SAMPLE_VALUES)
                weight = value_count++ == pprof->value_index ? number : weight;
            else if (!push_location(pprof, number))
                return false;
        }
    }
    if (cursor.overrun || value_count != pprof->types.count)
        return fail_damaged(pprof, "a sample does not have a value for each type");
    if (weight > INT64_MAX)
        return reading_fail(pprof->reading,
                            "a sample's value is negative, as in the result of pprof -diff_base; "
                            "give both profiles instead: flamec --diff BEFORE AFTER");
    reading_add_frames(pprof->reading, weight, NULL);
    return !reading_fault(pprof->reading) && !pprof->reading->failed;
}

static bool ran_out(const struct pprof *pprof) {
    return (pprof->failed || pprof->mappings.failed || pprof->functions.failed ||
            pprof->location_names.failed || pprof->names.failed) &&
           !reading_fail(pprof->reading, OUT_OF_MEMORY);
}

static bool decode(struct pprof *pprof) {
    if (!index_tables(pprof) || ran_out(pprof) || !choose_type(pprof))
        return false;
    for (size_t i = 0; i < pprof->locations.count; i++)
        name_location(pprof, pprof->locations.items[i]);
    if (ran_out(pprof))
        return false;
    struct cursor cursor = cursor_over(pprof->content);
    for (struct field field; next_field(&cursor, &field);)
        if (field.number == SAMPLE && !add_sample(pprof, field.bytes))
            return false;
    return true;
}

static bool read_pprof(struct reading *reading) {
    struct buffer content = {0};
    struct pprof pprof = {.reading = reading};
    bool read = reading_load(reading, &content);
    pprof.content = buffer_span(&content);
    read = read && decode(&pprof);
    free(pprof.strings.items);
    free(pprof.types.items);
    free(pprof.locations.items);
    free(pprof.names.ids);
    id_map_destroy(&pprof.mappings);
    id_map_destroy(&pprof.functions);
    id_map_destroy(&pprof.location_names);
    buffer_destroy(&content);
    return read;
}

static bool is_plausible(struct field field) {
    if (field.number == 0 || field.number > LAST_KNOWN_FIELD)
        return false;
    if (field.number > FUNCTION && field.number != PERIOD_TYPE)
        return field.type == (field.number == STRING ? WIRE_BYTES : WIRE_VARINT) || field.number == COMMENT;
    struct cursor message = cursor_over(field.bytes);
    for (struct field inner; next_field(&message, &inner);)
        if (inner.number == 0 || inner.number > LAST_KNOWN_FIELD)
            return false;
    return field.type == WIRE_BYTES && !message.overrun;
}

// There is no magic number. The head must parse up to its cut-off last field, and hold what text does not.
static enum bid bid_pprof(struct span head) {
    enum { LEAST_FIELDS = 4 };
    struct cursor cursor = cursor_over(head);
    size_t fields = 0;
    for (struct field field; next_field(&cursor, &field); fields++)
        if (!is_plausible(field))
            return BID_NONE;
    bool is_binary = span_find_byte(head, '\0') != NOT_FOUND || span_find_byte(head, '\b') != NOT_FOUND;
    return fields >= LEAST_FIELDS && is_binary ? BID_LIKELY : BID_NONE;
}

const struct reader pprof_reader = {
    .format = {"pprof", "pprof's protobuf, from Go and others"},
    .bid = bid_pprof,
    .read = read_pprof,
    .honours = HONOURS_EVENT | HONOURS_LINES,
    .is_binary = true,
};
