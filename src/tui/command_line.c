// The command that gives the view: the user's own options, less those that a key has overruled, and then an
// option for each choice.
#include "tui/viewer.h"

#include "base/quoting.h"

struct command {
    const struct tui_request *request;
    const struct choices *first;
    struct choices choices;
    struct asking asking;
    struct buffer *out;
};

static bool is_among(const char *name, const char *names) {
    for (struct span rest = span_of(names); rest.length;)
        if (span_is(span_cut(&rest, ' '), name))
            return true;
    return false;
}

static bool was_given(const struct command *command, const char *names) {
    for (size_t i = 0; i < command->request->option_count; i++)
        if (is_among(command->request->options[i].name, names))
            return true;
    return false;
}

static bool texts_differ(const char *a, const char *b) {
    return a && b ? strcmp(a, b) != 0 : a != b;
}

static bool times_differ(flamec_time a, flamec_time b) {
    return a.kind != b.kind || a.nanoseconds != b.nanoseconds;
}

// Whether a key has changed what the option of that name sets.
static bool is_changed(const struct command *command, const char *name) {
    const flamec_view *was = &command->first->view, *is = &command->choices.view;
    const struct {
        const char *names;
        bool is_changed;
    } changes[] = {{"format output sort inverted", true}, // these are always spelled anew
                   {"weight", was->weight != is->weight},
                   {"start", times_differ(was->start, is->start)},
                   {"end", times_differ(was->end, is->end)},
                   {"diff-start", times_differ(was->diff_start, is->diff_start)},
                   {"diff-end", times_differ(was->diff_end, is->diff_end)},
                   {"group-by threads", texts_differ(was->group_by, is->group_by)},
                   {"granularity", was->granularity != is->granularity},
                   {"flamechart", was->chart != is->chart}};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        if (is_among(name, changes[i].names))
            return changes[i].is_changed;
    return false;
}

static void add_word(const struct command *command, const char *word) {
    buffer_add_byte(command->out, ' ');
    text_add_as_word(command->out, span_of(word));
}

static void add_option(const struct command *command, const char *name, const char *value) {
    buffer_printf(command->out, " --%s", name);
    if (value)
        add_word(command, value);
}

static void add_flag(const struct command *command, const char *name, bool is_set) {
    if (is_set)
        add_option(command, name, NULL);
}

static void add_each(const struct command *command, const char *name, flamec_strings values) {
    for (size_t i = 0; i < values.count; i++)
        add_option(command, name, values.items[i]);
}

// A time that a key has set counts from the recording's start.
static void add_time(const struct command *command, const char *name, flamec_time time) {
    if (!time.kind || !is_changed(command, name))
        return;
    buffer_printf(command->out, " --%s ", name);
    buffer_add_decimal(command->out, (uint64_t)time.nanoseconds, DECIMAL_PLACES);
}

static void add_given(const struct command *command, bool for_writing, bool keeps_reverse) {
    for (size_t i = 0; i < command->request->option_count; i++) {
        const struct given_option *option = &command->request->options[i];
        if (option->is_for_writing == for_writing && !is_changed(command, option->name) &&
            (keeps_reverse || strcmp(option->name, "reverse") != 0))
            add_option(command, option->name, option->value);
    }
}

static void add_inputs(const struct command *command) {
    flamec_strings inputs = command->request->inputs;
    for (size_t i = 0; i < inputs.count; i++) {
        bool looks_like_option = inputs.items[i][0] == '-' && inputs.items[i][1];
        buffer_add_string(command->out, looks_like_option ? " ./" : " ");
        text_add_as_word(command->out, span_of(inputs.items[i]));
    }
}

static void add_view(const struct command *command) {
    const flamec_view *view = &command->choices.view;
    if (view->event && !was_given(command, "event"))
        add_option(command, "event", view->event);
    if (view->weight == FLAMEC_WEIGHT_COUNT && is_changed(command, "weight"))
        add_option(command, "weight", "count");
    add_time(command, "start", view->start);
    add_time(command, "end", view->end);
    add_time(command, "diff-start", view->diff_start);
    add_time(command, "diff-end", view->diff_end);
    if (command->asking.picking)
        add_option(command, "where", command->asking.picking);
    if (is_changed(command, "group-by"))
        add_option(command, "group-by", view->group_by);
    if (is_changed(command, "granularity"))
        add_option(command, "granularity", flamec_granularity_name(view->granularity));
    add_flag(command, "flamechart", view->chart && is_changed(command, "flamechart"));
}

static void add_filters(const struct command *command) {
    const flamec_reshape_options *reshape = &command->asking.reshape;
    add_each(command, "include", reshape->include);
    add_each(command, "exclude", reshape->exclude);
    add_each(command, "focus", reshape->focus);
    add_each(command, "hide", reshape->hide);
    add_flag(command, "hide-libraries", reshape->hide_libraries);
    add_flag(command, "fold-recursion", reshape->fold_recursion);
}

// Filters apply in a fixed order, whereas those of the keys came after all of the user's own. Where that can
// matter, they go to a second flamec, which reads the graph of the first.
static bool needs_two_steps(const struct command *command, bool turns_over) {
    const char *changing_stacks =
        "focus hide hide-libraries rename simple-names short-packages fold-recursion";
    return (asking_reshapes(&command->asking) && was_given(command, changing_stacks)) ||
           (turns_over && was_given(command, "focus"));
}

static void add_command(const struct command *command, const char *path) {
    bool turns_over = command->choices.view.reverse != command->first->view.reverse;
    bool has_two_steps = needs_two_steps(command, turns_over);
    buffer_add_string(command->out, "flamec");
    add_inputs(command);
    add_given(command, false, has_two_steps);
    add_view(command);
    buffer_add_string(command->out, has_two_steps ? " --stacks-only | flamec" : "");
    add_filters(command);
    add_flag(command, "reverse", has_two_steps ? turns_over : command->choices.view.reverse);
    add_given(command, true, false);
    if (command->choices.sorts_by_name)
        add_option(command, "sort", "name");
    add_flag(command, "inverted", command->choices.is_inverted);
    buffer_add_string(command->out, " -o");
    add_word(command, path);
}

void add_command_line(struct viewer *viewer, struct buffer *out, const char *path) {
    struct command command = {.request = viewer->request,
                              .first = &viewer->first,
                              .choices = scene_pane_choices(viewer, viewer->active),
                              .out = out};
    if (asking_init(&command.asking, &command.choices, viewer->centre, &viewer->texts))
        add_command(&command, path);
    else
        say(viewer, OUT_OF_MEMORY);
    free(command.asking.items);
}
