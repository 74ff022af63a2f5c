#include "write/captions.h"

#include "layout/label.h"
#include "write/caveats.h"
#include "write/changes.h"

enum { PLACES_NAMED = 3, NAME_COLUMNS = 40 };

void captions_add_title(const struct writing *writing, struct buffer *out, const char *kind) {
    const char *event = writing->selection.choice.measure.title;
    if (writing->options->title && writing->options->title[0])
        add_user_text(out, writing->options->title);
    else
        buffer_printf(out, "%s%s%s", kind, event[0] ? ": " : "", event);
}

void captions_add_graph_title(const struct writing *writing, struct buffer *out) {
    const char *graph = writing->options->inverted ? "Icicle Graph" : "Flame Graph";
    captions_add_title(writing, out, writing->selection.view.chart ? "Flame Chart" : graph);
}

static void add_filtered_side(const struct writing *writing, struct buffer *out, enum side side) {
    const struct selection *selection = &writing->selection;
    buffer_add_percent(out, (double)selection->totals[side], (double)selection->whole[side]);
    buffer_add_string(out, " of the whole ");
    writing_add_amount(writing, out, selection->whole[side]);
}

// Of two ranges of one recording, their own captions say enough.
static void add_filtered_share(const struct writing *writing, struct buffer *out) {
    const struct selection *selection = &writing->selection;
    bool has_two_wholes =
        selection->differential && selection->choice.series[BEFORE] != selection->choice.series[AFTER];
    if (selection->totals[AFTER] == selection->whole[AFTER] &&
        (!has_two_wholes || selection->totals[BEFORE] == selection->whole[BEFORE]))
        return;
    buffer_add_string(out, "Filtered: this shows ");
    if (has_two_wholes) {
        add_filtered_side(writing, out, BEFORE);
        buffer_add_string(out, " before, and ");
    }
    add_filtered_side(writing, out, AFTER);
    buffer_add_string(out, selection->differential ? " after.\n" : ".\n");
}

// The outermost frames that a differential has only on its before side.
struct removals {
    uint64_t weight;
    size_t count;
    uint32_t heaviest[PLACES_NAMED];
};

// Ties go by what is printed, which does not depend on the order in which frames were read.
static bool is_named_before(const struct outline *outline, uint32_t a, uint32_t b) {
    uint64_t a_weight = frame_total(outline, a, BEFORE), b_weight = frame_total(outline, b, BEFORE);
    if (a_weight != b_weight)
        return a_weight > b_weight;
    int order = span_compare(name_text(outline->names, frame_name(outline, outline->nodes[a].parent)),
                             name_text(outline->names, frame_name(outline, outline->nodes[b].parent)));
    if (order == 0)
        order = span_compare(name_text(outline->names, frame_name(outline, a)),
                             name_text(outline->names, frame_name(outline, b)));
    return order < 0;
}

static void count_removal(struct removals *removals, const struct outline *outline, uint32_t frame) {
    removals->weight += frame_total(outline, frame, BEFORE);
    size_t at = removals->count < PLACES_NAMED ? removals->count : PLACES_NAMED;
    for (; at > 0 && is_named_before(outline, frame, removals->heaviest[at - 1]); at--)
        if (at < PLACES_NAMED)
            removals->heaviest[at] = removals->heaviest[at - 1];
    if (at < PLACES_NAMED)
        removals->heaviest[at] = frame;
    removals->count++;
}

// A rare stack is often sampled on one side only, and then it was not removed.
static struct removals find_removals(const struct writing *writing) {
    const struct outline *outline = &writing->outline;
    struct removals removals = {0};
    for (uint32_t frame = 1; frame < outline->node_count; frame++) {
        uint32_t parent = outline->nodes[frame].parent;
        if (frame_width(outline, frame) == 0 && frame_total(outline, frame, BEFORE) &&
            (parent == ROOT || frame_width(outline, parent)) &&
            change_stands(frame_total_change(writing, frame)))
            count_removal(&removals, outline, frame);
    }
    return removals;
}

static void add_place(const struct writing *writing, struct buffer *out, uint32_t frame) {
    const struct outline *outline = &writing->outline;
    uint32_t parent = outline->nodes[frame].parent;
    if (parent != ROOT) {
        label_fit(out, name_shown(outline->names, frame_name(outline, parent)), NAME_COLUMNS);
        buffer_add_string(out, writing->selection.reversed ? " < " : " > ");
    }
    label_fit(out, name_shown(outline->names, frame_name(outline, frame)), NAME_COLUMNS);
    buffer_add_string(out, " (");
    writing_add_brief(writing, out, frame_total(outline, frame, BEFORE));
    buffer_add_byte(out, ')');
}

static void add_removals(const struct writing *writing, struct buffer *out) {
    struct removals removals = find_removals(writing);
    if (removals.count == 0)
        return;
    bool swapped = writing->options->negate;
    buffer_add_string(out, swapped ? "Added, so without width here: " : "Removed, so without width here: ");
    writing_add_amount(writing, out, removals.weight);
    buffer_add_string(out, ", ");
    buffer_add_percent(out, (double)removals.weight, (double)writing->selection.totals[BEFORE]);
    buffer_add_string(out, swapped ? " of after, in " : " of before, in ");
    for (size_t i = 0; i < removals.count && i < PLACES_NAMED; i++) {
        buffer_add_string(out, i ? ", " : "");
        add_place(writing, out, removals.heaviest[i]);
    }
    if (removals.count > PLACES_NAMED) {
        buffer_add_string(out, " and ");
        buffer_add_grouped(out, removals.count - PLACES_NAMED, 0);
        buffer_add_string(out, " more");
    }
    buffer_add_string(out, ".\n");
}

static void add_overall_change(const struct writing *writing, struct buffer *out) {
    const uint64_t *totals = writing->selection.totals;
    uint64_t before = totals[writing_sides(writing).before], after = totals[writing_sides(writing).after];
    buffer_add_string(out, "Before: ");
    writing_add_amount(writing, out, before);
    buffer_add_string(out, ". After: ");
    writing_add_amount(writing, out, after);
    if (before) {
        buffer_add_string(out, " (");
        add_change_percent(out, before, after, (double)before);
        buffer_add_byte(out, ')');
    }
    if (before && writing_knows_noise(writing) && !writing->selection.view.normalize) {
        buffer_add_string(out,
                          change_stands(whole_change(writing)) ? ", beyond noise of " : ", within noise of ");
        add_change_margin(writing, out, whole_change(writing));
    }
    buffer_add_string(out, ".\n");
}

static bool any_function_changed(const struct writing *writing) {
    const struct functions *functions = &writing->comparison.functions;
    for (size_t i = 0; i < functions->count; i++)
        if (change_stands(function_self_change(writing, &functions->items[i])) ||
            change_stands(function_total_change(writing, &functions->items[i])))
            return true;
    return false;
}

void captions_add(const struct writing *writing, struct buffer *out, bool lists_functions) {
    buffer_add(out, buffer_span(&writing->selection.mismatch));
    add_input_notes(writing->profile, out);
    add_choice_notes(&writing->selection, out);
    add_series_notes(&writing->selection, out);
    add_metric_caveats(&writing->selection, out);
    add_filtered_share(writing, out);
    if (!writing->selection.differential)
        return;
    add_overall_change(writing, out);
    if (writing_knows_noise(writing) && !any_function_changed(writing))
        buffer_add_string(out, "No function changed beyond noise.\n");
    if (!lists_functions) {
        add_causes_caption(writing, out);
        add_removals(writing, out);
    }
    add_noise_caption(writing, out, lists_functions);
}

void captions_add_heading(const struct writing *writing, struct buffer *out, const char *kind) {
    if (kind)
        captions_add_title(writing, out, kind);
    else
        captions_add_graph_title(writing, out);
    buffer_add_string(out, " (");
    writing_add_amount(writing, out, writing->selection.totals[AFTER]);
    buffer_add_string(out, ")\n");
    if (writing->options->subtitle && writing->options->subtitle[0]) {
        add_user_text(out, writing->options->subtitle);
        buffer_add_byte(out, '\n');
    }
    buffer_add(out, buffer_span(&writing->captions));
    if (kind && writing->selection.differential && whole_change(writing).before)
        buffer_printf(out, "Changes are shares of the whole before%s.\n",
                      writing_knows_noise(writing) ? "; " WITHIN_NOISE " is within noise" : "");
}
