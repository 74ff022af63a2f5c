#include "stored/decode.h"

#include "stored/decoder.h"

#include <errno.h>

bool fail_damaged(const struct decoder *decoder, const char *section) {
    return report_fail(decoder->report, "the embedded profile is damaged or truncated in its %s section",
                       section);
}

static bool unpack(const struct decoder *decoder, const char *name, struct buffer *out) {
    return section_unpack(&decoder->sections, NO_METRIC, name, out, decoder->report);
}

static bool decode_head(struct decoder *decoder) {
    struct buffer text = {0};
    bool decoded = unpack(decoder, "head", &text);
    // Jansson's calls fail alike for damage and for memory, but malloc leaves its mark.
    errno = 0;
    if (decoded && !head_decode(&decoder->head, buffer_span(&text), decoder->version))
        decoded =
            errno == ENOMEM ? report_fail(decoder->report, OUT_OF_MEMORY) : fail_damaged(decoder, "head");
    buffer_destroy(&text);
    return decoded;
}

static bool list_names(struct decoder *decoder, struct cursor kinds) {
    for (struct span text = buffer_span(&decoder->name_text); text.length;) {
        struct span key = span_cut(&text, '\n');
        unsigned byte = cursor_byte(&kinds), kind = byte & KIND_MASK;
        enum owner owner = decoder->version == 1 ? OWNER_UNKNOWN
                           : byte & IS_LIBRARY   ? OWNER_LIBRARY
                                                 : OWNER_USER;
        if (kinds.overrun || kind >= KIND_COUNT)
            return fail_damaged(decoder, "kinds");
        if (!ARRAY_RESERVE(decoder->names, decoder->name_capacity, decoder->name_count + 1))
            return report_fail(decoder->report, OUT_OF_MEMORY);
        decoder->names[decoder->name_count++] = (struct stored_name){key, (enum kind)kind, owner, ROOT_NAME};
    }
    if (decoder->name_count == 0)
        return fail_damaged(decoder, "names");
    return !cursor_left(&kinds) || fail_damaged(decoder, "kinds");
}

static bool decode_names(struct decoder *decoder) {
    struct buffer kinds = {0};
    bool decoded = unpack(decoder, "names", &decoder->name_text) && unpack(decoder, "kinds", &kinds) &&
                   list_names(decoder, cursor_over(buffer_span(&kinds)));
    buffer_destroy(&kinds);
    return decoded;
}

static bool decode_labels(struct decoder *decoder) {
    struct buffer text = {0};
    struct label *labels = NULL;
    size_t capacity = 0;
    bool decoded = unpack(decoder, "labels", &text), has_memory = true;
    struct span rest = buffer_span(&text);
    do {
        struct span line = span_cut(&rest, '\n');
        size_t count = 0;
        for (struct label label; has_memory && labels_next(&line, &label);) {
            has_memory = ARRAY_RESERVE(labels, capacity, count + 1);
            if (has_memory)
                labels[count++] = label;
        }
        id_list_push(&decoder->sets, builder_labels(decoder->builder, labels, count));
    } while (decoded && rest.length);
    free(labels);
    buffer_destroy(&text);
    return decoded && ((has_memory && !decoder->sets.failed) || report_fail(decoder->report, OUT_OF_MEMORY));
}

static bool decode_pauses(struct decoder *decoder) {
    struct buffer bytes = {0};
    bool decoded = unpack(decoder, "pauses", &bytes);
    struct cursor cursor = cursor_over(buffer_span(&bytes));
    for (int64_t last = 0; decoded && cursor_left(&cursor);) {
        int64_t start = clamp_time(decoder->head.span.start + clamp_time(cursor_step(&cursor, &last)));
        uint64_t length = cursor_varint(&cursor);
        decoded = (!cursor.overrun && length <= LATEST_TIME) || fail_damaged(decoder, "pauses");
        if (decoded)
            builder_pause(decoder->builder, (struct window){start, start + (int64_t)length});
    }
    buffer_destroy(&bytes);
    return decoded;
}

static void declare_metric(struct decoder *decoder, struct decoded_metric *decoded, size_t rank) {
    const struct metric_head *head = decoded->head;
    struct metric metric = head->metric;
    metric.rank = rank;
    metric.is_judged = true;
    decoded->series[AFTER] = builder_metric(decoder->builder, &metric);
    metric.lost_samples = metric.waiting = 0;
    decoded->series[BEFORE] =
        head->column_count > 1 ? builder_metric_before(decoder->builder, &metric) : NO_ITEM;
    struct stored_rows stored = {.in_order = head->rows.ordered || head->rows.exact,
                                 .period_varies = !head->rows.period && !head->sample_time};
    if (head->rows.timed && !head->rows.exact) {
        stored.bucket = head->rows.bucket;
        stored.bucket_origin = decoder->head.span.start + head->rows.origin;
    }
    for (enum side side = AFTER; side <= BEFORE; side++)
        builder_stored_rows(decoder->builder, decoded->series[side], stored);
    struct span notes = buffer_span(&head->notes);
    for (struct span note; span_next_line(&notes, &note);)
        builder_metric_note(decoder->builder, decoded->series[AFTER], note);
}

static bool decode_metric(struct decoder *decoder, size_t number) {
    const struct stored_view *view = &decoder->head.view;
    const struct wants *wants = &decoder->builder->wants;
    struct decoded_metric metric = {.number = decoder->version == 1 ? NO_METRIC : number,
                                    .head = &decoder->head.metrics[number]};
    declare_metric(decoder, &metric, number);
    if (!builder_wants(decoder->builder, metric.series[AFTER]) || (wants->main_metric_only && number > 0))
        return true;
    bool is_drawing = decoder->version == 1 && (view->reversed || view->chart);
    bool decoded =
        decode_tree(decoder, &metric) && (is_drawing ? decode_drawing : decode_rows)(decoder, &metric);
    for (enum side side = AFTER; side <= BEFORE; side++)
        builder_whole(decoder->builder, metric.series[side],
                      (struct amount){metric.head->whole[side], metric.head->whole_count});
    tree_destroy(&metric.tree.frames);
    free(metric.tree.leaves.ids);
    return decoded;
}

static bool decode_profile(struct decoder *decoder) {
    builder_stored_view(decoder->builder, &decoder->head.view);
    builder_span(decoder->builder, decoder->head.span);
    builder_stored_span(decoder->builder, decoder->head.stored);
    struct span notes = buffer_span(&decoder->head.notes);
    for (struct span note; span_next_line(&notes, &note);)
        builder_note(decoder->builder, note);
    bool decoded = decode_names(decoder) && decode_labels(decoder) && decode_pauses(decoder);
    for (size_t i = 0; decoded && i < decoder->head.metric_count; i++)
        decoded = decode_metric(decoder, i);
    return decoded;
}

bool stored_decode(struct builder *builder, struct span document, struct report *report) {
    struct decoder decoder = {.builder = builder, .report = report};
    bool decoded = sections_gather(&decoder.sections, document, &decoder.version, report) &&
                   decode_head(&decoder) && decode_profile(&decoder);
    sections_destroy(&decoder.sections);
    head_destroy(&decoder.head);
    buffer_destroy(&decoder.name_text);
    free(decoder.names);
    free(decoder.sets.ids);
    return decoded;
}
