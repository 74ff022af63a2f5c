// The SVG document: a static picture, the embedded profile and the viewer. And the same in an HTML page.
#include "base/parallel.h"
#include "write/escape.h"
#include "write/svg/settings.h"
#include "write/svg/store.h"

// From templates/embed.sh.
extern const unsigned char viewer_script[], viewer_early[], viewer_style[];

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

enum { FRAMES_WORTH_A_THREAD = 20000, EMPTY_HEIGHT = 60 };

struct document {
    struct graph graph;
    struct buffer picture;
    double height;
    struct store store;
    struct buffer stored;
};

static void make_part(void *context, size_t part) {
    struct document *document = context;
    if (part == 0)
        document->height = picture_add(&document->graph, &document->picture);
    else
        store_run_task(&document->store, part - 1);
}

// All that can fail is done before any output.
static bool make_parts(struct document *document) {
    struct writing *writing = document->graph.writing;
    bool picture_only = writing->options->picture_only;
    size_t size = picture_only ? writing->outline.frame_count : writing->profile->tree.node_count;
    unsigned jobs = size < FRAMES_WORTH_A_THREAD ? 1 : parallel_jobs(writing->options->jobs);
    if (!picture_only && !store_init(&document->store, &document->graph))
        return false;
    parallel_run(1 + document->store.task_count, jobs, make_part, document);
    return (picture_only || store_finish(&document->store, &document->stored, jobs)) &&
           (!document->picture.failed || writing_fail(writing, OUT_OF_MEMORY));
}

static void open_root(struct buffer *out, unsigned width, uint64_t height) {
    buffer_printf(out,
                  "<svg version=\"1.1\" width=\"%u\" height=\"%llu\" viewBox=\"0 0 %u %llu\" "
                  "xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\"",
                  width, (unsigned long long)height, width, (unsigned long long)height);
}

static void add_script(struct buffer *out, const unsigned char *script) {
    buffer_printf(out, "<script><![CDATA[\n%s]]></script>\n", (const char *)script);
}

static void add_opening(struct buffer *out, const struct document *document) {
    const struct graph *graph = &document->graph;
    const flamec_write_options *options = graph->writing->options;
    struct buffer text = {0};
    open_root(out, (unsigned)graph->width, (uint64_t)document->height);
    buffer_add_string(out, " class=\"flamec\"");
    if (!options->picture_only) {
        graph_add_settings(graph, document->store.settings, &text);
        add_attribute(out, "data-settings", buffer_span(&text));
    }
    buffer_add_string(out, ">\n");
    if (options->notes && options->notes[0]) {
        add_user_text(buffer_clear(&text), options->notes);
        buffer_add_string(out, "<desc>NOTES: ");
        add_xml(out, buffer_span(&text));
        buffer_add_string(out, "</desc>\n");
    }
    buffer_add_string(out, "<g class=\"flamec-picture\"");
    add_attribute(out, "font-family", buffer_span(&graph->font_family));
    add_pixels(out, "font-size", graph->font_size);
    buffer_add_string(out, ">\n");
    if (!options->picture_only)
        add_script(out, viewer_early);
    out->failed |= text.failed;
    buffer_destroy(&text);
}

static void add_root_element(struct writing *writing, const struct document *document) {
    add_opening(writing->out, document);
    sink_write(writing->sink, buffer_span(&document->picture));
    buffer_add_string(writing->out, "</g>\n");
    if (!writing->options->picture_only) {
        sink_write(writing->sink, buffer_span(&document->stored));
        buffer_add_string(writing->out, "<style class=\"flamec-style\" media=\"not all\"><![CDATA[\n");
        buffer_add_string(writing->out, (const char *)viewer_style);
        buffer_add_string(writing->out, "]]></style>\n");
        add_script(writing->out, viewer_script);
    }
    buffer_add_string(writing->out, "</svg>\n");
}

static void open_page(struct buffer *out, struct span title) {
    buffer_add_string(out,
                      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    add_xml(out, title);
    buffer_add_string(out, "</title>\n</head>\n<body style=\"margin:0\">\n");
}

#define PAGE_END "</body>\n</html>\n"

static bool write_document(struct writing *writing, bool in_page) {
    struct document document = {0};
    bool made = graph_init(&document.graph, writing) && make_parts(&document);
    if (made) {
        if (in_page)
            open_page(writing->out, buffer_span(&document.graph.title));
        else
            buffer_add_string(writing->out, XML_DECLARATION);
        add_root_element(writing, &document);
        buffer_add_string(writing->out, in_page ? PAGE_END : "");
    }
    store_destroy(&document.store);
    graph_destroy(&document.graph);
    buffer_destroy(&document.picture);
    buffer_destroy(&document.stored);
    return made;
}

static bool write_svg(struct writing *writing) {
    return write_document(writing, false);
}

static bool write_html(struct writing *writing) {
    return write_document(writing, true);
}

#define EMPTY_MESSAGE "ERROR: No stack counts found in the input."

static void add_empty_picture(struct buffer *out, const flamec_write_options *options) {
    open_root(out, options->width ? options->width : DEFAULT_WIDTH, EMPTY_HEIGHT);
    buffer_add_string(out,
                      ">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n<text x=\"50%\" y=\"35\" "
                      "text-anchor=\"middle\" font-family=\"sans-serif\">" EMPTY_MESSAGE "</text>\n</svg>\n");
}

static void write_empty_svg(struct buffer *out, const flamec_write_options *options) {
    buffer_add_string(out, XML_DECLARATION);
    add_empty_picture(out, options);
}

static void write_empty_html(struct buffer *out, const flamec_write_options *options) {
    open_page(out, SPAN(EMPTY_MESSAGE));
    add_empty_picture(out, options);
    buffer_add_string(out, PAGE_END);
}

const struct writer svg_writer = {
    .format = {"svg", "an interactive flame graph that holds the whole profile"},
    .write = write_svg,
    .shown_part = picture_shows,
    .takes_total = true,
    .write_empty = write_empty_svg,
    .order = ORDER_WIDTH,
    .shows_reverse = true,
    .shows_chart = true,
    .shows_owners = true,
};

const struct writer html_writer = {
    .format = {"html", "the same in a minimal web page"},
    .write = write_html,
    .shown_part = picture_shows,
    .takes_total = true,
    .write_empty = write_empty_html,
    .order = ORDER_WIDTH,
    .shows_reverse = true,
    .shows_chart = true,
    .shows_owners = true,
};
