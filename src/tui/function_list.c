// The functions in the zoom, with the columns of `-f top`. A search narrows them.
#include "tui/viewer.h"

#include "base/text.h"

enum {
    WEIGHT_COLUMNS = sizeof "+999.99 MiB" - 1,
    SHARE_COLUMNS = sizeof "+100.00%" - 1,
    LEAST_NAME_COLUMNS = 16,
    MARGINS_FROM = 100 // columns; on a narrower screen, the names need their room
};

struct table {
    struct list *list;
    flamec_graph *graph;
    bool shows_margins;
    struct buffer row;
};

static void add_headings(struct table *table, const char *weight, const char *share) {
    add_cell(&table->list->heading, span_of(weight), WEIGHT_COLUMNS);
    add_cell(&table->list->heading, span_of(share), SHARE_COLUMNS);
    if (table->shows_margins)
        add_cell(&table->list->heading, SPAN("noise"), SHARE_COLUMNS);
}

static void add_heading(struct table *table, bool is_zoomed) {
    bool is_differential = flamec_graph_describe(table->graph)->is_differential;
    bool by_total = table->list->sorts_by_total;
    add_headings(table, is_differential ? "self change" : "self", by_total ? "self%" : "▾self%");
    add_headings(table, is_differential ? "total chg." : "total", by_total ? "▾total%" : "total%");
    buffer_add_string(&table->list->heading, is_zoomed ? "function in the zoom" : "function");
}

static void add_cells(struct table *table, flamec_weights weights) {
    add_cell(&table->row, span_of(flamec_graph_share(table->graph, weights, FLAMEC_SHARE_AMOUNT)),
             WEIGHT_COLUMNS);
    add_cell(&table->row, span_of(flamec_graph_share(table->graph, weights, FLAMEC_SHARE)), SHARE_COLUMNS);
    if (table->shows_margins)
        add_cell(&table->row, span_of(flamec_graph_share(table->graph, weights, FLAMEC_SHARE_MARGIN)),
                 SHARE_COLUMNS);
}

static void add_function(struct table *table, const flamec_function *function) {
    struct buffer *row = buffer_clear(&table->row);
    add_cells(table, function->self);
    add_cells(table, function->total);
    unsigned used = (unsigned)text_width(buffer_span(row)), columns = terminal_columns();
    unsigned room = columns > used + LEAST_NAME_COLUMNS ? columns - used : LEAST_NAME_COLUMNS;
    bool fits = text_width(span_of(function->name)) <= room;
    buffer_add_string(row, fits ? function->name : flamec_graph_label(table->graph, function->name, room));
    list_add_row(table->list, buffer_span(row), function->name);
}

static void fill(struct viewer *viewer) {
    const struct pane *pane = &viewer->panes[WHOLE];
    const flamec_function *functions;
    size_t count;
    if (!pane->graph)
        return;
    if (flamec_graph_functions(pane->graph, pane->zoom, viewer->list.sorts_by_total, &functions, &count) !=
        FLAMEC_OK)
        say(viewer, "%s", flamec_message(pane->profile));
    bool has_margins = count && functions[0].total.noise != FLAMEC_UNMEASURED;
    struct table table = {.list = &viewer->list,
                          .graph = pane->graph,
                          .shows_margins = has_margins && terminal_columns() >= MARGINS_FROM};
    add_heading(&table, pane->zoom != 0);
    bool is_narrowed = span_trim(buffer_span(&viewer->query)).length;
    for (size_t i = 0; i < count; i++)
        if (!is_narrowed || functions[i].is_match)
            add_function(&table, &functions[i]);
    buffer_destroy(&table.row);
}

static bool take_key(struct viewer *viewer, int key) {
    struct list *list = &viewer->list;
    if (key == INPUT_TAB) {
        list->sorts_by_total = !list->sorts_by_total;
        list->is_stale = true;
        list->cursor = 0;
        return true;
    }
    if ((key != INPUT_ENTER && key != 'c') || !list_value(list))
        return false;
    scene_centre_on(viewer, scene_spell(viewer, list_value(list)));
    // The list keeps its place, since Esc comes back to it.
    viewer->returns_to_functions = viewer->centre;
    list->type = viewer->centre ? NULL : list->type;
    return true;
}

const struct list_type function_list = {
    .hint = "Enter callers  Tab self/total  / search  h hide  k keep  d drop  Esc back",
    .fill = fill,
    .take_key = take_key,
};
