// The HTML flame graph of async-profiler and its converter. Its script lists the frames depth first, a line
// each; nothing of it is run. Version 2 writes f(LEVEL,LEFT,WIDTH,TYPE,'NAME'). From version 3 on:
//
//     const cpool = [
//     'all',
//     ' Cart.add',      the first character, less 32, is how much of the name before it comes first
//     '%sum'
//     ];
//     n(3,40)           KEY[,WIDTH] at the level of the last frame; KEY is 8 * the name's index + the type
//     u(9)              the same, one level up. Without a width, it is that of the last frame
//     f(17,1,30,10)     KEY,LEVEL,LEFT[,WIDTH]
#include "read/gaps.h"
#include "read/graphs/boxes.h"
#include "read/indent.h"
#include "read/lines.h"
#include "read/markup.h"

enum { TYPE_BITS = 3, TYPES = 1 << TYPE_BITS, MOST_NUMBERS = 8 };

struct page {
    struct reading *reading;
    struct indent_stack rows;
    uint32_t series;
    const char *unit;       // if the heading tells
    enum kind kinds[TYPES]; // by type
    size_t kind_count;
    struct id_list pool;
    struct buffer name;    // the last one
    uint64_t level, width; // of the last frame
    bool in_pool, has_frames, is_differential, has_ended;
};

// The numbers of the types have changed between versions, and their colours have not.
static void take_palette_row(struct page *page, struct span colour) {
    enum kind kind = KIND_JAVA;
    if (span_starts(colour, "e15a5a"))
        kind = KIND_NATIVE;
    else if (span_starts(colour, "c8c83c"))
        kind = KIND_CPP;
    else if (span_starts(colour, "e17d00"))
        kind = KIND_KERNEL;
    if (page->kind_count < TYPES)
        page->kinds[page->kind_count++] = kind;
}

// Appends a string of JavaScript whose opening quote has been taken. Returns false if it has no end.
static bool take_string(struct span *text, struct buffer *out) {
    while (text->length && text->at[0] != '\'') {
        span_skip(text, "\\");
        buffer_add(out, span_head(*text, 1));
        *text = span_from(*text, 1);
    }
    return span_skip(text, "'");
}

// Names build on each other, so nothing after a broken one can be trusted.
static void take_pool_entry(struct page *page, struct span line) {
    struct reading *reading = page->reading;
    struct buffer *entry = buffer_clear(&reading->scratch);
    bool is_whole = span_skip(&line, "'") && take_string(&line, entry) && entry->length;
    size_t shared = is_whole && page->pool.count ? (size_t)((uint8_t)entry->data[0] - ' ') : 0;
    if (!is_whole || shared > page->name.length) {
        reading_fail_at_line(reading, "the list of names is damaged");
        return;
    }
    page->name.length = shared;
    buffer_add(&page->name, span_from(buffer_span(entry), page->pool.count ? 1 : 0));
    id_list_push(&page->pool, reading_name(reading, buffer_span(&page->name), KIND_UNKNOWN));
}

static void add_sample(void *context, struct sample sample) {
    struct page *page = context;
    builder_sample(page->reading->builder, page->series, sample);
}

static bool add_frame(struct page *page, struct span name, uint64_t type) {
    struct reading *reading = page->reading;
    if (!page->has_frames) {
        struct metric metric = reading_plain_metric(reading);
        if (page->unit && !reading->options->unit)
            metric.unit = page->unit;
        page->series = builder_metric(reading->builder, &metric);
        page->has_frames = true;
    }
    if (page->level > page->rows.count)
        return false;
    struct indent_row row = {.indent = page->level, .amount.weight = page->width, .weight_is_total = true};
    if (page->level > 0)
        row.name = reading_name(reading, name, page->kinds[type % TYPES]);
    indent_add_row(&page->rows, row);
    return true;
}

// Takes the numbers that a call starts with, and returns how many.
static size_t take_numbers(struct span *text, uint64_t numbers[MOST_NUMBERS]) {
    size_t count = 0;
    while (count < MOST_NUMBERS && integer_parse(span_take(text, is_digit), &numbers[count])) {
        count++;
        span_skip(text, ",");
    }
    return count;
}

static bool take_call(struct page *page, char function, struct span arguments) {
    uint64_t numbers[MOST_NUMBERS];
    size_t count = take_numbers(&arguments, numbers);
    if (function == 'f' && count == 4 && span_skip(&arguments, "'")) {
        page->level = numbers[0];
        page->width = numbers[2];
        return take_string(&arguments, buffer_clear(&page->name)) &&
               add_frame(page, buffer_span(&page->name), numbers[3]);
    }
    size_t width_at = function == 'f' ? 3 : 1;
    if (!span_starts(arguments, ")") || count < width_at || numbers[0] >> TYPE_BITS >= page->pool.count)
        return false;
    page->level = function == 'f' ? numbers[1] : page->level + (function == 'u');
    if (count > width_at && numbers[width_at])
        page->width = numbers[width_at];
    uint32_t name = page->pool.ids[numbers[0] >> TYPE_BITS];
    return add_frame(page, name_text(reading_names(page->reading), name), numbers[0]);
}

// With --total, the heading ends in the unit.
static const char *unit_in_heading(struct span line) {
    if (span_has(line, " (ns)</h1>"))
        return "ns";
    if (span_has(line, " (bytes)</h1>"))
        return "bytes";
    return span_has(line, " (calls)</h1>") ? "calls" : NULL;
}

// The page's own code is indented, and its data is not. All that comes before the data is harmless.
static void parse_line(struct page *page, struct span line) {
    struct span text = span_trim(line);
    if (page->has_ended) {
        if (text.length && !span_starts(text, "</"))
            reading_skip_line(page->reading, line, "it follows the graph");
    } else if (page->in_pool) {
        page->in_pool = !span_starts(text, "]");
        if (page->in_pool && text.length)
            take_pool_entry(page, text);
    } else if (span_starts(line, "f(") || span_starts(line, "u(") || span_starts(line, "n(")) {
        if (!take_call(page, line.at[0], span_from(line, 2)))
            reading_fail_at_line(page->reading, "this frame is damaged or cut short");
    } else if (span_starts(line, "d=")) {
        page->is_differential = true;
    } else if (span_is(text, "const cpool = [")) {
        page->in_pool = true;
    } else if (span_skip(&text, "[0x")) {
        take_palette_row(page, text);
    } else if (span_starts(text, "<h1>")) {
        page->unit = unit_in_heading(text);
    } else if (span_has(text, "</script>")) {
        page->has_ended = page->has_frames;
    } else if (page->has_frames && text.length && !span_starts(text, "search(") &&
               !span_starts(text, "render(")) {
        reading_skip_line(page->reading, line, "it is no frame");
    }
}

static bool read_async_html(struct reading *reading) {
    struct page page = {.reading = reading};
    page.rows = (struct indent_stack){.builder = reading->builder, .add = add_sample, .context = &page};
    for (struct span line; reading_next_line(reading, &line);) {
        parse_line(&page, line);
        if (page.pool.failed || page.name.failed)
            builder_fail(reading->builder, OUT_OF_MEMORY);
    }
    indent_finish(&page.rows);
    free(page.pool.ids);
    buffer_destroy(&page.name);
    if (reading->failed)
        return false;
    if (!page.has_frames)
        return reading_fail_empty(reading, "the page lists no frame");
    if (!page.has_ended)
        report_truncation(reading, "the list of frames has no end");
    note_drawn_input(reading, page.is_differential);
    return true;
}

static enum bid bid_async_html(struct span head) {
    head = first_document(span_trim(head));
    bool is_graph = span_starts(head, "<!DOCTYPE html>") && span_has(head, "async-profiler") &&
                    (span_has(head, "<canvas id='canvas'") || span_has(head, "<canvas id=\"canvas\""));
    return is_graph ? BID_CERTAIN : BID_NONE;
}

const struct reader async_html_reader = {
    .format = {"async-html", "async-profiler's flame graph in HTML"},
    .bid = bid_async_html,
    .read = read_async_html,
};
