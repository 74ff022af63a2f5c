// What a program asks of a profile to draw it by itself: metrics, labels, time, and the frames of a view.
#include "api/graph.h"

#include "view/code/owners.h"
#include "view/range.h"
#include "write/captions.h"

// ---- Metrics and time

const flamec_metric_summary *flamec_metric_at(flamec_profile *profile, size_t index) {
    const struct profile *facts = &profile->profile;
    const struct series *series = facts->series, *end = series + facts->series_count;
    while (series < end && (series->side != AFTER || index-- > 0))
        series++;
    struct selection whole = {0};
    bool found = series < end && selection_choose(&whole, facts, &(flamec_view){.event = series->metric.name},
                                                  &profile->report);
    if (found)
        profile->metric =
            (flamec_metric_summary){.name = series->metric.name,
                                    .title = whole.choice.measure.title,
                                    .unit = whole.unit,
                                    .decimals = whole.decimals,
                                    .total = choice_value(&whole.choice, series->total),
                                    .has_times = series_is_timed(series) && !facts->mixes_clocks};
    selection_destroy(&whole);
    return found ? &profile->metric : NULL;
}

bool flamec_time_span(const flamec_profile *handle, int64_t *start, int64_t *end) {
    *start = handle->profile.spans[AFTER].start;
    *end = handle->profile.spans[AFTER].end;
    return *start < *end && !handle->profile.mixes_clocks;
}

bool flamec_time_range(const flamec_profile *handle, bool before, int64_t *start, int64_t *end) {
    flamec_time from = before ? handle->view.diff_start : handle->view.start;
    flamec_time to = before ? handle->view.diff_end : handle->view.end;
    struct window span;
    if (!flamec_time_span(handle, &span.start, &span.end) || (!from.kind && !to.kind))
        return false;
    struct window range = window_overlap(resolve_range(from, to, span), span);
    if (window_is_empty(range))
        return false;
    *start = range.start - span.start;
    *end = range.end - span.start;
    return true;
}

// Either way, call choice_destroy.
static bool choose(flamec_profile *handle, struct choice *choice) {
    flamec_view view = view_for_profile(&handle->view, &handle->profile);
    return choice_init(choice, &handle->profile, &view, &handle->report);
}

flamec_status flamec_timeline(flamec_profile *profile, uint64_t *weights, size_t count) {
    struct choice choice;
    bool summed = choose(profile, &choice) &&
                  check_has_times(&profile->profile, choice.series[AFTER], "a timeline", &profile->report);
    if (summed)
        sum_over_time(weights, count, &choice, profile->profile.spans[AFTER]);
    choice_destroy(&choice);
    return status_of(summed);
}

// ---- Labels

flamec_status flamec_label_keys(flamec_profile *profile, flamec_strings *keys) {
    dictionary_destroy(&profile->keys);
    profile->keys = (struct dictionary){0};
    label_sets_list_keys(&profile->profile.labels, &profile->keys);
    free(profile->key_list);
    profile->key_list = array_new(profile->keys.count, sizeof *profile->key_list);
    if (!profile->key_list || profile->keys.failed)
        return status_of(report_fail(&profile->report, OUT_OF_MEMORY));
    for (size_t i = 0; i < profile->keys.count; i++)
        profile->key_list[i] = profile->keys.entries[i].text;
    *keys = (flamec_strings){profile->key_list, profile->keys.count};
    return FLAMEC_OK;
}

flamec_status flamec_label_values(flamec_profile *profile, const char *key,
                                  const flamec_label_weight **values, size_t *count) {
    struct label_weights weights = {0};
    struct choice choice;
    bool summed = choose(profile, &choice);
    struct choice without_conditions = choice;
    without_conditions.passes = NULL;
    summed = summed && (sum_by_label(&weights, &without_conditions, &profile->profile, span_of(key)) ||
                        report_fail(&profile->report, OUT_OF_MEMORY));
    choice_destroy(&choice);
    label_weights_destroy(&profile->label_weights);
    profile->label_weights = weights;
    *values = weights.items;
    *count = summed ? weights.count : 0;
    return status_of(summed);
}

// ---- Graphs

void flamec_graph_free(flamec_graph *graph) {
    if (!graph)
        return;
    writing_destroy(&graph->writing);
    buffer_destroy(&graph->title);
    buffer_destroy(&graph->unit);
    fills_destroy(&graph->fills);
    search_destroy(&graph->search);
    functions_destroy(&graph->sums);
    free(graph->boxes);
    free(graph->functions);
    dictionary_destroy(&graph->function_texts);
    dictionary_destroy(&graph->spellings);
    free(graph->spelling_list);
    buffer_destroy(&graph->label);
    buffer_destroy(&graph->amount);
    buffer_destroy(&graph->share);
    buffer_destroy(&graph->function_name);
    free(graph);
}

static bool describe(flamec_graph *graph) {
    struct writing *writing = &graph->writing;
    const struct selection *selection = &writing->selection;
    captions_add_graph_title(writing, &graph->title);
    add_user_text(&graph->unit, writing_unit(writing));
    graph->summary = (flamec_graph_summary){.title = buffer_string(&graph->title),
                                            .captions = buffer_string(&writing->captions),
                                            .unit = buffer_string(&graph->unit),
                                            .decimals = selection->decimals,
                                            .is_differential = selection->differential,
                                            .is_reversed = selection->reversed,
                                            .is_chart = selection->view.chart};
    graph->name_count = names_count(selection->names);
    fills_init(&graph->fills, writing);
    // The graph outlives the call, and keeps no pointer to what was passed.
    graph->options =
        (flamec_write_options){.countname = writing->options->countname ? graph->summary.unit : NULL,
                               .factor = writing->options->factor,
                               .negate = writing->options->negate};
    writing->options = &graph->options;
    return (!graph->title.failed && !graph->unit.failed && !writing->captions.failed) ||
           writing_fail(writing, OUT_OF_MEMORY);
}

static struct shown_part graph_shows(const struct writing *writing) {
    return (struct shown_part){
        .least_weight = writing_least_weight(writing, (double)selection_size(&writing->selection), 0)};
}

flamec_status flamec_graph_new(flamec_profile *profile, const flamec_write_options *options,
                               flamec_graph **graph) {
    static const struct writer any_drawing = {
        .shown_part = graph_shows, .order = ORDER_WIDTH, .shows_reverse = true, .shows_chart = true};
    struct write_job job = handle_to_show(profile, options);
    job.writer = &any_drawing;
    guess_owners(job.profile, job.options->jobs);
    *graph = calloc(1, sizeof **graph);
    if (!*graph)
        return status_of(report_fail(&profile->report, OUT_OF_MEMORY));
    flamec_status status = writing_init(&(*graph)->writing, &job);
    if (status == FLAMEC_OK)
        status = status_of(describe(*graph));
    if (status != FLAMEC_OK) {
        flamec_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

const flamec_graph_summary *flamec_graph_describe(const flamec_graph *graph) {
    return &graph->summary;
}

const flamec_frame *flamec_graph_frame(flamec_graph *graph, uint32_t number) {
    const struct outline *outline = &graph->writing.outline;
    if (number >= outline->node_count)
        return NULL;
    bool has_before = outline->column_count > 1, has_weight = frame_size(outline, number) > 0;
    struct margins margins = frame_margins(&graph->writing.comparison, number);
    graph->frame = (flamec_frame){.name = name_key(outline->names, frame_name(outline, number)).at,
                                  .parent = outline->nodes[number].parent,
                                  .first_child = has_weight ? frame_first_child(outline, number) : ROOT,
                                  .next_sibling = has_weight ? frame_next_sibling(outline, number) : ROOT,
                                  .total = frame_width(outline, number),
                                  .self = frame_self(outline, number, AFTER),
                                  .total_before = has_before ? frame_total(outline, number, BEFORE) : 0,
                                  .self_before = has_before ? frame_self(outline, number, BEFORE) : 0,
                                  .gap = outline->gaps && number != ROOT ? outline->gaps[number] : 0,
                                  .total_noise = margins.total,
                                  .self_noise = margins.self};
    return &graph->frame;
}
