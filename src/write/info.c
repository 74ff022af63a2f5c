// What the input holds: the readers' own lines, its metrics, labels and time span, and the size of its graph.
#include "view/summaries.h"
#include "write/writer.h"

enum { KEY_WIDTH = 12, COMMONEST_VALUES = 5, AMOUNT_WIDTH = 26 };

static void start_line(struct buffer *out, struct span key) {
    buffer_printf(out, "%.*s%-*s", SPAN_ARG(key), KEY_WIDTH - (int)key.length, key.length ? ": " : "");
}

static void add_count(struct buffer *out, const char *key, uint64_t count) {
    start_line(out, span_of(key));
    buffer_add_grouped(out, count, 0);
    buffer_add_byte(out, '\n');
}

static void add_reader_lines(struct writing *writing) {
    struct span lines = buffer_span(&writing->profile->info), last_key = SPAN("");
    for (struct span line; span_next_line(&lines, &line);) {
        struct span key = span_cut(&line, '\t');
        start_line(writing->out, span_equal(key, last_key) ? SPAN("") : key);
        buffer_printf(writing->out, "%.*s\n", SPAN_ARG(line));
        last_key = key;
    }
}

static bool add_shape(struct writing *writing) {
    const struct outline *outline = &writing->outline;
    bool *seen = array_new(names_count(outline->names), sizeof *seen);
    if (!seen)
        return writing_fail(writing, OUT_OF_MEMORY);
    size_t stacks = 0, names = 0, depth = 0;
    for (struct walk walk = {0}; walk_next(&walk, outline);) {
        if (walk.leaving)
            continue;
        stacks += frame_self(outline, walk.frame, AFTER) > 0 ||
                  frame_self(outline, walk.frame, outline->column_count - 1) > 0;
        names += !seen[frame_name(outline, walk.frame)];
        seen[frame_name(outline, walk.frame)] = true;
        depth = walk.depth > depth ? walk.depth : depth;
    }
    free(seen);
    add_count(writing->out, "stacks", stacks);
    add_count(writing->out, "frames", outline->frame_count - 1);
    add_count(writing->out, "functions", names);
    add_count(writing->out, "depth", depth);
    return true;
}

static bool add_metric(struct writing *writing, const struct series *series, bool is_first) {
    struct buffer *out = writing->out;
    struct selection whole;
    flamec_view view = {.event = series->metric.name};
    bool chosen = selection_choose(&whole, writing->profile, &view, writing->report);
    if (chosen) {
        start_line(out, is_first ? SPAN("metrics") : SPAN(""));
        size_t start = out->length;
        buffer_add_grouped(out, whole.whole[AFTER], whole.decimals);
        buffer_printf(out, " %s", whole.unit);
        align_right(out, start, AMOUNT_WIDTH);
        buffer_printf(out, "  --event %s", series->metric.name);
        if (whole.choice.measure.title[0] && strcmp(whole.choice.measure.title, series->metric.name) != 0)
            buffer_printf(out, " (%s)", whole.choice.measure.title);
        buffer_add_byte(out, '\n');
    }
    selection_destroy(&whole);
    return chosen;
}

static bool add_metrics(struct writing *writing) {
    const struct profile *profile = writing->profile;
    bool added = true, is_first = true;
    for (size_t i = 0; added && i < profile->series_count; i++)
        if (profile->series[i].side == AFTER && profile->series[i].metric.name[0]) {
            added = add_metric(writing, &profile->series[i], is_first);
            is_first = false;
        }
    return added;
}

static void add_time_span(struct writing *writing) {
    struct window span = writing->profile->spans[AFTER];
    if (window_is_empty(span) || writing->profile->mixes_clocks)
        return;
    start_line(writing->out, SPAN("time"));
    buffer_add_duration(writing->out, (uint64_t)(span.end - span.start));
    buffer_add_string(writing->out, " from ");
    if (span.start >= EARLIEST_DATE) {
        buffer_add_date(writing->out, span.start);
    } else {
        buffer_add_seconds(writing->out, span.start);
        buffer_add_string(writing->out, " s on the recording's clock");
    }
    buffer_add_byte(writing->out, '\n');
}

static void add_values(struct writing *writing, const struct label_weights *values) {
    struct buffer *out = writing->out;
    for (size_t i = 0; i < values->count && i < COMMONEST_VALUES; i++) {
        buffer_printf(out, "%s%s (", i ? ", " : ": ", values->items[i].value);
        buffer_add_percent(out, (double)values->items[i].weight, (double)writing->selection.totals[AFTER]);
        buffer_add_byte(out, ')');
    }
    if (values->count > COMMONEST_VALUES) {
        buffer_add_string(out, " and ");
        buffer_add_grouped(out, values->count - COMMONEST_VALUES, 0);
        buffer_add_string(out, " more");
    }
    buffer_add_string(out, values->count ? "\n" : ": in other samples only\n");
}

static bool add_labels(struct writing *writing) {
    struct dictionary keys = {0};
    label_sets_list_keys(&writing->profile->labels, &keys);
    bool added = !keys.failed;
    for (uint32_t key = 0; added && key < keys.count; key++) {
        struct label_weights values = {0};
        added =
            sum_by_label(&values, &writing->selection.choice, writing->profile, dictionary_key(&keys, key));
        start_line(writing->out, key == 0 ? SPAN("labels") : SPAN(""));
        buffer_add(writing->out, dictionary_key(&keys, key));
        add_values(writing, &values);
        label_weights_destroy(&values);
    }
    dictionary_destroy(&keys);
    return added || writing_fail(writing, OUT_OF_MEMORY);
}

static bool write_info(struct writing *writing) {
    struct buffer *out = writing->out;
    add_reader_lines(writing);
    add_time_span(writing);
    if (!add_metrics(writing) || !add_labels(writing))
        return false;
    if (writing->outline.frame_count == 1)
        return true;
    if (writing->selection.choice.measure.title[0]) {
        start_line(out, SPAN("drawn"));
        buffer_printf(out, "%s\n", writing->selection.choice.measure.title);
    }
    start_line(out, SPAN("total"));
    writing_add_exact_amount(writing, out, writing->selection.totals[AFTER]);
    buffer_add_byte(out, '\n');
    if (!add_shape(writing))
        return false;
    buffer_add(out, buffer_span(&writing->captions));
    return true;
}

const struct writer info_writer = {
    .format = {"info", "what the input holds: its format, metrics, labels, time span and size"},
    .write = write_info,
    .order = ORDER_WIDTH,
    .needs_no_width = true,
    .needs_no_stacks = true,
};
