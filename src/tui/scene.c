// Makes the graphs that the choices ask for. Only this selects; moving, zooming and searching never do.
#include "tui/viewer.h"

struct choices scene_pane_choices(const struct viewer *viewer, enum pane_role role) {
    struct choices choices = viewer->choices;
    if (role != WHOLE) {
        choices.view.reverse = (role == CALLERS) != viewer->was_stored_reversed;
        choices.view.chart = false;
        choices.is_inverted = (role == CALLERS) != viewer->choices.is_inverted;
    }
    return choices;
}

flamec_write_options scene_write_options(const struct viewer *viewer, enum pane_role role) {
    flamec_write_options options = *viewer->request->write;
    options.sort_by_name = viewer->choices.sorts_by_name;
    options.inverted = scene_pane_choices(viewer, role).is_inverted;
    return options;
}

// Without filters, the viewer's own profile serves.
static flamec_status make_graph(struct viewer *viewer, enum pane_role role, const struct asking *asking) {
    struct pane *pane = &viewer->panes[role];
    flamec_write_options options = scene_write_options(viewer, role);
    options.minwidth_unit = FLAMEC_MINWIDTH_DEFAULT; // a zoom reveals even the thinnest frames
    pane->grows_down = options.inverted;
    pane->owns_profile = asking_reshapes(asking);
    pane->profile = pane->owns_profile ? flamec_profile_copy(viewer->profile) : viewer->profile;
    if (!pane->profile) {
        say(viewer, OUT_OF_MEMORY);
        return FLAMEC_ERROR;
    }
    flamec_status status = flamec_set_view(pane->profile, &asking->view);
    if (status == FLAMEC_OK && pane->owns_profile)
        status = flamec_reshape(pane->profile, &asking->reshape);
    if (status == FLAMEC_OK)
        status = flamec_graph_new(pane->profile, &options, &pane->graph);
    if (status != FLAMEC_OK)
        say(viewer, "%s", flamec_message(pane->profile));
    return status;
}

static flamec_status make_pane(struct viewer *viewer, enum pane_role role) {
    struct choices choices = scene_pane_choices(viewer, role);
    struct asking asking;
    flamec_status status = FLAMEC_ERROR;
    if (asking_init(&asking, &choices, role == WHOLE ? NULL : viewer->centre, &viewer->texts))
        status = make_graph(viewer, role, &asking);
    else
        say(viewer, OUT_OF_MEMORY);
    free(asking.items);
    return status;
}

// ---- Callers and callees

// The function itself is in the first row, unless its frames are several because their marks differ.
static void start_at_centre(struct pane *pane) {
    uint32_t first = pane_frame(pane, 0).first_child;
    if (pane_frame(pane, first).next_sibling == 0)
        pane->base = pane->zoom = pane->selected = first;
}

static void drop_centre(struct viewer *viewer) {
    pane_destroy(&viewer->panes[CALLERS]);
    pane_destroy(&viewer->panes[CALLEES]);
    viewer->centre = NULL;
    viewer->active = WHOLE;
}

// If the function is gone, that leaves the whole graph.
static void make_centre(struct viewer *viewer, const char *function) {
    drop_centre(viewer);
    viewer->centre = function;
    if (!function || make_pane(viewer, CALLERS) != FLAMEC_OK || make_pane(viewer, CALLEES) != FLAMEC_OK) {
        drop_centre(viewer);
        return;
    }
    start_at_centre(&viewer->panes[CALLERS]);
    start_at_centre(&viewer->panes[CALLEES]);
    viewer->active = CALLEES;
}

const char *scene_spell(struct viewer *viewer, const char *function) {
    flamec_strings spellings;
    struct buffer line = {0};
    // A failure shows when the choices are next put to the library.
    viewer->texts.failed |=
        flamec_graph_spellings(viewer->panes[WHOLE].graph, function, &spellings) != FLAMEC_OK;
    for (size_t i = 0; i < spellings.count; i++)
        buffer_printf(&line, "%s%s", i ? "\t" : "", spellings.items[i]);
    return keep_buffer(&viewer->texts, &line);
}

void scene_centre_on(struct viewer *viewer, const char *function) {
    if (function)
        say_at_once("Working…");
    make_centre(viewer, function);
    search_apply(viewer);
}

// ---- Changing the choices

// The old graphs go first: they may borrow from the profile whose view is about to change.
static flamec_status make_scene(struct viewer *viewer) {
    const char *centre = viewer->centre;
    struct pane *whole = &viewer->panes[WHOLE];
    drop_centre(viewer);
    pane_destroy(whole);
    flamec_status status = make_pane(viewer, WHOLE);
    if (whole->graph) {
        pane_return_to(whole, viewer->choices.zoom_path, viewer->choices.selected_path);
        make_centre(viewer, centre);
    }
    timeline_reset(viewer);
    search_apply(viewer);
    return status;
}

static const char *keep_path(struct viewer *viewer, uint32_t frame) {
    struct buffer path = {0};
    pane_add_path(&viewer->panes[WHOLE], frame, &path);
    return keep_buffer(&viewer->texts, &path);
}

struct choices scene_choices(struct viewer *viewer) {
    const struct pane *whole = &viewer->panes[WHOLE];
    if (whole->graph) {
        viewer->choices.zoom_path = keep_path(viewer, whole->zoom);
        viewer->choices.selected_path = keep_path(viewer, whole->selected);
    }
    return viewer->choices;
}

// A view without stacks is no failure: a range must be able to pass over an idle time.
void scene_change(struct viewer *viewer, const struct choices *choices) {
    struct choices before = scene_choices(viewer);
    const char *centre = viewer->centre;
    if (!ARRAY_RESERVE(viewer->history, viewer->history_capacity, viewer->history_count + 1)) {
        say(viewer, OUT_OF_MEMORY);
        return;
    }
    say_at_once("Working…");
    viewer->choices = *choices;
    if (make_scene(viewer) != FLAMEC_ERROR) {
        viewer->history[viewer->history_count++] = before;
        return;
    }
    viewer->choices = before;
    viewer->centre = centre;
    make_scene(viewer);
}

void scene_undo(struct viewer *viewer) {
    if (viewer->history_count == 0) {
        say(viewer, "There is nothing to undo.");
        return;
    }
    say_at_once("Working…");
    viewer->choices = viewer->history[--viewer->history_count];
    make_scene(viewer);
}

// ---- The first view

// The profile's own copy of its view's texts goes with the next view.
static bool keep_first_view(struct viewer *viewer, flamec_view *view) {
    *view = *flamec_get_view(viewer->profile);
    view->event = keep_string(&viewer->texts, view->event);
    view->group_by = keep_string(&viewer->texts, view->group_by);
    viewer->first_conditions = array_new(view->where.count, sizeof *viewer->first_conditions);
    for (size_t i = 0; viewer->first_conditions && i < view->where.count; i++)
        viewer->first_conditions[i] = keep_text(&viewer->texts, span_of(view->where.items[i]));
    view->where.items = viewer->first_conditions;
    return viewer->first_conditions;
}

flamec_status scene_init(struct viewer *viewer) {
    const flamec_write_options *options = viewer->request->write;
    viewer->first = (struct choices){.functions = {"", "", ""},
                                     .label_key = "",
                                     .label_values = "",
                                     .zoom_path = "",
                                     .selected_path = "",
                                     .sorts_by_name = options->sort_by_name,
                                     .is_inverted = options->inverted};
    if (!keep_first_view(viewer, &viewer->first.view)) {
        say(viewer, OUT_OF_MEMORY);
        return FLAMEC_ERROR;
    }
    viewer->choices = viewer->first;
    flamec_status status = make_scene(viewer);
    if (status == FLAMEC_OK)
        viewer->was_stored_reversed =
            flamec_graph_describe(viewer->panes[WHOLE].graph)->is_reversed != viewer->first.view.reverse;
    return status;
}

void scene_destroy(struct viewer *viewer) {
    drop_centre(viewer);
    pane_destroy(&viewer->panes[WHOLE]);
    free(viewer->history);
    free(viewer->first_conditions);
    dictionary_destroy(&viewer->texts);
}
