// Go's profiles as text, which debug=1 gives: the heap, and those that count, such as goroutine and
// threadcreate. See runtime/pprof/pprof.go in Go. The metrics are those of the binary form.
//
//     goroutine profile: total 51                    heap profile: 2: 96 [5: 240] @ heap/1048576
//     50 @ 0x47e58e 0x4dea19                         2: 96 [5: 240] @ 0x47e58e 0x4dea19
//     # labels: {"job":"sum"}
//     #       0x4dea18        main.wait+0x18  /src/shop/main.go:13
#include "base/text.h"
#include "read/gaps.h"
#include "read/go/go_text.h"

#include <math.h>

enum { MOST_LABELS = 32 };

// Of the heap, in the order of a record's figures.
enum { IN_USE, ALLOCATED, HEAP_PAIRS };

struct dump {
    struct reading *reading;
    struct excerpt kind; // from the heading, or empty before that
    bool is_heap;
    uint32_t count_series;
    uint32_t objects_series[HEAP_PAIRS], space_series[HEAP_PAIRS];
    uint64_t sampling_bytes;

    bool in_record;
    struct amount amounts[HEAP_PAIRS]; // a counting profile has only the first count
    uint32_t labels;
};

static bool take_integer(struct span *text, uint64_t *value) {
    return integer_parse(span_take(text, is_digit), value);
}

static bool take_pair(struct span *text, struct amount *pair) {
    return take_integer(text, &pair->count) && span_skip(text, ": ") && take_integer(text, &pair->weight);
}

// Takes `2: 96 [5: 240] @`.
static bool take_heap_figures(struct span *text, struct amount pairs[HEAP_PAIRS]) {
    return take_pair(text, &pairs[IN_USE]) && span_skip(text, " [") && take_pair(text, &pairs[ALLOCATED]) &&
           span_skip(text, "] @");
}

// The heading states twice the mean distance between samples. Other programs write `heap_v2` and the like
// here, and no names.
static bool parse_heap_heading(struct span line, uint64_t *sampling_bytes) {
    struct amount totals[HEAP_PAIRS];
    if (!span_skip(&line, "heap profile: ") || !take_heap_figures(&line, totals) ||
        !span_skip(&line, " heap/") || !integer_parse(line, sampling_bytes))
        return false;
    *sampling_bytes /= 2;
    return true;
}

static bool parse_count_heading(struct span line, struct span *name) {
    *name = span_take(&line, is_not_space);
    return span_skip(&line, " profile: total ") && span_is_digits(line);
}

static void declare_heap(struct dump *dump) {
    static const char *const names[HEAP_PAIRS][2] = {{"inuse_space", "inuse_objects"},
                                                     {"alloc_space", "alloc_objects"}};
    for (size_t pair = 0; pair < HEAP_PAIRS; pair++) {
        const char *space = names[pair][0], *objects = names[pair][1];
        struct metric metric = {.name = space,
                                .title = space,
                                .unit = "bytes",
                                .count_unit = "objects",
                                .count_title = objects,
                                .rank = pair,
                                .is_estimate = dump->sampling_bytes > 1};
        dump->space_series[pair] = builder_metric(dump->reading->builder, &metric);
        metric.name = metric.title = objects;
        metric.unit = "objects";
        metric.rank += HEAP_PAIRS;
        dump->objects_series[pair] = builder_metric(dump->reading->builder, &metric);
    }
}

static uint64_t scaled(uint64_t figure, double factor) {
    double product = (double)figure * factor;
    return product < (double)MAX_WEIGHT ? (uint64_t)product : UINT64_MAX;
}

// An object of S bytes is sampled with the chance 1 - exp(-S / sampling_bytes). The text has the samples.
static struct amount estimate(struct amount sampled, uint64_t sampling_bytes) {
    if (sampling_bytes <= 1 || sampled.count == 0 || sampled.weight == 0)
        return sampled;
    double mean_size = (double)sampled.weight / (double)sampled.count;
    double factor = -1 / expm1(-mean_size / (double)sampling_bytes);
    return (struct amount){scaled(sampled.weight, factor), scaled(sampled.count, factor)};
}

static void add_amount(struct dump *dump, uint32_t series, uint32_t node, uint64_t weight, uint64_t count) {
    builder_sample(dump->reading->builder, series,
                   (struct sample){.node = node, .labels = dump->labels, .weight = weight, .count = count});
}

static void end_record(struct dump *dump) {
    if (!dump->in_record)
        return;
    uint32_t node = reading_take_frames(dump->reading);
    if (!dump->is_heap)
        add_amount(dump, dump->count_series, node, dump->amounts[0].count, dump->amounts[0].count);
    for (size_t pair = 0; dump->is_heap && pair < HEAP_PAIRS; pair++) {
        struct amount amount = estimate(dump->amounts[pair], dump->sampling_bytes);
        add_amount(dump, dump->space_series[pair], node, amount.weight, amount.count);
        add_amount(dump, dump->objects_series[pair], node, amount.count, amount.count);
    }
    dump->in_record = false;
    dump->labels = NO_LABELS;
}

// Takes a string in Go's quotes, and returns what is between them, escapes and all.
static struct span take_quoted(struct span *text) {
    span_cut(text, '"');
    size_t length = 0;
    while (length < text->length && text->at[length] != '"')
        length += text->at[length] == '\\' ? 2 : 1;
    struct span quoted = span_head(*text, length);
    *text = span_from(*text, length + 1);
    return quoted;
}

static bool take_labels(struct dump *dump, struct span text) {
    struct label labels[MOST_LABELS];
    size_t count = 0;
    for (; count < MOST_LABELS && span_has(text, "\""); count++) {
        labels[count] = (struct label){.key = take_quoted(&text)};
        labels[count].value = take_quoted(&text);
    }
    dump->labels = builder_labels(dump->reading->builder, labels, count);
    return span_is(text, "}");
}

// Takes what follows a `#`.
static bool take_comment(struct dump *dump, struct span text) {
    if (!dump->in_record) // the heap's statistics come last
        return span_is(text, "runtime.MemStats") || span_has(text, " = ");
    if (span_skip(&text, "labels: "))
        return take_labels(dump, text);
    if (!span_skip(&text, "0x") || !span_take(&text, is_hex).length)
        return false;
    // A frame that the runtime cannot name has only its address.
    text = span_trim(text);
    size_t offset = span_find(text, "+0x");
    struct span location = span_from(text, offset);
    span_take(&location, is_not_space);
    go_frame_push(dump->reading, span_head(text, offset), span_trim(location));
    return true;
}

static void start_profile(struct dump *dump, struct span kind) {
    struct excerpt stated = text_excerpt(kind);
    if (dump->kind.text[0] && strcmp(stated.text, dump->kind.text) != 0)
        reading_fail_at_line(dump->reading, "another kind of profile starts; give each as a file of its own");
    dump->kind = stated;
}

static bool take_line(struct dump *dump, struct span text) {
    if (span_skip(&text, "#"))
        return take_comment(dump, span_trim(text));
    end_record(dump);
    struct span name;
    if (parse_heap_heading(text, &dump->sampling_bytes)) {
        start_profile(dump, SPAN("heap"));
        dump->is_heap = true;
        declare_heap(dump);
    } else if (parse_count_heading(text, &name)) {
        start_profile(dump, name);
        dump->count_series = declare_go_count(dump->reading, dump->kind.text);
    } else if (text.length) {
        dump->in_record =
            dump->kind.text[0] &&
            (dump->is_heap ? take_heap_figures(&text, dump->amounts)
                           : take_integer(&text, &dump->amounts[0].count) && span_skip(&text, " @"));
        return dump->in_record;
    }
    return true;
}

static bool read_pprof_text(struct reading *reading) {
    struct dump dump = {.reading = reading};
    for (struct span line; next_line_or_warn(reading, &line);)
        if (!take_line(&dump, span_trim(line)))
            reading_skip_line(reading, line, "it is not part of a record");
    end_record(&dump);
    return true;
}

static enum bid bid_pprof_text(struct span head) {
    uint64_t sampling_bytes;
    bool follows_heading = false;
    for (struct span line, name; span_next_line(&head, &line);) {
        line = span_trim(line);
        if (parse_heap_heading(line, &sampling_bytes) || (follows_heading && span_has(line, " @")))
            return BID_CERTAIN;
        follows_heading = line.length ? parse_count_heading(line, &name) : follows_heading;
    }
    return BID_NONE;
}

const struct reader pprof_text_reader = {
    .format = {"go-text", "Go's heap or goroutine profile as text, from debug=1"},
    .bid = bid_pprof_text,
    .read = read_pprof_text,
    .honours = HONOURS_LINES,
};
