// pprof's profile.proto, as Go and many others write it. A sample lists its locations, leaf first, and has a
// value for each sample type. Repeated numbers may be packed or not.
//
// The values of a delta profile may be negative. What grew is drawn, and a note states the rest.
#include "read/go/pprof_frames.h"

enum { TYPE_NAME = 1, TYPE_UNIT = 2, SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2 };

// What lasts from one joined profile to the next.
struct drawn {
    struct span type, unit;
    uint64_t negative_part;
};

struct pprof {
    struct reading *reading;
    struct pprof_tables tables;
    struct pprof_frames frames;
    struct drawn *drawn;
    size_t value_index;
};

static void set_unit(struct reading *reading, struct span type, struct span unit) {
    static const char *const short_forms[][2] = {
        {"nanoseconds", "ns"}, {"microseconds", "us"}, {"milliseconds", "ms"}};
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        unit = span_is(unit, short_forms[i][0]) ? span_of(short_forms[i][1]) : unit;
    if (span_is(unit, "count") || unit.length == 0)
        unit = span_ends(type, "objects") ? SPAN("objects") : type.length ? type : SPAN("samples");
    struct buffer *both = buffer_clear(&reading->scratch);
    buffer_printf(both, "%.*s%c%.*s", SPAN_ARG(unit), '\0', SPAN_ARG(type));
    const char *text = buffer_string(both);
    profile_measure(reading->profile, text, 0, both->failed ? "" : text + strlen(text) + 1);
}

static bool choose_type(struct pprof *pprof) {
    struct reading *reading = pprof->reading;
    const struct pprof_tables *tables = &pprof->tables;
    struct drawn *drawn = pprof->drawn;
    bool is_settled = drawn->type.at;
    struct span wanted =
        is_settled ? drawn->type : pprof_string(tables, tables->singles[DEFAULT_SAMPLE_TYPE].value);
    struct buffer *all = buffer_clear(&reading->scratch);
    pprof->value_index = is_settled ? NOT_FOUND : tables->types.count - 1;
    for (size_t i = 0; i < tables->types.count && all->length < MESSAGE_BYTES; i++) {
        struct span type = pprof_string_field(tables, tables->types.items[i], TYPE_NAME);
        struct span unit = pprof_string_field(tables, tables->types.items[i], TYPE_UNIT);
        reading_describe(reading, "events", "--event %.*s (%.*s)", SPAN_ARG(type), SPAN_ARG(unit));
        buffer_printf(all, "%s%.*s", i ? ", " : "", SPAN_ARG(type));
        if (wanted.length && span_equal(type, wanted))
            pprof->value_index = i;
    }
    if (pprof->value_index == NOT_FOUND)
        return reading_fail(reading, "there is no sample type '%.*s'; the types are: %s", SPAN_ARG(wanted),
                            buffer_string(all));
    drawn->type = pprof_string_field(tables, tables->types.items[pprof->value_index], TYPE_NAME);
    drawn->unit = pprof_string_field(tables, tables->types.items[pprof->value_index], TYPE_UNIT);
    set_unit(reading, drawn->type, drawn->unit);
    return true;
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
            else if (!pprof_frames_push(&pprof->frames, number))
                return false;
        }
    }
    if (cursor.overrun || value_count != pprof->tables.types.count)
        return pprof_fail(&pprof->tables, "a sample does not have a value for each type");
    if (weight > INT64_MAX) {
        pprof->drawn->negative_part = saturating_add(pprof->drawn->negative_part, -weight);
        weight = 0;
    }
    pprof_frames_prune(&pprof->frames);
    reading_add_frames(pprof->reading, weight, NULL);
    return !reading_fault(pprof->reading) && !pprof->reading->failed;
}

static bool read_one_profile(struct reading *reading, struct span *input, struct drawn *drawn) {
    struct pprof pprof = {.reading = reading, .tables.reading = reading, .drawn = drawn};
    pprof.frames.tables = &pprof.tables;
    bool read =
        pprof_tables_take(&pprof.tables, input) && choose_type(&pprof) && pprof_frames_index(&pprof.frames);
    struct cursor cursor = cursor_over(span_head(*input, 0));
    if (read)
        cursor = cursor_over(pprof.tables.content);
    for (struct field field; read && next_field(&cursor, &field);)
        read = field.number != SAMPLE || add_sample(&pprof, field.bytes);
    pprof_frames_destroy(&pprof.frames);
    pprof_tables_destroy(&pprof.tables);
    return read;
}

static void report_negative_part(struct reading *reading, const struct drawn *drawn) {
    struct buffer *amount = buffer_clear(&reading->scratch);
    buffer_add_grouped(amount, drawn->negative_part, 0);
    buffer_printf(amount, " %.*s", SPAN_ARG(drawn->unit));
    reading_warn(reading, "drew only what grew; the negative values add up to -%s", buffer_string(amount));
    reading_note(reading, "Only growth is drawn; other stacks shrank by %s.", buffer_string(amount));
}

static bool read_pprof(struct reading *reading) {
    struct buffer content = {0};
    struct drawn drawn = {0};
    if (reading->options->event)
        drawn.type = span_of(reading->options->event);
    bool read = reading_load(reading, &content);
    struct span input = buffer_span(&content);
    do
        read = read && read_one_profile(reading, &input, &drawn);
    while (read && input.length);
    if (read && drawn.negative_part)
        report_negative_part(reading, &drawn);
    buffer_destroy(&content);
    return read;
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
    .honours = HONOURS_EVENT | HONOURS_LINES,
    .is_binary = true,
};
