// One row of bars for the weight over time, and the range that is chosen on it.
#include "tui/viewer.h"

enum {
    LABEL_COLUMNS = 24, // to the right of the bars
    FIRST_PARTS = 8,    // a range that a key starts is one of this many
    STEPS = 1000,       // a range's ends are round numbers, at least this fine
    RED = 203,
    BLUE = 75,
    GREY = 245
};

// Nanoseconds from the recording's start.
struct range {
    int64_t start, end;
};

void timeline_reset(struct viewer *viewer) {
    struct timeline *timeline = &viewer->timeline;
    flamec_profile *profile = viewer->panes[WHOLE].profile;
    int64_t start = 0, end = 0;
    uint64_t total;
    // This fails for a metric that has no times, in a recording whose others do.
    timeline->is_shown = profile && flamec_time_span(profile, &start, &end) &&
                         flamec_timeline(profile, &total, 0) == FLAMEC_OK;
    timeline->length = timeline->is_shown ? end - start : 0;
    timeline->columns = 0;
}

static bool find_range(const struct viewer *viewer, bool before, struct range *range) {
    return flamec_time_range(viewer->panes[WHOLE].profile, before, &range->start, &range->end);
}

// ---- Drawing

static int64_t time_at(const struct timeline *timeline, unsigned column) {
    return (int64_t)multiply_divide((uint64_t)timeline->length, column, timeline->columns);
}

static bool column_is_in(const struct timeline *timeline, unsigned column, struct range range) {
    int64_t start = time_at(timeline, column), end = time_at(timeline, column + 1),
            middle = start + (end - start) / 2;
    bool holds_range = range.start >= start && range.start < end && range.end - range.start < end - start;
    return holds_range || (middle >= range.start && middle < range.end);
}

static void sum_bars(struct viewer *viewer, unsigned columns) {
    struct timeline *timeline = &viewer->timeline;
    free(timeline->weights);
    timeline->weights = array_new(columns, sizeof *timeline->weights);
    bool summed = timeline->weights &&
                  flamec_timeline(viewer->panes[WHOLE].profile, timeline->weights, columns) == FLAMEC_OK;
    timeline->columns = summed ? columns : 0;
}

// To a thousandth of the recording or finer, which is as fine as keys and the mouse choose.
static void add_seconds(const struct timeline *timeline, struct buffer *out, int64_t time) {
    unsigned places = DECIMAL_PLACES;
    for (int64_t length = timeline->length; places > 0 && length >= 10L * STEPS; length /= 10)
        places--;
    buffer_add_decimal(out, (uint64_t)time / power_of_ten(DECIMAL_PLACES - places), places);
}

static void draw_label(const struct timeline *timeline, struct strip strip, const struct range *range) {
    struct buffer label = {0};
    buffer_add_byte(&label, ' ');
    if (range) {
        add_seconds(timeline, &label, range->start);
        buffer_add_string(&label, "–");
        add_seconds(timeline, &label, range->end);
        buffer_add_string(&label, " of ");
    }
    add_seconds(timeline, &label, timeline->length);
    buffer_add_string(&label, range ? " s" : " s  [ ] range");
    terminal_put(&strip, (struct style){.dim = !range}, buffer_span(&label));
    buffer_destroy(&label);
}

// Only a column without any weight is empty.
static struct span bar_for(uint64_t weight, uint64_t highest) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return span_of(weight ? bars[multiply_divide(weight - 1, COUNT_OF(bars), highest)] : " ");
}

static struct style style_for(bool is_in_range, bool is_before) {
    if (!terminal_has_colors())
        return (struct style){.reverse = is_in_range, .bold = is_before, .dim = !is_in_range && !is_before};
    enum { BEHIND_RANGE = 238 };
    return (struct style){.text = is_in_range ? RED
                                  : is_before ? BLUE
                                              : GREY,
                          .fill = is_in_range || is_before ? BEHIND_RANGE : 0};
}

void timeline_draw(struct viewer *viewer, unsigned row) {
    struct timeline *timeline = &viewer->timeline;
    struct strip strip = {row, 0, terminal_columns()};
    unsigned columns = strip.columns > 2 * LABEL_COLUMNS ? strip.columns - LABEL_COLUMNS : strip.columns / 2;
    timeline->row = row;
    if (timeline->columns != columns)
        sum_bars(viewer, columns);
    uint64_t highest = 0;
    for (unsigned column = 0; column < timeline->columns; column++)
        highest = timeline->weights[column] > highest ? timeline->weights[column] : highest;
    struct range range, before;
    bool has_range = find_range(viewer, false, &range), has_before = find_range(viewer, true, &before);
    for (unsigned column = 0; column < timeline->columns; column++) {
        struct style style = style_for(has_range && column_is_in(timeline, column, range),
                                       has_before && column_is_in(timeline, column, before));
        terminal_put(&strip, style, bar_for(timeline->weights[column], highest));
    }
    draw_label(timeline, strip, has_range ? &range : NULL);
}

// ---- Choosing a range

static flamec_time from_start(int64_t nanoseconds) {
    return (flamec_time){FLAMEC_TIME_RELATIVE, nanoseconds};
}

static int64_t grain_of(const struct timeline *timeline) {
    int64_t grain = 1;
    while (grain * 10 <= timeline->length / STEPS)
        grain *= 10;
    return grain;
}

// As much time from just before the range, or from after it if that gives more.
static void set_before_side(flamec_view *view, struct range range, int64_t whole) {
    int64_t length = range.end - range.start;
    int64_t earlier = range.start < length ? range.start : length;
    int64_t later = whole - range.end < length ? whole - range.end : length;
    view->diff_start = from_start(earlier >= later ? range.start - earlier : range.end);
    view->diff_end = from_start(earlier >= later ? range.start : range.end + later);
}

static void stop_comparing(struct choices *choices) {
    if (choices->compares)
        choices->view.diff_start = choices->view.diff_end = (flamec_time){0};
    choices->compares = false;
}

void range_clear(struct viewer *viewer) {
    struct choices choices = scene_choices(viewer);
    if (!choices.view.start.kind && !choices.view.end.kind)
        return;
    choices.view.start = choices.view.end = (flamec_time){0};
    stop_comparing(&choices);
    scene_change(viewer, &choices);
}

// The range is rounded, and pushed back inside the recording.
static void set_range(struct viewer *viewer, int64_t start, int64_t length) {
    int64_t whole = viewer->timeline.length, grain = grain_of(&viewer->timeline);
    if (length >= whole) {
        range_clear(viewer);
        return;
    }
    length = length > grain ? length - length % grain : grain;
    start = start < 0 ? 0 : start < whole - length ? start : whole - length;
    struct range range = {start - start % grain, start - start % grain + length};
    // Rounding must not leave out the last samples.
    range.end = whole - range.end < grain ? whole : range.end;
    struct choices choices = scene_choices(viewer);
    choices.view.start = from_start(range.start);
    choices.view.end = from_start(range.end);
    if (choices.compares)
        set_before_side(&choices.view, range, whole);
    scene_change(viewer, &choices);
}

static bool check_has_times(struct viewer *viewer) {
    if (!viewer->timeline.is_shown)
        say(viewer, "These samples have no times.");
    return viewer->timeline.is_shown;
}

void range_move(struct viewer *viewer, int step) {
    int64_t whole = viewer->timeline.length;
    struct range range;
    if (!check_has_times(viewer))
        return;
    if (find_range(viewer, false, &range))
        set_range(viewer, step > 0 ? range.end : range.start - (range.end - range.start),
                  range.end - range.start);
    else
        set_range(viewer, step > 0 ? 0 : whole, whole / FIRST_PARTS);
}

void range_scale(struct viewer *viewer, int step) {
    int64_t whole = viewer->timeline.length;
    struct range range = {0, whole};
    if (!check_has_times(viewer))
        return;
    find_range(viewer, false, &range);
    int64_t length = range.end - range.start;
    int64_t scaled = step > 0 ? length / 2 : length < whole / 2 ? length * 2 : whole;
    set_range(viewer, range.start + (length - scaled) / 2, scaled);
}

void range_toggle_comparing(struct viewer *viewer) {
    struct choices choices = scene_choices(viewer);
    const flamec_graph *graph = viewer->panes[WHOLE].graph;
    struct range range;
    if (choices.compares) {
        stop_comparing(&choices);
        scene_change(viewer, &choices);
    } else if (graph && flamec_graph_describe(graph)->is_differential) {
        say(viewer, "This is a differential already.");
    } else if (check_has_times(viewer) && !find_range(viewer, false, &range)) {
        say(viewer, "Choose a range first, with ] or the mouse.");
    } else if (viewer->timeline.is_shown) {
        choices.compares = true;
        set_before_side(&choices.view, range, viewer->timeline.length);
        scene_change(viewer, &choices);
    }
}

bool timeline_take_mouse(struct viewer *viewer, struct input input) {
    struct timeline *timeline = &viewer->timeline;
    if (input.key == INPUT_PRESS) {
        timeline->is_dragging =
            timeline->is_shown && input.row == timeline->row && input.column < timeline->columns;
        timeline->drag_start = input.column;
        return timeline->is_dragging;
    }
    if (input.key != INPUT_RELEASE || !timeline->is_dragging || timeline->columns == 0)
        return false;
    timeline->is_dragging = false;
    unsigned end = input.column < timeline->columns ? input.column : timeline->columns - 1;
    unsigned first = end < timeline->drag_start ? end : timeline->drag_start;
    unsigned last = end < timeline->drag_start ? timeline->drag_start : end;
    set_range(viewer, time_at(timeline, first), time_at(timeline, last + 1) - time_at(timeline, first));
    return true;
}
