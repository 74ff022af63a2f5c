// A graph in character cells: boxes, colours, labels and amounts.
#include "api/graph.h"

#include "layout/cells.h"
#include "view/granularity.h"
#include "write/human.h"
#include "write/table.h"

#include <stdio.h>

struct gridding {
    flamec_graph *graph;
    const struct outline *outline;
    uint64_t total;
    unsigned columns;
    bool failed;
};

static void add_box(struct gridding *gridding, flamec_box box) {
    flamec_graph *graph = gridding->graph;
    if (ARRAY_RESERVE(graph->boxes, graph->box_capacity, graph->box_count + 1))
        graph->boxes[graph->box_count++] = box;
    else
        gridding->failed = true;
}

static flamec_box in_cells(const struct gridding *gridding, struct box box) {
    uint64_t end = box.start + frame_width(gridding->outline, box.frame);
    unsigned column = (unsigned)cell_at(box.start, gridding->total, gridding->columns);
    unsigned end_column = (unsigned)cell_at(end, gridding->total, gridding->columns);
    return (flamec_box){box.frame, box.depth, column, end_column - column};
}

static double half_a_cell(const struct gridding *gridding) {
    return (double)gridding->total / gridding->columns / 2;
}

static void add_wide_boxes(struct gridding *gridding, uint32_t zoom) {
    struct boxes boxes;
    struct shown_part part = {.least_weight = half_a_cell(gridding)};
    gridding->failed |= !boxes_place_under(&boxes, gridding->outline, zoom, part);
    for (size_t i = 0; i < boxes.count; i++) {
        flamec_box box = in_cells(gridding, boxes.items[i]);
        if (box.columns)
            add_box(gridding, box);
    }
    free(boxes.items);
}

static uint64_t start_in_parent(const struct outline *outline, uint32_t frame) {
    uint64_t start = 0;
    FOR_EACH_CHILD (sibling, outline, outline->nodes[frame].parent) {
        start += outline->gaps ? outline->gaps[sibling] : 0;
        if (sibling == frame)
            break;
        start += frame_width(outline, sibling);
    }
    return start;
}

// Gives a cell to each frame from the zoom to the marked one that has none yet.
static void add_thin_boxes(struct gridding *gridding, const flamec_grid *grid) {
    const struct outline *outline = gridding->outline;
    struct id_list path = {0};
    uint32_t frame = grid->marked;
    for (; frame > grid->zoom; frame = outline->nodes[frame].parent)
        id_list_push(&path, frame);
    struct box place = {0};
    for (size_t left = frame == grid->zoom ? path.count : 0; left > 0; left--) {
        place.frame = path.ids[left - 1];
        place.depth++;
        place.start += start_in_parent(outline, place.frame);
        flamec_box box = in_cells(gridding, place);
        if (box.columns && (double)frame_width(outline, place.frame) >= half_a_cell(gridding))
            continue;
        // The cell in which it starts, which is within its parent's box or next to it.
        uint64_t column = multiply_divide(place.start, grid->columns, gridding->total);
        box.column = column < grid->columns ? (unsigned)column : grid->columns - 1;
        box.columns = 1;
        add_box(gridding, box);
    }
    gridding->failed |= path.failed;
    free(path.ids);
}

flamec_status flamec_graph_boxes(flamec_graph *graph, const flamec_grid *grid, const flamec_box **boxes,
                                 size_t *count) {
    const struct outline *outline = &graph->writing.outline;
    *boxes = NULL;
    *count = graph->box_count = 0;
    if (!graph_has_frame(graph, grid->zoom) || !graph_has_frame(graph, grid->marked))
        return graph_fail(graph, "the graph has no frame of that number");
    struct gridding gridding = {graph, outline, frame_width(outline, grid->zoom), grid->columns, false};
    if (gridding.total && gridding.columns) {
        add_wide_boxes(&gridding, grid->zoom);
        add_thin_boxes(&gridding, grid);
    }
    if (gridding.failed)
        return graph_fail(graph, OUT_OF_MEMORY);
    *boxes = graph->boxes;
    *count = graph->box_count;
    return FLAMEC_OK;
}

flamec_colors flamec_graph_colors(const flamec_graph *graph, uint32_t frame) {
    if (!graph_has_frame(graph, frame))
        return (flamec_colors){0};
    color fill = fill_of_frame(&graph->fills, frame);
    double change = graph->summary.is_differential ? frame_own_change(&graph->writing, frame) : 0;
    return (flamec_colors){fill, color_of_label(fill), (change > 0) - (change < 0)};
}

unsigned flamec_terminal_color(uint32_t rgb) {
    return color_in_256(rgb);
}

const char *flamec_graph_label(flamec_graph *graph, const char *name, unsigned columns) {
    label_fit_cells(buffer_clear(&graph->label), without_mark(span_of(name)), columns);
    return buffer_string(&graph->label);
}

const char *flamec_graph_amount(flamec_graph *graph, uint64_t weight, flamec_amount_style style) {
    if (style == FLAMEC_AMOUNT_BRIEF)
        writing_add_brief(&graph->writing, buffer_clear(&graph->amount), weight);
    else
        writing_add_amount(&graph->writing, buffer_clear(&graph->amount), weight);
    return buffer_string(&graph->amount);
}

static void add_change(const struct writing *writing, struct buffer *out, flamec_weights weights,
                       flamec_share_style style) {
    bool is_measured = writing_knows_noise(writing) && weights.noise >= 0;
    struct change change = change_of(
        writing, (uint64_t[SIDES]){[AFTER] = weights.after, [BEFORE] = weights.before}, weights.noise);
    if (style == FLAMEC_SHARE_AMOUNT)
        writing_add_change(writing, out, change.before, change.after);
    else if (is_measured && style == FLAMEC_SHARE_MARGIN)
        add_change_margin(writing, out, change);
    else if (is_measured)
        (style == FLAMEC_SHARE ? add_change_share : add_change_interval)(writing, out, change);
    else if (style != FLAMEC_SHARE_MARGIN)
        add_change_percent(out, change.before, change.after, whole_before(writing));
}

const char *flamec_graph_share(flamec_graph *graph, flamec_weights weights, flamec_share_style style) {
    struct buffer *out = buffer_clear(&graph->share);
    if (graph->summary.is_differential)
        add_change(&graph->writing, out, weights, style);
    else if (style == FLAMEC_SHARE_AMOUNT)
        writing_add_brief(&graph->writing, out, weights.after);
    else if (style != FLAMEC_SHARE_MARGIN)
        buffer_add_percent(out, (double)weights.after, table_total(&graph->writing));
    return buffer_string(out);
}

void flamec_metric_amount(const flamec_metric_summary *metric, char *text, size_t size) {
    struct buffer out = {0};
    double amount = (double)metric->total / (double)power_of_ten(metric->decimals);
    if (has_larger_unit(amount, metric->unit)) {
        add_in_larger_unit(&out, amount, metric->unit);
    } else {
        buffer_add_grouped(&out, metric->total, metric->decimals);
        buffer_printf(&out, " %s", metric->unit);
    }
    snprintf(text, size, "%s", buffer_string(&out));
    buffer_destroy(&out);
}

const char *flamec_granularity_name(flamec_granularity granularity) {
    return granularity_word(granularity ? granularity : FLAMEC_GRANULARITY_FUNCTION);
}
