// The static picture around the boxes: background, headings, captions and legend.
#include "base/text.h"
#include "write/escape.h"
#include "write/svg/graph.h"

#include <math.h>

// Sizes that scale with the font are given as multiples of it.
#define LINE_SPACING 1.5
#define CAPTION_SIZE 0.92
enum { TITLE_EXTRA_SIZE = 5, LEAST_COLUMNS = 20, PAGE_COLOR = 0xfdfcfa, DIFFERENTIAL_PAGE_COLOR = 0xe9e7e3 };

void add_pixels(struct buffer *out, const char *name, double pixels) {
    buffer_add_byte(out, ' ');
    buffer_add_string(out, name);
    buffer_add_string(out, "=\"");
    buffer_add_decimal(out, round_scaled(fmax(pixels, 0), 1), 1);
    buffer_add_byte(out, '"');
}

void add_color(struct buffer *out, const char *name, color value) {
    buffer_printf(out, " %s=\"", name);
    color_add_hex(out, value);
    buffer_add_byte(out, '"');
}

void add_attribute(struct buffer *out, const char *name, struct span value) {
    buffer_printf(out, " %s=\"", name);
    add_xml(out, value);
    buffer_add_byte(out, '"');
}

struct page {
    const struct graph *graph;
    struct buffer *out;
    double y; // the baseline of the last line
    color ink, pale_ink;
};

// Text that is too long for the page goes on in <tspan> elements, broken at spaces where it has them.
static void add_centered(struct page *page, const char *attribute, double size, color ink, struct span text) {
    const struct graph *graph = page->graph;
    size_t columns =
        (size_t)fmax((graph->width - 2 * SIDE_PADDING) / (size * graph->font_width), LEAST_COLUMNS);
    buffer_printf(page->out, "<text %s text-anchor=\"middle\"", attribute);
    add_pixels(page->out, "font-size", size);
    add_color(page->out, "fill", ink);
    for (bool is_first = true; is_first || text.length; is_first = false) {
        struct span line = text_prefix(text, columns);
        size_t space = span_find_last_byte(line, ' ');
        if (line.length < text.length && space != NOT_FOUND)
            line.length = space + 1;
        text = span_from(text, line.length);
        page->y += LINE_SPACING * size;
        buffer_add_string(page->out, is_first ? "" : "<tspan");
        add_pixels(page->out, "x", graph->width / 2);
        add_pixels(page->out, "y", page->y);
        buffer_add_byte(page->out, '>');
        add_xml(page->out, line);
        buffer_add_string(page->out, is_first ? "" : "</tspan>");
    }
    buffer_add_string(page->out, "</text>\n");
}

static void add_caption(struct page *page, struct span caption) {
    add_centered(page, "class=\"caption\"", CAPTION_SIZE * page->graph->font_size, page->pale_ink, caption);
}

static void add_legend(struct page *page) {
    const struct graph *graph = page->graph;
    struct buffer *out = page->out;
    double size = CAPTION_SIZE * graph->font_size, swatch = 0.9 * size, gap = 0.4 * size, x = SIDE_PADDING;
    page->y += LINE_SPACING * size;
    buffer_add_string(out, "<g class=\"legend\"");
    add_pixels(out, "font-size", size);
    add_color(out, "fill", page->pale_ink);
    buffer_add_string(out, ">\n");
    for (size_t i = 0; i < graph->legend.count; i++) {
        const char *label = graph->legend.entries[i].label;
        double height = graph->legend.entries[i].is_bar ? swatch / 3 : swatch;
        double width = swatch + gap + (double)strlen(label) * size * graph->font_width;
        if (i > 0 && x + width > graph->width - SIDE_PADDING) {
            x = SIDE_PADDING;
            page->y += LINE_SPACING * size;
        }
        buffer_add_string(out, "<rect rx=\"1\"");
        add_pixels(out, "x", x);
        add_pixels(out, "y", page->y + 1 - height);
        add_pixels(out, "width", swatch);
        add_pixels(out, "height", height);
        add_color(out, "fill", graph->legend.entries[i].fill);
        buffer_add_string(out, "/><text");
        add_pixels(out, "x", x + swatch + gap);
        add_pixels(out, "y", page->y);
        buffer_printf(out, ">%s</text>\n", label);
        x += width + LINE_SPACING * size;
    }
    buffer_add_string(out, "</g>\n");
}

// A gradient's id is made of its colours, so graphs that share a page do not take each other's.
static void add_background(struct buffer *out, struct background background) {
    bool flat = background.top == background.bottom;
    unsigned top = background.top, bottom = background.bottom;
    if (!flat)
        buffer_printf(
            out,
            "<defs><linearGradient id=\"flamec-%06x-%06x\" x2=\"0\" y2=\"1\"><stop offset=\"5%%\" "
            "stop-color=\"#%06x\"/><stop offset=\"95%%\" stop-color=\"#%06x\"/></linearGradient></defs>\n",
            top, bottom, top, bottom);
    buffer_add_string(out, "<rect width=\"100%\" height=\"100%\"");
    if (flat)
        add_color(out, "fill", top);
    else
        buffer_printf(out, " fill=\"url(#flamec-%06x-%06x)\"", top, bottom);
    buffer_add_string(out, "/>\n");
}

double picture_add(const struct graph *graph, struct buffer *out) {
    // Unchanged boxes of a differential are white, and need a darker page to show on.
    color plain = graph->writing->selection.differential ? DIFFERENTIAL_PAGE_COLOR : PAGE_COLOR;
    struct background background =
        graph->has_background ? graph->background : (struct background){plain, plain};
    bool dark = color_of_label(background.top) == WHITE;
    struct page page = {graph, out, 0, dark ? WHITE : 0x1f1d1a, dark ? 0xd8d8d8 : 0x55514b};
    add_background(out, background);
    add_centered(&page, "id=\"title\"", graph->font_size + TITLE_EXTRA_SIZE, page.ink,
                 buffer_span(&graph->title));
    if (graph->subtitle.length)
        add_centered(&page, "id=\"subtitle\"", graph->font_size, page.ink, buffer_span(&graph->subtitle));
    struct span captions = buffer_span(&graph->writing->captions);
    for (struct span caption; span_next_line(&captions, &caption);)
        add_caption(&page, caption);
    if (graph->boxes.has_more_rows || graph->writing->selection.lacks_rows)
        add_caption(&page, SPAN(MORE_ROWS_CAPTION));

    double top = strip_add(graph, out, ceil(page.y + graph->font_size), page.pale_ink);
    frames_add(graph, out, top);
    page.y = top + (double)graph->boxes.rows * graph->row_height;
    if (graph->legend.count)
        add_legend(&page);
    return ceil(page.y + SIDE_PADDING);
}
