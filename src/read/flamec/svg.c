// A graph that flamec wrote, as SVG or HTML. src/stored/ decodes the profile that it embeds.
#include "read/reader.h"
#include "stored/decode.h"

// A page may have any markup after its graph. Other text, or another document, has been joined to this one.
static void report_trailing_text(struct reading *reading, struct span document) {
    struct span rest = span_from(document, span_find_last(document, "</svg>"));
    while (span_starts(rest, "</")) {
        span_cut(&rest, '>');
        rest = span_trim(rest);
    }
    bool starts_document = span_starts(rest, "<?xml") || span_has(rest, "<html") || span_has(rest, "<HTML");
    if (starts_document || (rest.length && !span_starts(rest, "<"))) {
        reading_warn(reading, "there is more after the graph, and it is not read; give each file on its own");
        reading_note(reading, "The end of %s could not be read.", span_basename(span_of(reading->name)).at);
    }
}

static bool read_svg(struct reading *reading) {
    struct buffer document = {0};
    struct report report = {0};
    bool read = reading_load(reading, &document) &&
                (stored_decode(reading->builder, buffer_span(&document), &report) ||
                 reading_fail(reading, "%s", report.message));
    if (read)
        report_trailing_text(reading, buffer_span(&document));
    buffer_destroy(&document);
    return read;
}

// Another program's SVG is ours to refuse.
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
