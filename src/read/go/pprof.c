// pprof's profile.proto, as Go and many others write it. A sample lists its locations, leaf first, and has a
// value for each sample type. Repeated numbers may be packed or not.
//
// Each sample type is a metric. The values of a delta profile may be negative: then the stacks that grew are
// drawn, and a note states the rest.
#include "base/text.h"
#include "read/go/pprof_frames.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TYPES = 256, MAX_LABELS = 64 };

struct sample_type {
    uint32_t series; // NO_ITEM for a name that an earlier type has
    bool is_count;
    bool has_counts; // the type before it counts the events that it measures, as alloc_objects does for
                     // alloc_space
};

struct pprof {
    struct reading *reading;
    struct pprof_tables tables;
    struct pprof_frames frames;
    struct sample_type types[MAX_TYPES];
    size_t main_type;
    uint64_t values[MAX_TYPES]; // of the sample in hand, in two's complement

    struct id_map debts; // from a stack and type to the size of its negative values, less those paid
    uint64_t negative_parts[MAX_TYPES];
};

// ---- Sample types

static struct span type_part(const struct pprof *pprof, size_t type, uint64_t part) {
    return pprof_string_field(&pprof->tables, pprof->tables.types.items[type], part);
}

static bool is_count(struct span unit) {
    return span_is(unit, "count") || unit.length == 0;
}

static struct span unit_of(const struct pprof *pprof, size_t type) {
    static const char *const short_forms[][2] = {
        {"nanoseconds", "ns"}, {"microseconds", "us"}, {"milliseconds", "ms"}};
    struct span name = type_part(pprof, type, TYPE_NAME), unit = type_part(pprof, type, TYPE_UNIT);
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        if (span_is(unit, short_forms[i][0]))
            return span_of(short_forms[i][1]);
    if (!is_count(unit))
        return unit;
    return span_ends(name, "objects") ? SPAN("objects") : name.length ? name : SPAN("samples");
}

static void declare_type(struct pprof *pprof, size_t index, uint64_t rank) {
    struct reading *reading = pprof->reading;
    struct sample_type *type = &pprof->types[index];
    type->is_count = is_count(type_part(pprof, index, TYPE_UNIT));
    type->has_counts = !type->is_count && index > 0 && pprof->types[index - 1].is_count;
    struct excerpt name = text_excerpt(type_part(pprof, index, TYPE_NAME)),
                   unit = text_excerpt(unit_of(pprof, index));
    struct excerpt count_unit = text_excerpt(unit_of(pprof, index - type->has_counts));
    struct excerpt count_title = text_excerpt(type_part(pprof, index - type->has_counts, TYPE_NAME));
    struct metric metric = {.name = name.text, .title = name.text, .unit = unit.text, .rank = rank};
    if (type->is_count || type->has_counts) {
        metric.count_unit = count_unit.text;
        metric.count_title = count_title.text;
    }
    type->series = builder_metric(reading->builder, &metric);
    for (size_t earlier = 0; earlier < index; earlier++)
        if (pprof->types[earlier].series == type->series)
            type->series = NO_ITEM;
    const char *stated_unit = builder_stated(reading->builder, type->series).unit;
    if (type->series != NO_ITEM && strcmp(stated_unit, unit.text) != 0)
        reading_fail(reading, "its joined profiles have %s in %s and in %s", name.text, stated_unit,
                     unit.text);
}

// The main type is the default one, or else the last. Those of a joined profile rank after the first one's.
static bool declare_types(struct pprof *pprof, uint64_t earlier_profiles) {
    const struct pprof_tables *tables = &pprof->tables;
    if (tables->types.count > MAX_TYPES)
        return reading_fail(pprof->reading, "it has more sample types than the limit of %d", MAX_TYPES);
    struct span preferred = pprof_string(tables, tables->singles[DEFAULT_SAMPLE_TYPE].value);
    pprof->main_type = tables->types.count - 1;
    for (size_t i = 0; i < tables->types.count; i++)
        if (preferred.length && span_equal(type_part(pprof, i, TYPE_NAME), preferred))
            pprof->main_type = i;
    for (size_t i = 0; i < tables->types.count; i++)
        declare_type(pprof, i, earlier_profiles * (MAX_TYPES + 1) + (i == pprof->main_type ? 0 : i + 1));
    return !pprof->reading->failed;
}

// ---- Samples

// Puts the sample's frames into the reading's, and its values into `values`.
static bool decode_sample(struct pprof *pprof, struct span sample) {
    struct cursor cursor = cursor_over(sample);
    size_t value_count = 0;
    pprof->reading->frames.count = 0;
    for (struct field field; next_field(&cursor, &field);) {
        struct cursor numbers = cursor_over(field.bytes);
        while (field.number == SAMPLE_LOCATIONS && cursor_left(&numbers))
            if (!pprof_frames_push(&pprof->frames, cursor_varint(&numbers)))
                return false;
        while (field.number == SAMPLE_VALUES && cursor_left(&numbers))
            pprof->values[value_count++ % MAX_TYPES] = cursor_varint(&numbers);
    }
    if (cursor.overrun || value_count != pprof->tables.types.count)
        return pprof_fail(&pprof->tables, "a sample does not have a value for each type");
    pprof_frames_prune(&pprof->frames);
    return true;
}

static uint32_t sample_labels(struct pprof *pprof, struct span sample) {
    struct label labels[MAX_LABELS];
    char numbers[MAX_LABELS][sizeof "-9223372036854775808"];
    size_t count = 0;
    struct cursor cursor = cursor_over(sample);
    for (struct field field; count < MAX_LABELS && next_field(&cursor, &field);) {
        if (field.number != SAMPLE_LABEL)
            continue;
        struct span value = pprof_string_field(&pprof->tables, field.bytes, LABEL_STRING);
        int64_t number = (int64_t)varint_field(field.bytes, LABEL_NUMBER);
        if (value.length == 0 && number) {
            snprintf(numbers[count], sizeof numbers[count], "%" PRId64, number);
            value = span_of(numbers[count]);
        }
        labels[count++] =
            (struct label){pprof_string_field(&pprof->tables, field.bytes, LABEL_KEY), value, false};
    }
    return count ? builder_labels(pprof->reading->builder, labels, count) : NO_LABELS;
}

// ---- Negative values

static bool has_negative_value(struct span sample) {
    struct cursor cursor = cursor_over(sample);
    for (struct field field; next_field(&cursor, &field);)
        for (struct cursor numbers = cursor_over(field.bytes);
             field.number == SAMPLE_VALUES && cursor_left(&numbers);)
            if (cursor_varint(&numbers) > INT64_MAX)
                return true;
    return false;
}

// A stack is known by its names alone, since addresses and labels differ between the sides of a difference.
static uint64_t stack_key(const struct reading *reading) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t key = 0;
    for (size_t i = 0; i < reading->frames.count; i++)
        key = (key + stable_hash(name_text(reading_names(reading), reading->frames.ids[i]))) * odd;
    return key;
}

static bool note_debts(struct pprof *pprof, struct span sample) {
    if (!has_negative_value(sample))
        return true;
    if (!decode_sample(pprof, sample))
        return false;
    uint64_t key = stack_key(pprof->reading);
    for (size_t type = 0; type < pprof->tables.types.count; type++) {
        uint64_t size = pprof->values[type] > INT64_MAX ? -pprof->values[type] : 0;
        struct id_map_entry *debt = id_map_insert(&pprof->debts, key + type, 0);
        if (!debt)
            return reading_fail(pprof->reading, OUT_OF_MEMORY);
        debt->value = saturating_add(debt->value, size);
        pprof->negative_parts[type] = saturating_add(pprof->negative_parts[type], size);
    }
    return true;
}

// Leaves what the sample in hand has beyond its stack's negative values.
static void pay_debts(struct pprof *pprof) {
    uint64_t key = stack_key(pprof->reading);
    for (size_t type = 0; type < pprof->tables.types.count; type++) {
        uint64_t value = pprof->values[type] > INT64_MAX ? 0 : pprof->values[type];
        struct id_map_entry *debt = id_map_find(&pprof->debts, key + type);
        uint64_t paid = !debt ? 0 : debt->value < value ? debt->value : value;
        if (debt)
            debt->value -= paid;
        pprof->negative_parts[type] -= paid;
        pprof->values[type] = value - paid;
    }
}

static void report_negative_parts(struct pprof *pprof) {
    struct reading *reading = pprof->reading;
    for (size_t type = 0; type < pprof->tables.types.count; type++) {
        uint32_t series = pprof->types[type].series;
        if (pprof->negative_parts[type] == 0 || !builder_wants(reading->builder, series))
            continue;
        struct buffer *note = buffer_clear(&reading->scratch);
        buffer_add_string(note, "Only growth is drawn. Other stacks are negative, by ");
        buffer_add_grouped(note, pprof->negative_parts[type], 0);
        buffer_printf(note, " %s in all.", builder_stated(reading->builder, series).unit);
        builder_metric_note(reading->builder, series, buffer_span(note));
        if (type == pprof->main_type || reading->builder->wants.metric)
            reading_warn(reading, "%s", buffer_string(note));
    }
}

// ---- The input

static bool add_sample(struct pprof *pprof, struct span message) {
    struct reading *reading = pprof->reading;
    if (!decode_sample(pprof, message))
        return false;
    if (pprof->debts.count)
        pay_debts(pprof);
    struct sample sample = {.node = reading_take_frames(reading)};
    if (reading->builder->wants.labels)
        sample.labels = sample_labels(pprof, message);
    for (size_t i = 0; i < pprof->tables.types.count; i++) {
        const struct sample_type *type = &pprof->types[i];
        sample.weight = pprof->values[i];
        sample.count = type->is_count || type->has_counts ? pprof->values[i - type->has_counts] : 0;
        builder_sample(reading->builder, type->series, sample);
    }
    return !reading_fault(reading) && !reading->failed;
}

static bool for_each_sample(struct pprof *pprof, bool (*visit)(struct pprof *, struct span)) {
    struct cursor cursor = cursor_over(pprof->tables.content);
    for (struct field field; next_field(&cursor, &field);)
        if (field.number == SAMPLE && !visit(pprof, field.bytes))
            return false;
    return true;
}

static void state_span(const struct pprof *pprof) {
    uint64_t start = pprof->tables.singles[TIME_NANOS].value,
             duration = pprof->tables.singles[DURATION_NANOS].value;
    if (start && duration && start < LATEST_TIME && duration < LATEST_TIME)
        builder_span(pprof->reading->builder, window_of((int64_t)start, duration));
}

// Returns the series of the profile's main type, or NO_ITEM after a failure.
static uint32_t read_one_profile(struct reading *reading, struct span *input, uint64_t earlier_profiles) {
    struct pprof pprof = {.reading = reading, .tables.reading = reading};
    pprof.frames.tables = &pprof.tables;
    bool read = pprof_tables_take(&pprof.tables, input) && declare_types(&pprof, earlier_profiles) &&
                pprof_frames_index(&pprof.frames) && for_each_sample(&pprof, note_debts) &&
                for_each_sample(&pprof, add_sample);
    if (read) {
        state_span(&pprof);
        report_negative_parts(&pprof);
    }
    id_map_destroy(&pprof.debts);
    pprof_frames_destroy(&pprof.frames);
    pprof_tables_destroy(&pprof.tables);
    return read ? pprof.types[pprof.main_type].series : NO_ITEM;
}

static bool read_pprof(struct reading *reading) {
    struct buffer content = {0};
    if (reading_load(reading, &content)) {
        struct span input = buffer_span(&content);
        uint32_t first = read_one_profile(reading, &input, 0);
        for (uint64_t earlier = 1; input.length && !reading->failed && !reading_fault(reading); earlier++) {
            uint32_t series = read_one_profile(reading, &input, earlier);
            if (series != first && series != NO_ITEM && !reading->builder->wants.metric)
                reading_warn(reading, "a profile of another kind is joined to the first; --event %s draws it",
                             builder_stated(reading->builder, series).name);
        }
    }
    buffer_destroy(&content);
    return !reading->failed;
}

// ---- Detection

static bool has_known_form(struct field field) {
    if (field.number > FUNCTION && field.number != PERIOD_TYPE)
        return field.type == (field.number == STRING ? WIRE_BYTES : WIRE_VARINT) || field.number == COMMENT;
    struct cursor message = cursor_over(field.bytes);
    for (struct field inner; next_field(&message, &inner);)
        if (inner.number == 0)
            return false;
    return field.type == WIRE_BYTES && !message.overrun;
}

// There is no magic number. The head must parse up to its cut-off last field, be mostly fields that pprof
// defines, and hold what text does not.
static enum bid bid_pprof(struct span head) {
    enum { LEAST_FIELDS = 4 };
    struct cursor cursor = cursor_over(head);
    size_t known = 0, unknown = 0;
    for (struct field field; next_field(&cursor, &field);) {
        if (field.number >= PROFILE_FIELDS)
            unknown++;
        else if (field.number && has_known_form(field))
            known++;
        else
            return BID_NONE;
    }
    bool is_binary = span_find_byte(head, '\0') != NOT_FOUND || span_find_byte(head, '\b') != NOT_FOUND;
    return known >= LEAST_FIELDS && known > unknown && is_binary ? BID_LIKELY : BID_NONE;
}

const struct reader pprof_reader = {
    .format = {"pprof", "pprof's protobuf, from Go and others"},
    .bid = bid_pprof,
    .read = read_pprof,
    .honours = HONOURS_LINES,
    .is_binary = true,
};
