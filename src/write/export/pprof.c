// pprof's profile.proto. Each metric is a sample type, after another for its counts if it has any, as in Go's
// own profiles. Labels stay labels. Of times, the format holds only the recording's start and length.
//
// A message's fields may come in any order, so each location, function and mapping is written when it is
// first needed, and the strings come last.
#include "base/id_map.h"
#include "io/pprof_fields.h"
#include "write/export/export.h"

struct sample_type {
    const struct selection *metric;
    bool is_count;  // it has the metric's counts, not its weights
    uint64_t scale; // from those to its unit
};

struct pprof {
    struct export export;
    struct buffer *out;
    struct buffer sample, entry, inner; // messages that are being put together
    struct dictionary strings, functions, mappings;
    struct id_map locations; // from a name to its id

    struct sample_type *types;
    size_t type_count;
    struct id_list rows;   // of the type in hand
    struct id_map samples; // from a node and its labels to a row of `values`
    uint64_t *values;
    size_t value_capacity;
};

// ---- Protocol buffers

static void add_number(struct buffer *message, unsigned field, uint64_t value) {
    buffer_add_varint(message, field << 3);
    buffer_add_varint(message, value);
}

static void add_bytes(struct buffer *message, unsigned field, struct span bytes) {
    enum { LENGTH_DELIMITED = 2 };
    buffer_add_varint(message, field << 3 | LENGTH_DELIMITED);
    buffer_add_varint(message, bytes.length);
    buffer_add(message, bytes);
}

// Empties the inner message.
static void add_message(struct buffer *message, unsigned field, struct buffer *inner) {
    add_bytes(message, field, buffer_span(inner));
    message->failed |= inner->failed;
    buffer_clear(inner);
}

static uint32_t string_number(struct pprof *pprof, struct span text) {
    return dictionary_find_or_add(&pprof->strings, text, 0);
}

static void add_string(struct pprof *pprof, struct buffer *message, unsigned field, struct span text) {
    add_number(message, field, string_number(pprof, text));
}

// ---- Frames. Ids count from 1.

// pprof would otherwise look for the binary, to name its addresses.
static uint64_t mapping_id(struct pprof *pprof, struct span module) {
    uint32_t number = dictionary_find(&pprof->mappings, module);
    if (number == NO_ITEM) {
        number = dictionary_add(&pprof->mappings, module, 0);
        add_number(&pprof->entry, ENTRY_ID, number + 1ULL);
        add_string(pprof, &pprof->entry, MAPPING_FILE, module);
        add_number(&pprof->entry, MAPPING_HAS_FUNCTIONS, true);
        add_message(pprof->out, MAPPING, &pprof->entry);
    }
    return number + 1ULL;
}

static uint64_t function_id(struct pprof *pprof, uint32_t name, const struct origin *origin) {
    struct buffer *key = &pprof->export.key;
    export_function_key(&pprof->export, name);
    buffer_printf(key, "\t%.*s", SPAN_ARG(origin->file));
    uint32_t number = dictionary_find(&pprof->functions, buffer_span(key));
    if (number == NO_ITEM) {
        number = dictionary_add(&pprof->functions, buffer_span(key), 0);
        add_number(&pprof->entry, ENTRY_ID, number + 1ULL);
        add_string(pprof, &pprof->entry, FUNCTION_NAME,
                   name_text(&pprof->export.writing->profile->names, name));
        add_string(pprof, &pprof->entry, FUNCTION_FILE, origin->file);
        add_number(&pprof->entry, FUNCTION_START_LINE, origin->first_line);
        add_message(pprof->out, FUNCTION, &pprof->entry);
    }
    return number + 1ULL;
}

static uint32_t location_id(struct pprof *pprof, uint32_t name) {
    const struct id_map_entry *known = id_map_find(&pprof->locations, name);
    if (known)
        return (uint32_t)known->value;
    uint32_t id = (uint32_t)pprof->locations.count + 1;
    id_map_insert(&pprof->locations, name, id);
    struct origin origin = name_origin(&pprof->export.writing->profile->names, name);
    uint64_t mapping = mapping_id(pprof, origin.module);
    add_number(&pprof->inner, LINE_FUNCTION, function_id(pprof, name, &origin));
    add_number(&pprof->inner, LINE_NUMBER, origin.line);
    add_number(&pprof->entry, ENTRY_ID, id);
    add_number(&pprof->entry, LOCATION_MAPPING, mapping);
    add_message(&pprof->entry, LOCATION_LINE, &pprof->inner);
    add_message(pprof->out, LOCATION, &pprof->entry);
    return id;
}

// ---- Sample types

static bool weighs_counts(const struct metric *metric) {
    return metric->decimals == 0 &&
           (strcmp(metric->unit, "samples") == 0 || strcmp(metric->unit, metric->count_unit) == 0);
}

// Values are whole numbers, so a metric with decimals gets a unit such as `0.01 samples`.
static void spell_unit(struct buffer *unit, const struct metric *metric) {
    if (export_nanoseconds(metric)) {
        buffer_add_string(unit, "nanoseconds");
    } else if (metric->decimals) {
        buffer_add_decimal(unit, 1, metric->decimals);
        buffer_printf(unit, " %s", metric->unit);
    } else {
        buffer_add_string(unit, weighs_counts(metric) ? "count" : metric->unit);
    }
}

static void write_type(struct pprof *pprof, const struct selection *selection, bool is_count,
                       bool is_default) {
    const struct metric *metric = &selection->choice.series[AFTER]->metric;
    uint64_t nanoseconds = is_count ? 0 : export_nanoseconds(metric);
    pprof->types[pprof->type_count++] =
        (struct sample_type){selection, is_count, nanoseconds ? nanoseconds : 1};
    struct buffer *text = buffer_clear(&pprof->export.key);
    buffer_printf(text, "%s%s", export_metric_name(metric), is_count ? "_count" : "");
    add_string(pprof, &pprof->entry, TYPE_NAME, buffer_span(text));
    if (is_default)
        add_string(pprof, pprof->out, DEFAULT_SAMPLE_TYPE, buffer_span(text));
    if (is_count)
        buffer_add_string(buffer_clear(text), "count");
    else
        spell_unit(buffer_clear(text), metric);
    add_string(pprof, &pprof->entry, TYPE_UNIT, buffer_span(text));
    add_message(pprof->out, SAMPLE_TYPE, &pprof->entry);
}

// A count is taken to belong to the type after it, so the metrics that are mere counts come last.
static void write_types(struct pprof *pprof, bool mere_counts) {
    for (size_t i = 0; i < pprof->export.metric_count; i++) {
        const struct selection *selection = &pprof->export.metrics[i];
        const struct metric *metric = &selection->choice.series[AFTER]->metric;
        if (weighs_counts(metric) != mere_counts)
            continue;
        bool has_counts = !mere_counts && metric_has_counts(metric);
        bool shows_counts = has_counts && selection->view.weight == FLAMEC_WEIGHT_COUNT;
        if (has_counts)
            write_type(pprof, selection, true, i == 0 && shows_counts);
        write_type(pprof, selection, false, i == 0 && !shows_counts);
    }
}

// ---- Samples

// Returns NULL when memory has run out.
static uint64_t *values_of(struct pprof *pprof, const struct sample *sample) {
    size_t count = pprof->samples.count, width = pprof->type_count;
    if (!ARRAY_RESERVE(pprof->values, pprof->value_capacity, (count + 1) * width))
        return NULL;
    memset(&pprof->values[count * width], 0, width * sizeof *pprof->values);
    const struct id_map_entry *entry =
        id_map_insert(&pprof->samples, (uint64_t)sample->labels << 32 | sample->node, count);
    return entry ? &pprof->values[entry->value * width] : NULL;
}

static bool gather_values(struct pprof *pprof, size_t index) {
    const struct sample_type *type = &pprof->types[index];
    const struct choice *choice = &type->metric->choice;
    if (!export_list_rows(&pprof->export, choice, NULL, &pprof->rows))
        return writing_fail(pprof->export.writing, OUT_OF_MEMORY);
    uint64_t total = 0;
    for (size_t i = 0; i < pprof->rows.count; i++) {
        struct sample sample;
        choice_take(choice, AFTER, choice->series[AFTER], pprof->rows.ids[i], &sample);
        uint64_t *values = values_of(pprof, &sample);
        if (!values)
            return writing_fail(pprof->export.writing, OUT_OF_MEMORY);
        uint64_t value = saturating_multiply(type->is_count ? sample.count : sample.weight, type->scale);
        values[index] += value;
        total = saturating_add(total, value);
    }
    return total <= INT64_MAX || writing_fail(pprof->export.writing, "the total is too large for -f pprof");
}

static void write_sample(struct pprof *pprof, const struct id_map_entry *entry) {
    struct sample sample = {.node = (uint32_t)entry->key, .labels = (uint32_t)(entry->key >> 32)};
    const struct id_list *stack = &pprof->export.stack;
    export_find_stack(&pprof->export, &sample);
    for (size_t i = 0; i < stack->count; i++)
        stack->ids[i] = location_id(pprof, stack->ids[i]);
    for (size_t i = stack->count; i-- > 0;)
        buffer_add_varint(&pprof->inner, stack->ids[i]);
    add_message(&pprof->sample, SAMPLE_LOCATIONS, &pprof->inner);
    for (size_t i = 0; i < pprof->type_count; i++)
        buffer_add_varint(&pprof->inner, pprof->values[entry->value * pprof->type_count + i]);
    add_message(&pprof->sample, SAMPLE_VALUES, &pprof->inner);
    struct span labels = labels_text(&pprof->export.writing->profile->labels, sample.labels);
    for (struct label label; labels_next(&labels, &label);) {
        add_string(pprof, &pprof->inner, LABEL_KEY, label.key);
        add_string(pprof, &pprof->inner, LABEL_STRING, label.value);
        add_message(&pprof->sample, SAMPLE_LABEL, &pprof->inner);
    }
    add_message(pprof->out, SAMPLE, &pprof->sample);
}

// ---- The profile

static void write_span_and_comments(struct pprof *pprof) {
    const struct writing *writing = pprof->export.writing;
    const struct choice *choice = &writing->selection.choice;
    struct window span = window_overlap(writing->profile->spans[AFTER], choice->windows[AFTER]);
    if (!window_is_empty(span) && !writing->profile->mixes_clocks) {
        if (span.start >= EARLIEST_DATE)
            add_number(pprof->out, TIME_NANOS, (uint64_t)span.start);
        add_number(pprof->out, DURATION_NANOS, (uint64_t)(span.end - span.start));
    }
    struct span captions = buffer_span(&writing->captions);
    for (struct span line; span_next_line(&captions, &line);)
        add_string(pprof, pprof->out, COMMENT, line);
}

static bool write_profile(struct pprof *pprof) {
    struct sink *sink = pprof->export.writing->sink;
    pprof->types = array_new(2 * pprof->export.metric_count, sizeof *pprof->types);
    if (!pprof->types)
        return writing_fail(pprof->export.writing, OUT_OF_MEMORY);
    string_number(pprof, SPAN("")); // the first must be empty
    write_types(pprof, false);
    write_types(pprof, true);
    for (size_t i = 0; i < pprof->type_count; i++)
        if (!gather_values(pprof, i))
            return false;
    for (size_t i = 0; i < pprof->samples.count && sink_drain(sink); i++)
        write_sample(pprof, &pprof->samples.entries[i]);
    write_span_and_comments(pprof);
    for (uint32_t i = 0; i < pprof->strings.count && sink_drain(sink); i++)
        add_bytes(pprof->out, STRING, dictionary_key(&pprof->strings, i));
    return true;
}

// Labels become frames only where the user groups by them.
static bool write_pprof(struct writing *writing) {
    const flamec_view *view = &writing->selection.view;
    struct pprof pprof = {.out = writing->out};
    bool written = export_init(&pprof.export, writing, "pprof", view->group_by || view->pid || view->tid) &&
                   write_profile(&pprof);
    bool lacked_memory =
        pprof.strings.failed || pprof.functions.failed || pprof.mappings.failed || pprof.locations.failed;
    buffer_destroy(&pprof.sample);
    buffer_destroy(&pprof.entry);
    buffer_destroy(&pprof.inner);
    dictionary_destroy(&pprof.strings);
    dictionary_destroy(&pprof.functions);
    dictionary_destroy(&pprof.mappings);
    id_map_destroy(&pprof.locations);
    id_map_destroy(&pprof.samples);
    free(pprof.types);
    free(pprof.rows.ids);
    free(pprof.values);
    return export_finish(&pprof.export, lacked_memory) && written;
}

const struct writer pprof_writer = {
    .format = {"pprof", "pprof's protobuf, with every metric and label"},
    .write = write_pprof,
    .writes_raw_weights = true,
};
