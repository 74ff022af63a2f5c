// What each key does. They are the browser's wherever they can be; docs/terminal.md lists them.
#include "tui/viewer.h"

enum {
    WHEEL_ROWS = 3,
    KEY_COLUMNS = 12,
    HELP_COLUMNS = 27,
    TWO_COLUMNS_FROM = 2 * (KEY_COLUMNS + HELP_COLUMNS)
};

// ---- Moving. A `step` is 1 for down, right or next, and -1 for the opposite.

// Past the function in the middle, the selection goes on from its callers to its callees, and back.
static void move_vertically(struct viewer *viewer, int step) {
    struct pane *pane = active_pane(viewer);
    if ((step > 0) == pane->grows_down) {
        pane_move_to_child(pane);
    } else if (!pane_move_to_parent(pane) && viewer->centre) {
        viewer->active = viewer->active == CALLERS ? CALLEES : CALLERS;
        active_pane(viewer)->selected = active_pane(viewer)->base;
        pane_move_to_child(active_pane(viewer));
    }
}

// `rows` has the sign of a step.
static void move_rows(struct viewer *viewer, int rows) {
    struct pane *pane = active_pane(viewer);
    for (int left = abs(rows); left > 0; left--) {
        if ((rows > 0) == pane->grows_down)
            pane_move_to_child(pane);
        else
            pane_move_to_parent(pane);
    }
}

static void move_page(struct viewer *viewer, int step) {
    move_rows(viewer, step * (int)active_pane(viewer)->rows);
}

static void move_along_row(struct viewer *viewer, int step) {
    pane_move_along_row(active_pane(viewer), step);
}

static void move_to_sibling(struct viewer *viewer, int step) {
    pane_move_to_sibling(active_pane(viewer), step);
}

static void move_to_end(struct viewer *viewer, int step) {
    struct pane *pane = active_pane(viewer);
    if (step < 0)
        pane->selected = pane->zoom;
    else
        pane_move_to_tip(pane);
}

static void zoom(struct viewer *viewer) {
    pane_zoom_to_selected(active_pane(viewer));
}

// A click selects a frame, and a second one zooms to it.
static void click(struct viewer *viewer, struct input input) {
    for (enum pane_role role = WHOLE; role < PANE_COUNT; role++) {
        struct pane *pane = &viewer->panes[role];
        bool is_shown = (role == WHOLE) == !viewer->centre;
        const flamec_box *box = is_shown ? pane_box_at(pane, input.row, input.column) : NULL;
        if (!box)
            continue;
        if (role == viewer->active && box->frame == pane->selected)
            pane_zoom_to_selected(pane);
        viewer->active = role;
        pane->selected = box->frame;
    }
}

static void leave_centre(struct viewer *viewer) {
    scene_centre_on(viewer, NULL);
    viewer->list.type = viewer->returns_to_functions ? &function_list : NULL;
    viewer->returns_to_functions = false;
}

static void go_back(struct viewer *viewer) {
    struct pane *pane = active_pane(viewer);
    if (viewer->list.type)
        viewer->list.type = NULL;
    else if (pane->graph && pane_zoom_back(pane))
        return;
    else if (viewer->centre)
        leave_centre(viewer);
    else if (viewer->query.length)
        search_clear(viewer);
    else
        range_clear(viewer);
}

// ---- Changing the view

// Spells the function that the cursor or the selection is on. Returns NULL after saying that there is none.
static const char *chosen_function(struct viewer *viewer) {
    const struct pane *pane = active_pane(viewer);
    const char *function = NULL;
    if (viewer->list.type == &function_list)
        function = list_value(&viewer->list);
    else if (!viewer->list.type && pane->graph && pane->selected != 0)
        function = flamec_graph_function_name(pane->graph, pane->selected);
    if (!function)
        say(viewer, "Select a function first.");
    return function ? scene_spell(viewer, function) : NULL;
}

static void centre(struct viewer *viewer) {
    const char *function = chosen_function(viewer);
    if (function && viewer->centre && strcmp(function, viewer->centre) == 0) {
        leave_centre(viewer);
    } else if (function) {
        viewer->returns_to_functions &= viewer->centre != NULL;
        scene_centre_on(viewer, function);
    }
}

static void filter(struct viewer *viewer, int kind) {
    struct choices choices = scene_choices(viewer);
    const char *function = chosen_function(viewer);
    if (!function || has_line(choices.functions[kind], function))
        return;
    choices.functions[kind] = toggle_line(&viewer->texts, choices.functions[kind], function);
    scene_change(viewer, &choices);
}

static flamec_granularity next_granularity(flamec_granularity granularity) {
    switch (granularity) {
    case FLAMEC_GRANULARITY_FILE:
        return FLAMEC_GRANULARITY_MODULE;
    case FLAMEC_GRANULARITY_MODULE:
        return FLAMEC_GRANULARITY_LINE;
    case FLAMEC_GRANULARITY_LINE:
        return FLAMEC_GRANULARITY_FUNCTION;
    default:
        return FLAMEC_GRANULARITY_FILE;
    }
}

static void change_view(struct viewer *viewer, int key) {
    struct choices choices = scene_choices(viewer);
    choices.view.reverse ^= key == 'r';
    choices.is_inverted ^= key == 'i';
    choices.folds_recursion ^= key == 'x';
    choices.hides_libraries ^= key == 'o';
    if (key == 'j')
        choices.view.granularity = next_granularity(choices.view.granularity);
    if (key == 'w' || key == 'a' || key == 'm') {
        choices.sorts_by_name = key == 'a';
        choices.view.chart = key == 'm';
    }
    // The same names lead somewhere else in these graphs.
    if (key == 'r' || key == 'j' || key == 'm')
        choices.zoom_path = choices.selected_path = "";
    scene_change(viewer, &choices);
}

static void start_again(struct viewer *viewer) {
    viewer->list.type = NULL;
    buffer_clear(&viewer->query);
    scene_centre_on(viewer, NULL);
    scene_change(viewer, &viewer->first);
}

static void open_list(struct viewer *viewer, int key) {
    static const struct {
        int key;
        const struct list_type *type;
    } lists[] = {{'f', &function_list}, {'e', &metric_list},   {'p', &label_list},
                 {'l', &command_page},  {'!', &captions_page}, {'?', &keys_page}};
    viewer->returns_to_functions = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i].key == key)
            list_toggle(&viewer->list, lists[i].type);
}

static void quit(struct viewer *viewer) {
    viewer->has_quit = true;
}

// ---- The table

struct binding {
    int key;
    int argument;
    void (*act)(struct viewer *viewer); // one of these two
    void (*act_on)(struct viewer *viewer, int argument);
    bool needs_boxes;        // so it does nothing in a list, or in a view without stacks
    const char *keys, *help; // for the list of keys; a row without them is covered by the one above
};

#define ON_BOXES .needs_boxes = true
#define WITH(function, value) .act_on = (function), .argument = (value)
#define HELP(label, words) .keys = (label), .help = (words)

static const struct binding bindings[] = {
    {INPUT_UP, WITH(move_vertically, -1), ON_BOXES, HELP("arrows", "walk the frames")},
    {INPUT_DOWN, WITH(move_vertically, 1), ON_BOXES},
    {INPUT_LEFT, WITH(move_along_row, -1), ON_BOXES},
    {INPUT_RIGHT, WITH(move_along_row, 1), ON_BOXES},
    {INPUT_WHEEL_UP, WITH(move_rows, -WHEEL_ROWS), ON_BOXES},
    {INPUT_WHEEL_DOWN, WITH(move_rows, WHEEL_ROWS), ON_BOXES},
    {INPUT_TAB, WITH(move_to_sibling, 1), ON_BOXES, HELP("Tab S-Tab", "siblings, however thin")},
    {INPUT_BACK_TAB, WITH(move_to_sibling, -1), ON_BOXES},
    {INPUT_PAGE_UP, WITH(move_page, -1), ON_BOXES, HELP("PgUp PgDn", "a screen of rows")},
    {INPUT_PAGE_DOWN, WITH(move_page, 1), ON_BOXES},
    {INPUT_HOME, WITH(move_to_end, -1), ON_BOXES, HELP("Home End", "the zoom; the widest path")},
    {INPUT_END, WITH(move_to_end, 1), ON_BOXES},
    {INPUT_ENTER, .act = zoom, ON_BOXES, HELP("Enter", "zoom")},
    {INPUT_ESCAPE, .act = go_back, HELP("Esc", "back: zoom, search, range")},
    {INPUT_BACKSPACE, .act = go_back},
    {'/', .act = search_open, HELP("/", "search; Tab matches case")},
    {INPUT_CTRL_F, .act = search_open},
    {'n', WITH(search_step, 1), ON_BOXES, HELP("n N", "next and previous match")},
    {'N', WITH(search_step, -1), ON_BOXES},
    {'f', WITH(open_list, 'f'), HELP("f", "hot functions")},
    {'c', .act = centre, HELP("c", "callers and callees")},
    {'h', WITH(filter, FILTER_HIDE), HELP("h", "hide the function")},
    {'k', WITH(filter, FILTER_KEEP), HELP("k", "keep only its stacks")},
    {'d', WITH(filter, FILTER_DROP), HELP("d", "drop its stacks")},
    {'u', .act = scene_undo, HELP("u", "undo")},
    {'0', .act = start_again, HELP("0", "back to the first view")},
    {'r', WITH(change_view, 'r'), HELP("r", "reverse")},
    {'i', WITH(change_view, 'i'), HELP("i", "icicle")},
    {'x', WITH(change_view, 'x'), HELP("x", "fold recursion")},
    {'w', WITH(change_view, 'w'), HELP("w a m", "order by width, name, time")},
    {'a', WITH(change_view, 'a')},
    {'m', WITH(change_view, 'm')},
    {'o', WITH(change_view, 'o'), HELP("o", "my code")},
    {'j', WITH(change_view, 'j'), HELP("j", "files, modules, lines")},
    {'e', WITH(open_list, 'e'), HELP("e", "metrics")},
    {'p', WITH(open_list, 'p'), HELP("p", "threads and labels")},
    {'[', WITH(range_move, -1), HELP("[ ]", "move a range, or start one")},
    {']', WITH(range_move, 1)},
    {'+', WITH(range_scale, 1), HELP("+ -", "halve or double it")},
    {'=', WITH(range_scale, 1)},
    {'-', WITH(range_scale, -1)},
    {'v', .act = range_toggle_comparing, HELP("v", "compare it with before")},
    {'S', .act = saving_open, HELP("S", "save as SVG")},
    {'l', WITH(open_list, 'l'), HELP("l", "the command line")},
    {'!', WITH(open_list, '!'), HELP("!", "notes on the figures")},
    {'?', WITH(open_list, '?'), HELP("?", "these keys")},
    {'q', .act = quit, HELP("q", "quit")},
};

static void take_key(struct viewer *viewer, int key) {
    bool has_boxes = !viewer->list.type && active_pane(viewer)->graph;
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        const struct binding *binding = &bindings[i];
        if (binding->key != key || (binding->needs_boxes && !has_boxes))
            continue;
        if (binding->act)
            binding->act(viewer);
        else
            binding->act_on(viewer, binding->argument);
    }
}

void keys_take(struct viewer *viewer, struct input input) {
    if (input.key != INPUT_RESIZE && input.key != INPUT_RELEASE)
        buffer_clear(&viewer->message);
    if (input.key == INPUT_HANGUP)
        quit(viewer);
    else if (input.key == INPUT_RESIZE)
        viewer->list.is_stale = true;
    else if (viewer->prompt.type)
        prompt_take(viewer, input.key);
    else if (timeline_take_mouse(viewer, input) || (viewer->list.type && list_take(viewer, input)))
        return;
    else if (input.key == INPUT_PRESS)
        click(viewer, input);
    else
        take_key(viewer, input.key);
}

// In two columns where the screen is wide enough, so that all fit on one of 80 by 24.
void keys_describe(struct buffer *out) {
    const struct binding *listed[COUNT_OF(bindings)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (bindings[i].help)
            listed[count++] = &bindings[i];
    size_t rows = terminal_columns() >= TWO_COLUMNS_FROM ? (count + 1) / 2 : count;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = row; i < count; i += rows)
            buffer_printf(out, "%-*s%-*s", KEY_COLUMNS, listed[i]->keys, i + rows < count ? HELP_COLUMNS : 0,
                          listed[i]->help);
        buffer_add_byte(out, '\n');
    }
    buffer_add_string(out,
                      "\nA click selects, and a second one zooms. A drag on the timeline sets a range.\n");
}
