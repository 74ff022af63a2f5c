// A graph that flamec wrote, as SVG or HTML. src/stored/ decodes the profile that it embeds.
#include "read/gaps.h"
#include "stored/decode.h"

static struct span from_end_of_graph(struct span document) {
    size_t before_another = span_find(document, "</svg>\n<?xml");
    return span_from(document,
                     before_another != NOT_FOUND ? before_another : span_find_last(document, "</svg>"));
}

static bool read_svg(struct reading *reading) {
    struct buffer document = {0};
    struct report report = {0};
    bool read = reading_load(reading, &document) &&
                (stored_decode(reading->builder, buffer_span(&document), &report) ||
                 reading_fail(reading, "%s", report.message));
    if (read)
        report_text_after(reading, from_end_of_graph(buffer_span(&document)));
    buffer_destroy(&document);
    return read;
}

// An SVG that is nobody's flame graph is ours to refuse.
static enum bid bid_svg(struct span head) {
    struct span element = span_from(head, span_find(head, "<svg "));
    struct span tag = span_cut(&element, '>');
    if (!span_starts(span_trim(head), "<") || !span_has(tag, "\"http://www.w3.org/2000/svg\""))
        return BID_NONE;
    return span_has(tag, "class=\"flamec\"") ? BID_CERTAIN : BID_LIKELY;
}

const struct reader svg_reader = {
    .format = {"svg", "a graph that flamec wrote, as SVG or HTML"},
    .bid = bid_svg,
    .read = read_svg,
    .keeps_semicolons = true,
    .keeps_order = true,
};
