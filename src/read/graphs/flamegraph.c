// The SVG of flamegraph.pl, and of those that imitate it: inferno (so cargo-flamegraph, py-spy, rbspy and
// pprof-rs too) and async-profiler 1. Only names, weights and the boxes' places are taken.
//
//     <g><title>parse (1,075 samples, 75.00%)</title><rect x="305.0" y="53" width="885.0" .../>...</g>
//
// Before 2013 the caption was in onmouseover="s('...')", of the group or of the rect. inferno adds the exact
// place as fg:x and fg:w. No XML parser will do: flamegraph.pl copies any bytes into its names.
#include "base/text.h"
#include "read/gaps.h"
#include "read/graphs/boxes.h"
#include "read/markup.h"

// Of a pixel or a percent.
enum { PLACE_DECIMALS = 6 };

struct drawing {
    struct reading *reading;
    struct drawn_boxes drawn;
    struct span caption; // of the next rect
    struct buffer unit;
    size_t open_svgs;
    bool is_differential;
    struct span after_graph; // starts nowhere until the <svg> that holds the boxes has ended
    const char *counted_to;  // for the number of the line
};

struct caption {
    struct span name, unit;
    uint64_t weight;
    bool has_change;
};

static bool is_number_part(char c) {
    return is_digit(c) || c == ',' || c == '.';
}

static bool is_percentage_part(char c) {
    return is_number_part(c) || c == '+' || c == '-';
}

static bool skip_last_percentage(struct span *text) {
    return span_skip_last(text, "%") && span_take_last(text, is_percentage_part).length;
}

// Parses `1,075 samples`.
static bool parse_weight(struct span text, struct caption *caption) {
    struct span number = span_take(&text, is_number_part);
    if (number.length == 0 || (text.length && !span_starts(text, " ")))
        return false;
    caption->unit = span_trim(text);
    caption->weight = 0;
    // The oldest versions print fractions, which later ones round.
    struct span whole = span_cut(&number, '.');
    for (size_t i = 0; i < whole.length; i++)
        if (is_digit(whole.at[i]))
            caption->weight = saturating_add(saturating_multiply(caption->weight, 10), whole.at[i] - '0');
    caption->weight = saturating_add(caption->weight, number.length && number.at[0] >= '5');
    return true;
}

// Parses `NAME (1,075 samples, 75.00%)`, from its end since a name may hold anything. A differential has
// `75.00%; +2.00%` or, in its first form, `(-39 sample weight, 39 samples, 12.75%)`.
static bool parse_caption(struct span text, struct caption *caption) {
    if (!span_skip_last(&text, ")") || !skip_last_percentage(&text))
        return false;
    caption->has_change = span_skip_last(&text, "; ");
    if ((caption->has_change && !skip_last_percentage(&text)) || !span_skip_last(&text, ", "))
        return false;
    // The unit may have brackets too.
    caption->name = text;
    for (size_t bracket; (bracket = span_find_last(caption->name, " (")) != NOT_FOUND;) {
        caption->name.length = bracket;
        struct span figures = span_from(text, bracket + strlen(" (")), after_change = figures;
        span_take(&after_change, is_percentage_part);
        bool starts_with_change = span_skip(&after_change, " sample weight, ");
        caption->has_change |= starts_with_change;
        if (parse_weight(starts_with_change ? after_change : figures, caption))
            return true;
    }
    return false;
}

static bool parse_place(struct span text, uint64_t *place) {
    struct decimal number;
    span_skip_last(&text, "%");
    if (!decimal_parse(text, &number))
        return false;
    *place = decimal_scaled(number, PLACE_DECIMALS);
    return true;
}

// Whole samples are doubled, so that the middle of a box of one is not on its edge.
static bool parse_exact_place(struct span text, uint64_t *place) {
    if (!integer_parse(text, place))
        return false;
    *place = saturating_multiply(*place, 2);
    return true;
}

static bool parse_rect(struct span tag, struct drawn_box *box) {
    struct span x = SPAN(""), y = x, width = x, exact_x = x, exact_width = x;
    span_take(&tag, is_not_space);
    for (struct span key, value; tag_next_attribute(&tag, &key, &value);) {
        if (span_is(key, "x"))
            x = value;
        else if (span_is(key, "y"))
            y = value;
        else if (span_is(key, "width"))
            width = value;
        else if (span_is(key, "fg:x"))
            exact_x = value;
        else if (span_is(key, "fg:w"))
            exact_width = value;
    }
    uint64_t extent;
    bool has_place = exact_x.length
                         ? parse_exact_place(exact_x, &box->left) && parse_exact_place(exact_width, &extent)
                         : parse_place(x, &box->left) && parse_place(width, &extent);
    if (!has_place)
        return false;
    box->right = saturating_add(box->left, extent);
    return parse_place(y, &box->y);
}

static void skip_box(struct drawing *drawing, struct span caption) {
    for (; drawing->counted_to < caption.at; drawing->counted_to++)
        drawing->reading->place.line += *drawing->counted_to == '\n';
    reading_skip_line(drawing->reading, caption, "this box has no weight or no place");
}

static void add_box(struct drawing *drawing, struct span tag) {
    struct reading *reading = drawing->reading;
    struct drawn_boxes *drawn = &drawing->drawn;
    struct caption caption;
    struct drawn_box box;
    if (!parse_caption(span_trim_end(drawing->caption), &caption) || !parse_rect(tag, &box)) {
        skip_box(drawing, drawing->caption);
        return;
    }
    if (drawing->after_graph.at)
        reading_fail(reading, "it holds more than one graph; give each as a file of its own");
    if (drawn->count == 0)
        text_add_unescaped(&drawing->unit, caption.unit);
    drawing->is_differential |= caption.has_change;
    text_add_unescaped(buffer_clear(&reading->scratch), caption.name);
    box.name = reading_name(reading, buffer_span(&reading->scratch), KIND_UNKNOWN);
    box.weight = caption.weight;
    box.may_be_root = span_is(caption.name, "all") || span_is(caption.name, "all samples");
    if (ARRAY_RESERVE(drawn->boxes, drawn->capacity, drawn->count + 1))
        drawn->boxes[drawn->count++] = box;
    else
        reading_fail(reading, OUT_OF_MEMORY);
}

static void take_hover_caption(struct drawing *drawing, struct span tag) {
    struct span call = tag_attribute(tag, "onmouseover");
    if (span_skip(&call, "s('") && span_skip_last(&call, "')"))
        drawing->caption = call;
}

// Takes a tag from after its <. A > in a quoted value does not end it.
static struct span take_tag(struct span *text) {
    bool is_quoted = false;
    size_t length = 0;
    for (; length < text->length && (is_quoted || text->at[length] != '>'); length++)
        is_quoted ^= text->at[length] == '"';
    struct span tag = span_head(*text, length);
    *text = span_from(*text, length + 1);
    return tag;
}

static struct span take_until(struct span *text, const char *end) {
    struct span taken = span_head(*text, span_find(*text, end));
    *text = span_from(*text, taken.length);
    return taken;
}

static void take_element(struct drawing *drawing, struct span *rest) {
    struct span tag = take_tag(rest);
    bool has_content = !span_ends(tag, "/");
    if (tag_is(tag, "title") && has_content) {
        drawing->caption = take_until(rest, "</title>");
    } else if (tag_is(tag, "rect")) {
        if (drawing->caption.length == 0)
            take_hover_caption(drawing, tag);
        if (drawing->caption.length)
            add_box(drawing, tag);
        drawing->caption = SPAN("");
    } else if (tag_is(tag, "g") || tag_is(tag, "a")) {
        take_hover_caption(drawing, tag);
    } else if (tag_is(tag, "script") && has_content) {
        take_until(rest, "</script>");
    } else if (tag_is(tag, "svg") && has_content) {
        // Its thin boxes are merged into paths, so its picture does not tell its weights.
        if (span_is(tag_attribute(tag, "class"), "flamec"))
            reading_fail(drawing->reading, "this is flamec's own graph; read it without --from");
        drawing->open_svgs++;
        drawing->caption = SPAN(""); // the title of a page
    } else if (tag_is(tag, "/svg") && drawing->open_svgs) {
        if (--drawing->open_svgs == 0 && drawing->drawn.count && !drawing->after_graph.at)
            drawing->after_graph = *rest;
    }
}

static bool add_samples(struct drawing *drawing) {
    struct reading *reading = drawing->reading;
    // A lost box would pass for its parent's self weight, and they come in no order.
    if (drawing->open_svgs)
        return reading_fail(reading, "the graph has no </svg>, so the file is truncated");
    if (drawing->drawn.count == 0)
        return reading_fail_empty(reading,
                                  "this SVG has no box with a title like 'main (5 samples, 2.50%%)'");
    if (drawing->unit.failed)
        return reading_fail(reading, OUT_OF_MEMORY);
    struct metric metric = reading_plain_metric(reading);
    if (!reading->options->unit && drawing->unit.length)
        metric.unit = buffer_string(&drawing->unit);
    size_t strays =
        drawn_boxes_to_samples(&drawing->drawn, reading->builder, builder_metric(reading->builder, &metric));
    if (strays) {
        reading_warn(reading, "left out %zu of the boxes, which stand on no other", strays);
        reading_note(reading, "Some boxes stood on no other, and are left out.");
    }
    if (drawing->after_graph.at)
        report_text_after(reading, drawing->after_graph);
    note_drawn_input(reading, drawing->is_differential);
    return true;
}

static bool read_flamegraph(struct reading *reading) {
    struct buffer document = {0};
    reading_load(reading, &document);
    struct span rest = buffer_span(&document);
    struct drawing drawing = {.reading = reading, .counted_to = rest.at};
    reading->place.line = 1;
    for (span_cut(&rest, '<'); rest.length && !reading->failed; span_cut(&rest, '<')) {
        if (span_starts(rest, "!--"))
            take_until(&rest, "-->");
        else
            take_element(&drawing, &rest);
    }
    bool read = !reading->failed && add_samples(&drawing);
    free(drawing.drawn.boxes);
    buffer_destroy(&drawing.unit);
    buffer_destroy(&document);
    return read;
}

static enum bid bid_flamegraph(struct span head) {
    head = first_document(span_trim(head));
    if (!span_starts(head, "<") || !span_has(head, "<svg") || span_has(head, "class=\"flamec\""))
        return BID_NONE;
    bool is_graph = span_has(head, "onload=\"init(evt)\"") ||
                    span_has(head, "Flame graph stack visualization") || span_has(head, "%)</title>");
    return is_graph && span_has(head, "http://www.w3.org/2000/svg\"") ? BID_CERTAIN : BID_NONE;
}

const struct reader flamegraph_reader = {
    .format = {"flamegraph", "an SVG from flamegraph.pl, inferno or py-spy"},
    .bid = bid_flamegraph,
    .read = read_flamegraph,
    .keeps_semicolons = true,
};
