// The functions in the zoom, with the columns of `-f top`. A search narrows them.
#include "tui/viewer.h"

#include "base/text.h"

enum {
    WEIGHT_COLUMNS = sizeof "+999.99 MiB" - 1,
    SHARE_COLUMNS = sizeof "+100.00%" - 1,
    LEAST_NAME_COLUMNS = 16
};

static void add_heading(struct viewer *viewer) {
    struct buffer *heading = &viewer->list.heading;
    bool is_differential = flamec_graph_describe(viewer->panes[WHOLE].graph)->is_differential;
    bool by_total = viewer->list.sorts_by_total;
    add_cell(heading, span_of(is_differential ? "self change" : "self"), WEIGHT_COLUMNS);
    add_cell(heading, span_of(by_total ? "self%" : "▾self%"), SHARE_COLUMNS);
    add_cell(heading, span_of(is_differential ? "total chg." : "total"), WEIGHT_COLUMNS);
    add_cell(heading, span_of(by_total ? "▾total%" : "total%"), SHARE_COLUMNS);
    buffer_add_string(heading, viewer->panes[WHOLE].zoom ? "function in the zoom" : "function");
}

static void add_weight_and_share(const struct viewer *viewer, struct buffer *row, struct weights weights,
                                 struct buffer *cell) {
    add_brief(viewer, buffer_clear(cell), weights);
    add_cell(row, buffer_span(cell), WEIGHT_COLUMNS);
    add_share(viewer, buffer_clear(cell), weights);
    add_cell(row, buffer_span(cell), SHARE_COLUMNS);
}

static void add_function(struct viewer *viewer, const flamec_function *function, struct buffer *row,
                         struct buffer *cell) {
    add_weight_and_share(viewer, buffer_clear(row), (struct weights){function->self, function->self_before},
                         cell);
    add_weight_and_share(viewer, row, (struct weights){function->total, function->total_before}, cell);
    unsigned used = (unsigned)text_width(buffer_span(row)), columns = terminal_columns();
    unsigned room = columns > used + LEAST_NAME_COLUMNS ? columns - used : LEAST_NAME_COLUMNS;
    bool fits = text_width(span_of(function->name)) <= room;
    buffer_add_string(row, fits ? function->name
                                : flamec_graph_label(viewer->panes[WHOLE].graph, function->name, room));
    list_add_row(&viewer->list, buffer_span(row), function->name);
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
    add_heading(viewer);
    bool is_narrowed = span_trim(buffer_span(&viewer->query)).length;
    struct buffer row = {0}, cell = {0};
    for (size_t i = 0; i < count; i++)
        if (!is_narrowed || functions[i].is_match)
            add_function(viewer, &functions[i], &row, &cell);
    buffer_destroy(&row);
    buffer_destroy(&cell);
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
    scene_centre_on(viewer, list_value(list));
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
