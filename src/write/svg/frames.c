// The boxes of the static picture.
#include "base/id_map.h"
#include "layout/label.h"
#include "write/changes.h"
#include "write/escape.h"
#include "write/svg/graph.h"
#include "write/svg/nameattr.h"

#include <math.h>

// Past MOST_ELEMENTS boxes, those without a label become paths. libxml2 refuses an attribute of 10 MB.
enum { MOST_ELEMENTS = 2000, LABEL_INSET = 3, BAR_HEIGHT = 2, LONGEST_PATH = 1 << 20 };

#define LABEL_LIFT 1.5

// Boxes of one colour, as horizontal strokes. x is in tenths of a pixel and y in rows.
struct strokes {
    color fill;
    struct buffer data;
    int64_t x, row; // where the pen is
};

struct drawing {
    const struct graph *graph;
    const struct outline *outline;
    struct buffer *out;
    double top, box_height;
    double tenths_per_weight;
    struct buffer label;
    struct id_map strokes_by_color;
    struct strokes *strokes;
    size_t stroke_count, stroke_capacity;
};

struct extent {
    int64_t left, right; // in tenths of a pixel
};

static struct extent box_extent(const struct drawing *drawing, const struct box *box) {
    uint64_t width =
        box->frame == ROOT ? drawing->graph->full_width : frame_width(drawing->outline, box->frame);
    double start = (double)box->start * drawing->tenths_per_weight + SIDE_PADDING * 10;
    return (struct extent){llrint(start), llrint(start + (double)width * drawing->tenths_per_weight)};
}

static int64_t box_row(const struct drawing *drawing, const struct box *box) {
    const struct graph *graph = drawing->graph;
    return graph->writing->options->inverted ? box->depth : (int64_t)graph->boxes.rows - 1 - box->depth;
}

static size_t label_columns(const struct drawing *drawing, struct extent extent) {
    double room = (double)(extent.right - extent.left) / 10 - 2 * LABEL_INSET;
    double columns = floor(room / (drawing->graph->font_size * drawing->graph->font_width));
    return columns >= LABEL_MIN_COLUMNS ? (size_t)columns : 0;
}

// Where noise is not known, this is flamegraph.pl's figure, which is a share of the total after.
static void add_own_change(const struct graph *graph, struct buffer *out, uint32_t frame) {
    struct change change = frame_self_change(graph->writing, frame);
    if (!writing_knows_noise(graph->writing)) {
        add_change_percent(out, change.before, change.after, (double)graph->full_width);
        return;
    }
    add_change_interval(graph->writing, out, change);
    buffer_add_string(out, change_stands(change) ? " of before" : "");
}

static void add_title(const struct drawing *drawing, uint32_t frame) {
    const struct graph *graph = drawing->graph;
    const struct outline *outline = drawing->outline;
    struct buffer *out = drawing->out;
    uint64_t weight = frame == ROOT ? graph->full_width : frame_width(outline, frame);
    add_xml(out, name_shown(outline->names, frame_name(outline, frame)));
    buffer_add_string(out, " (");
    writing_add_weight(graph->writing, out, weight);
    buffer_add_byte(out, ' ');
    add_xml(out, buffer_span(&graph->unit));
    buffer_add_string(out, frame == ROOT ? ", 100%" : ", ");
    if (frame != ROOT)
        buffer_add_percent(out, (double)weight, (double)graph->full_width);
    if (frame != ROOT && graph->writing->selection.differential) {
        buffer_add_string(out, "; ");
        add_own_change(graph, out, frame);
    }
    buffer_add_byte(out, ')');
}

static void add_label(struct drawing *drawing, uint32_t frame, struct extent extent, double y, color fill) {
    size_t columns = label_columns(drawing, extent);
    if (columns == 0)
        return;
    struct buffer *out = drawing->out;
    const struct names *names = drawing->outline->names;
    label_fit(buffer_clear(&drawing->label), name_shown(names, frame_name(drawing->outline, frame)), columns);
    // In a differential the label makes room for the bar, which would hide its underscores.
    y -= drawing->graph->writing->selection.differential ? LABEL_LIFT : 0;
    buffer_add_string(out, "<text");
    add_pixels(out, "x", (double)extent.left / 10 + LABEL_INSET);
    add_pixels(out, "y", y + drawing->box_height / 2 + 0.33 * drawing->graph->font_size);
    buffer_add_string(out, color_of_label(fill) == WHITE ? " fill=\"#fff\">" : ">");
    add_xml(out, buffer_span(&drawing->label));
    buffer_add_string(out, "</text>");
}

static struct span string_span(const json_t *string) {
    return (struct span){json_string_value(string), json_string_length(string)};
}

static void add_own_attributes(struct buffer *out, json_t *attributes) {
    const char *key;
    json_t *value;
    json_object_foreach (attributes, key, value)
        if (strcmp(key, "title") != 0)
            add_attribute(out, strcmp(key, "href") == 0 ? "xlink:href" : key, string_span(value));
}

static json_t *box_attributes(const struct drawing *drawing, const struct box *box) {
    return nameattr_of(drawing->graph->attributes, drawing->outline->names,
                       frame_name(drawing->outline, box->frame));
}

static bool is_merged(const struct drawing *drawing, const struct box *box) {
    const struct graph *graph = drawing->graph;
    return graph->boxes.count > MOST_ELEMENTS &&
           graph->writing->options->minwidth_unit == FLAMEC_MINWIDTH_DEFAULT && box->frame != ROOT &&
           label_columns(drawing, box_extent(drawing, box)) == 0 && !box_attributes(drawing, box);
}

static void add_element(struct drawing *drawing, const struct box *box) {
    struct extent extent = box_extent(drawing, box);
    json_t *attributes = box_attributes(drawing, box);
    struct buffer *out = drawing->out;
    bool is_link = json_object_get(attributes, "href");
    const json_t *title = json_object_get(attributes, "title");
    buffer_add_string(out, is_link ? "<a" : "<g");
    add_own_attributes(out, attributes);
    buffer_add_string(out, "><title>");
    if (title)
        add_xml(out, string_span(title));
    else
        add_title(drawing, box->frame);

    double y = drawing->top + (double)box_row(drawing, box) * drawing->graph->row_height;
    color fill = fill_of_frame(&drawing->graph->fills, box->frame);
    buffer_add_string(out, "</title><rect");
    add_pixels(out, "x", (double)extent.left / 10);
    add_pixels(out, "y", y);
    add_pixels(out, "width", (double)(extent.right - extent.left) / 10);
    add_pixels(out, "height", drawing->box_height);
    buffer_add_string(out, " fill=\"");
    color_add_rgb(out, fill);
    buffer_add_string(out, "\" rx=\"2\"/>");
    add_label(drawing, box->frame, extent, y, fill);
    buffer_add_string(out, is_link ? "</a>\n" : "</g>\n");
}

static void add_signed(struct buffer *out, const char *before_positive, int64_t value) {
    buffer_add_string(out, value < 0 ? "-" : before_positive);
    buffer_add_integer(out, (uint64_t)(value < 0 ? -value : value));
}

// A path's first move is from the origin, so each path stands alone.
static void add_stroke(struct strokes *strokes, struct extent extent, int64_t row) {
    if (extent.right == extent.left)
        return;
    buffer_add_byte(&strokes->data, 'm');
    add_signed(&strokes->data, "", extent.left - strokes->x);
    add_signed(&strokes->data, " ", row - strokes->row);
    add_signed(&strokes->data, "h", extent.right - extent.left);
    strokes->x = extent.right;
    strokes->row = row;
}

// Appends the strokes, whose middle in row 0 is at `y`, and frees them.
static void add_path(const struct drawing *drawing, struct strokes *strokes, double y, double thickness) {
    struct buffer *out = drawing->out;
    if (strokes->data.length) {
        buffer_add_string(out, "<path fill=\"none\" pointer-events=\"none\" transform=\"matrix(.1 0 0 ");
        buffer_add_integer(out, (uint64_t)drawing->graph->row_height);
        buffer_add_string(out, " 0 ");
        buffer_add_decimal(out, round_scaled(y, 1), 1);
        buffer_add_string(out, ")\" stroke-width=\"");
        buffer_add_decimal(out, round_scaled(thickness / drawing->graph->row_height, 4), 4);
        buffer_add_byte(out, '"');
        add_color(out, "stroke", strokes->fill);
        add_attribute(out, "d", buffer_span(&strokes->data));
        buffer_add_string(out, "/>\n");
    }
    out->failed |= strokes->data.failed;
    buffer_destroy(&strokes->data);
}

// Colours that the eye cannot tell apart in a thin box share a path.
static void merge_box(struct drawing *drawing, const struct box *box) {
    color fill = fill_of_frame(&drawing->graph->fills, box->frame);
    struct id_map_entry *entry =
        id_map_insert(&drawing->strokes_by_color, fill & 0xf0f0f0, drawing->stroke_count);
    if (!entry || !ARRAY_RESERVE(drawing->strokes, drawing->stroke_capacity, drawing->stroke_count + 1)) {
        drawing->out->failed = true;
        return;
    }
    if (entry->value == drawing->stroke_count || drawing->strokes[entry->value].data.length > LONGEST_PATH) {
        entry->value = drawing->stroke_count;
        drawing->strokes[drawing->stroke_count++] = (struct strokes){.fill = fill};
    }
    add_stroke(&drawing->strokes[entry->value], box_extent(drawing, box), box_row(drawing, box));
}

// The bar along a box is as long a part of it as the change in its total is of the larger side.
static void add_change_bars(const struct drawing *drawing, bool growth) {
    const struct graph *graph = drawing->graph;
    double thickness = fmin(BAR_HEIGHT, drawing->box_height / 4),
           y = drawing->top + drawing->box_height - thickness / 2;
    const struct strokes empty = {.fill = growth ? GROWTH_COLOR : SHRINKING_COLOR};
    struct strokes bars = empty;
    for (const struct box *box = graph->boxes.items; box < graph->boxes.items + graph->boxes.count; box++) {
        struct change change = frame_total_change(graph->writing, box->frame);
        struct extent extent = box_extent(drawing, box);
        double share = (double)change_size(change.before, change.after) /
                       (double)frame_size(drawing->outline, box->frame);
        extent.right = extent.left + llrint((double)(extent.right - extent.left) * share);
        if ((change.after > change.before) == growth && change_stands(change))
            add_stroke(&bars, extent, box_row(drawing, box));
        if (bars.data.length > LONGEST_PATH) {
            add_path(drawing, &bars, y, thickness);
            bars = empty;
        }
    }
    add_path(drawing, &bars, y, thickness);
}

void frames_add(const struct graph *graph, struct buffer *out, double top) {
    const struct outline *outline = &graph->writing->outline;
    struct drawing drawing = {
        .graph = graph,
        .outline = outline,
        .out = out,
        .top = top,
        .box_height = graph->row_height > 1 ? graph->row_height - 1 : 1,
        .tenths_per_weight = (graph->width - 2 * SIDE_PADDING) * 10 / (double)graph->full_width,
    };
    // The paths go first, so that they do not cover the end of a label that runs a little long.
    const struct box *first = graph->boxes.items, *end = first + graph->boxes.count;
    for (const struct box *box = first; box < end && !out->failed; box++)
        if (is_merged(&drawing, box))
            merge_box(&drawing, box);
    for (size_t i = 0; i < drawing.stroke_count; i++)
        add_path(&drawing, &drawing.strokes[i], top + drawing.box_height / 2, drawing.box_height);
    buffer_add_string(out, "<g id=\"frames\">\n");
    for (const struct box *box = first; box < end && !out->failed; box++)
        if (!is_merged(&drawing, box))
            add_element(&drawing, box);
    buffer_add_string(out, "</g>\n");
    if (graph->writing->selection.differential) {
        add_change_bars(&drawing, true);
        add_change_bars(&drawing, false);
    }
    out->failed |= drawing.label.failed;
    buffer_destroy(&drawing.label);
    id_map_destroy(&drawing.strokes_by_color);
    free(drawing.strokes);
}
