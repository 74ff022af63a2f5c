#include "write/svg/settings.h"

#include "base/json_text.h"
#include "write/captions.h"
#include "write/svg/nameattr.h"

#include <math.h>

#define DEFAULT_FONT_WIDTH 0.59
#define DEFAULT_LEAST_PIXELS 0.1
enum { DEFAULT_ROW_HEIGHT = 16, DEFAULT_FONT_SIZE = 12 };

static bool is_plain_font_part(char c) {
    return is_letter(c) || c == ' ' || c == '-';
}

static bool is_quote_or_space(char c) {
    return c == '"' || c == '\'' || is_space(c);
}

// A name that is not plain words becomes a CSS string, so that it cannot spoil the list or leave it.
static void add_font(struct buffer *out, struct span font) {
    struct span rest = font;
    span_take(&rest, is_plain_font_part);
    buffer_add_string(out, rest.length ? "'" : "");
    for (size_t i = 0; i < font.length; i++) {
        buffer_add_string(out, font.at[i] == '\'' || font.at[i] == '\\' ? "\\" : "");
        buffer_add_byte(out, font.at[i]);
    }
    buffer_add_string(out, rest.length ? "', " : ", ");
}

static void add_font_list(struct buffer *out, const char *fonttype) {
    struct buffer clean = {0};
    add_user_text(&clean, fonttype && fonttype[0] ? fonttype : "Verdana, DejaVu Sans");
    for (struct span list = buffer_span(&clean); list.length;) {
        struct span font = span_cut(&list, ',');
        span_take(&font, is_quote_or_space);
        span_take_last(&font, is_quote_or_space);
        if (font.length)
            add_font(out, font);
    }
    buffer_add_string(out, "sans-serif");
    out->failed |= clean.failed;
    buffer_destroy(&clean);
}

static uint64_t asked_total(const struct writing *writing) {
    return round_scaled(writing->options->total, writing->selection.decimals);
}

static uint64_t full_width(const struct writing *writing) {
    uint64_t total = writing->selection.totals[AFTER];
    return asked_total(writing) > total ? asked_total(writing) : total;
}

struct shown_part picture_shows(const struct writing *writing) {
    const flamec_write_options *options = writing->options;
    unsigned pixels = (options->width ? options->width : DEFAULT_WIDTH) - 2 * SIDE_PADDING;
    double least =
        writing_least_weight(writing, (double)full_width(writing), 100 * DEFAULT_LEAST_PIXELS / pixels);
    if (options->minwidth_unit == FLAMEC_MINWIDTH_DEFAULT)
        return (struct shown_part){least, DEFAULT_MOST_ROWS, DEFAULT_MOST_BOXES};
    return (struct shown_part){.least_weight = least};
}

static void choose_background(struct graph *graph) {
    const flamec_write_options *options = graph->writing->options;
    const char *name = options->colors ? palette_background(graph->fills.shading.palette) : NULL;
    name = options->bgcolors && options->bgcolors[0] ? options->bgcolors : name;
    graph->has_background = name && background_parse(name, &graph->background);
}

static bool place_boxes(struct graph *graph) {
    struct writing *writing = graph->writing;
    if (!boxes_place(&graph->boxes, &writing->outline, picture_shows(writing)))
        return writing_fail(writing, OUT_OF_MEMORY);
    graph->legend = fills_legend(&graph->fills, &graph->boxes);
    return true;
}

bool graph_init(struct graph *graph, struct writing *writing) {
    const flamec_write_options *options = writing->options;
    *graph = (struct graph){
        .writing = writing,
        .width = options->width ? options->width : DEFAULT_WIDTH,
        .row_height =
            options->height ? options->height : fmax(DEFAULT_ROW_HEIGHT, ceil(options->fontsize) + 2),
        .font_size = options->fontsize != 0 ? options->fontsize : DEFAULT_FONT_SIZE,
        .font_width = options->fontwidth != 0 ? options->fontwidth : DEFAULT_FONT_WIDTH,
        .full_width = full_width(writing),
    };
    if (asked_total(writing) && asked_total(writing) < graph->full_width)
        report_warn(writing->report, "--total is less than the profile's own total, so it is ignored");
    fills_init(&graph->fills, writing);
    choose_background(graph);
    captions_add_graph_title(writing, &graph->title);
    add_user_text(&graph->subtitle, options->subtitle);
    add_user_text(&graph->unit, writing_unit(writing));
    add_font_list(&graph->font_family, options->fonttype);
    if (graph->title.failed || graph->subtitle.failed || graph->unit.failed || graph->font_family.failed)
        return writing_fail(writing, OUT_OF_MEMORY);
    if (options->nameattr && options->nameattr[0] &&
        !(graph->attributes = nameattr_read(options->nameattr, writing->report)))
        return false;
    return place_boxes(graph) && (!options->palette_map ||
                                  fills_use_palette_map(&graph->fills, options->palette_map, &graph->boxes));
}

void graph_destroy(struct graph *graph) {
    fills_destroy(&graph->fills);
    free(graph->boxes.items);
    json_decref(graph->attributes);
    buffer_destroy(&graph->title);
    buffer_destroy(&graph->subtitle);
    buffer_destroy(&graph->unit);
    buffer_destroy(&graph->font_family);
}

static json_t *hex_of(color value) {
    return json_sprintf("#%06x", (unsigned)value);
}

static json_t *legend_of(const struct legend *legend) {
    json_t *entries = json_array();
    for (size_t i = 0; i < legend->count; i++)
        entries = json_with_item(
            entries, json_pack("[so]", legend->entries[i].label, hex_of(legend->entries[i].fill)));
    return entries;
}

void graph_add_settings(const struct graph *graph, json_t *metrics, struct buffer *out) {
    const flamec_write_options *options = graph->writing->options;
    struct buffer name_type = {0};
    add_user_text(&name_type, options->nametype);
    bool has_total = graph->full_width > graph->writing->selection.totals[AFTER];
    json_t *background = graph->has_background ? json_pack("[oo]", hex_of(graph->background.top),
                                                           hex_of(graph->background.bottom))
                                               : json_null();
    // clang-format off
    json_t *settings = json_pack("{so so sO sO so so sf sf so so sf sf sf si sb sb ss so}",
        "title", json_text(&graph->title),
        "subtitle", json_text(&graph->subtitle),
        "captions", json_object_get(json_array_get(metrics, 0), "captions"),
        "metrics", metrics,
        "legend", legend_of(&graph->legend),
        "unit", json_text(&graph->unit),
        "factor", options->factor != 0 ? options->factor : 1.0,
        "total", has_total ? (double)graph->full_width : 0.0,
        "nameType", json_text(&name_type),
        "fontFamily", json_text(&graph->font_family),
        "fontSize", graph->font_size,
        "fontWidth", graph->font_width,
        "rowHeight", graph->row_height,
        "width", (int)options->width,
        "inverted", options->inverted,
        "negate", options->negate,
        "sort", options->sort_by_name ? "name" : "width",
        "background", background);
    // clang-format on
    buffer_add_json(out, settings);
    buffer_destroy(&name_type);
}
