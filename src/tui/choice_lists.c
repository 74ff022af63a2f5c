// The lists from which a metric, or some threads or other labels, are picked.
#include "tui/viewer.h"

enum { AMOUNT_COLUMNS = 22, WEIGHT_COLUMNS = 12, SHARE_COLUMNS = 7 };

// ---- Metrics

static void fill_metrics(struct viewer *viewer) {
    struct list *list = &viewer->list;
    const char *shown = viewer->choices.view.event;
    buffer_add_string(&list->heading, "  ");
    add_cell(&list->heading, SPAN("in the whole recording"), AMOUNT_COLUMNS);
    buffer_add_string(&list->heading, "metric");
    struct buffer row = {0};
    const flamec_metric_summary *metric;
    for (size_t i = 0; (metric = flamec_metric_at(viewer->profile, i)); i++) {
        char amount[512];
        flamec_metric_amount(metric, amount, sizeof amount);
        bool is_shown = shown ? strcmp(shown, metric->name) == 0 : i == 0;
        buffer_add_string(buffer_clear(&row), is_shown ? "● " : "  ");
        add_cell(&row, span_of(amount), AMOUNT_COLUMNS);
        buffer_add_string(&row, metric->name[0] ? metric->name : "(the input does not say)");
        if (metric->title[0] && strcmp(metric->title, metric->name) != 0)
            buffer_printf(&row, ": %s", metric->title);
        list_add_row(list, buffer_span(&row), metric->name);
    }
    buffer_destroy(&row);
}

static bool take_metric_key(struct viewer *viewer, int key) {
    const char *name = list_value(&viewer->list);
    if ((key != INPUT_ENTER && key != '#') || !name)
        return false;
    struct choices choices = scene_choices(viewer);
    choices.view.event = name[0] ? keep_text(&viewer->texts, span_of(name)) : NULL;
    choices.view.weight = key == '#' ? FLAMEC_WEIGHT_COUNT : FLAMEC_WEIGHT_DEFAULT;
    viewer->list.type = NULL;
    scene_change(viewer, &choices);
    return true;
}

const struct list_type metric_list = {
    .hint = "Enter show it  # count its events  Esc back",
    .fill = fill_metrics,
    .take_key = take_metric_key,
};

// ---- Labels

// Returns the key whose values are listed, or NULL if there are no labels. Threads come first.
static const char *listed_key(struct viewer *viewer) {
    flamec_strings keys;
    if (flamec_label_keys(viewer->profile, &keys) != FLAMEC_OK || keys.count == 0)
        return NULL;
    size_t first = 0;
    for (size_t i = 0; i < keys.count; i++)
        first = strcmp(keys.items[i], "thread") == 0 ? i : first;
    return keep_text(&viewer->texts, span_of(keys.items[(first + viewer->list.label_key) % keys.count]));
}

static const char *picked_values(const struct choices *choices, const char *key) {
    return strcmp(choices->label_key, key) == 0 ? choices->label_values : "";
}

static void add_values(struct viewer *viewer, const char *key, const flamec_label_weight *values,
                       size_t count) {
    flamec_graph *graph = viewer->panes[WHOLE].graph;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)values[i].weight;
    struct buffer row = {0}, share = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_picked = has_line(picked_values(&viewer->choices, key), values[i].value);
        buffer_add_string(buffer_clear(&row), is_picked ? "● " : "  ");
        // Without a graph there is nothing to word a weight by.
        add_cell(&row,
                 span_of(graph ? flamec_graph_amount(graph, values[i].weight, FLAMEC_AMOUNT_BRIEF) : ""),
                 WEIGHT_COLUMNS);
        buffer_add_percent(buffer_clear(&share), (double)values[i].weight, sum);
        add_cell(&row, buffer_span(&share), SHARE_COLUMNS);
        buffer_add_string(&row, values[i].value);
        list_add_row(&viewer->list, buffer_span(&row), values[i].value);
    }
    buffer_destroy(&row);
    buffer_destroy(&share);
}

static void fill_labels(struct viewer *viewer) {
    struct buffer *heading = &viewer->list.heading;
    flamec_profile *profile = viewer->panes[WHOLE].profile;
    const char *key = profile ? listed_key(viewer) : NULL;
    if (!key) {
        buffer_add_string(heading, "These samples have no threads or other labels.");
        return;
    }
    add_cell(heading, SPAN("weight"), WEIGHT_COLUMNS + 2);
    add_cell(heading, SPAN("share"), SHARE_COLUMNS);
    buffer_add_string(heading, key);
    const flamec_label_weight *values;
    size_t count;
    if (flamec_label_values(profile, key, &values, &count) == FLAMEC_OK)
        add_values(viewer, key, values, count);
    else
        say(viewer, "%s", flamec_message(profile));
}

// Returns false for a key that changes nothing.
static bool change_labels(struct viewer *viewer, struct choices *choices, int key) {
    const char *label_key = listed_key(viewer), *value = list_value(&viewer->list);
    if (label_key && key == 'g') {
        bool is_at_root = choices->view.group_by && strcmp(choices->view.group_by, label_key) == 0;
        choices->view.group_by = is_at_root ? "none" : label_key;
    } else if (label_key && value && (key == ' ' || key == INPUT_ENTER)) {
        choices->label_values =
            toggle_line(&viewer->texts, key == ' ' ? picked_values(choices, label_key) : "", value);
        choices->label_key = label_key;
    } else if (key == 'a') {
        choices->label_values = "";
    } else {
        return false;
    }
    return true;
}

static bool take_label_key(struct viewer *viewer, int key) {
    struct list *list = &viewer->list;
    if (key == INPUT_TAB) {
        list->label_key++;
        list->cursor = 0;
        list->is_stale = true;
        return true;
    }
    struct choices choices = scene_choices(viewer);
    if (!change_labels(viewer, &choices, key))
        return false;
    list->type = key == ' ' ? list->type : NULL;
    scene_change(viewer, &choices);
    return true;
}

const struct list_type label_list = {
    .hint = "Enter only this  Space pick  a all  g at the root  Tab next label  Esc back",
    .fill = fill_labels,
    .take_key = take_label_key,
};
