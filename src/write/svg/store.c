#include "write/svg/store.h"

#include "base/json_text.h"
#include "compare/matching.h"
#include "stored/pool.h"
#include "view/granularity.h"
#include "view/roots.h"
#include "write/captions.h"
#include "write/caveats.h"
#include "write/other_metrics.h"
#include "write/prepare.h"
#include "write/svg/store_names.h"
#include "write/svg/store_noise.h"

void store_destroy(struct store *store) {
    encoder_destroy(&store->encoder);
    for (size_t i = 0; i < store->encoder.metric_count; i++)
        writing_destroy(&store->writings[i]);
    free(store->writings);
    free(store->encoder.metrics);
    json_decref(store->settings);
}

// ---- Which metrics

// For plain stacks, such as folded input's, the picture's own outline is all there is to store.
static bool picture_serves(const struct store *store) {
    const struct selection *shown = &store->graph->writing->selection;
    if (shown->reversed || shown->view.chart)
        return false;
    return !store->keeps_facts || (!series_needs_rows(shown->choice.series[AFTER]) &&
                                   !view_has_roots(&shown->view, shown->profile) &&
                                   !granularity_renames(shown->view.granularity, shown->profile));
}

// A metric of which the view leaves nothing is not stored.
static bool add_metric(struct store *store, const struct series *series) {
    const struct writing *picture = store->graph->writing;
    struct encoder *encoder = &store->encoder;
    struct writing *writing = &store->writings[encoder->metric_count];
    *writing =
        (struct writing){.profile = picture->profile, .options = picture->options, .report = picture->report};
    flamec_view view = view_of_metric(&picture->selection, series);
    bool selected =
        store->keeps_facts
            ? selection_choose(&writing->selection, writing->profile, &view, writing->report)
            : selection_init_matched(&writing->selection, writing->profile, &view, writing->report);
    if (selected && takes_any_row(&writing->selection.choice))
        encoder->metrics[encoder->metric_count++] = (struct stored_metric){.selection = &writing->selection,
                                                                           .outline = &writing->outline,
                                                                           .keeps_facts = store->keeps_facts};
    else
        writing_destroy(writing);
    return selected;
}

static bool add_metrics(struct store *store) {
    struct writing *picture = store->graph->writing;
    const struct profile *profile = picture->profile;
    const struct series *shown = picture->selection.choice.series[AFTER];
    if (picture_serves(store))
        store->encoder.metrics[store->encoder.metric_count++] =
            (struct stored_metric){.selection = &picture->selection, .outline = &picture->outline};
    else if (!add_metric(store, shown))
        return false;
    for (size_t i = 0; i < profile->series_count && !picture->options->stacks_only; i++)
        if (&profile->series[i] != shown && can_follow(&picture->selection, &profile->series[i]) &&
            !add_metric(store, &profile->series[i]))
            return false;
    return true;
}

bool store_init(struct store *store, const struct graph *graph) {
    struct writing *picture = graph->writing;
    size_t most_metrics = picture->profile->series_count;
    *store = (struct store){.graph = graph,
                            .keeps_facts = !picture->options->stacks_only && !picture->selection.differential,
                            .writings = array_new(most_metrics, sizeof *store->writings),
                            .encoder = {.profile = picture->profile,
                                        .metrics = array_new(most_metrics, sizeof *store->encoder.metrics)}};
    if (!store->writings || !store->encoder.metrics)
        return writing_fail(picture, OUT_OF_MEMORY);
    if (!add_metrics(store))
        return false;
    store->task_count = encoder_start(&store->encoder);
    return store->task_count || writing_fail(picture, OUT_OF_MEMORY);
}

// ---- What is said of them

static void describe_profile(const struct store *store, struct head *head) {
    const struct selection *shown = &store->graph->writing->selection;
    const flamec_view *view = &shown->view;
    head->view = (struct stored_view){.reversed = shown->reversed, .chart = view->chart};
    if (store->keeps_facts)
        head->view = (struct stored_view){shown->reversed,  view->chart, view->weight == FLAMEC_WEIGHT_COUNT,
                                          view->pid,        view->tid,   view->group_by,
                                          view->granularity};
    add_input_notes(shown->profile, &head->notes);
    add_choice_notes(shown, &head->notes);
    for (size_t i = 0; i < head->metric_count; i++) {
        add_series_notes(store->encoder.metrics[i].selection, &head->metrics[i].notes);
        if (store->encoder.metrics[i].is_pooled)
            buffer_add_string(&head->metrics[i].notes, POOL_NOTE "\n");
    }
}

// --countname and --factor speak of the unit that the graph opens in.
static json_t *metric_settings(struct store *store, size_t number) {
    static const flamec_write_options plain_options;
    const struct writing *picture = store->graph->writing;
    const struct stored_metric *stored = &store->encoder.metrics[number];
    struct writing *other = &store->writings[number];
    struct buffer captions = {0}, unit = {0};
    if (number == 0) {
        buffer_add(&captions, buffer_span(&picture->captions));
    } else {
        other->options =
            strcmp(other->selection.unit, picture->selection.unit) == 0 ? picture->options : &plain_options;
        captions.failed = selection_knows_noise(&other->selection) &&
                          !(compare_functions(&other->comparison, &other->selection, &other->outline) &&
                            compare_frames(&other->comparison, &other->selection, &other->outline));
        captions_add(other, &captions, false);
    }
    const struct writing *writing = number == 0 ? picture : other;
    const struct selection *selection = &writing->selection;
    buffer_add_string(&captions, stored->is_pooled ? POOL_NOTE "\n" : "");
    add_user_text(&unit, writing_unit(writing));
    // clang-format off
    json_t *settings = json_pack("{ss so si sf sb sf sf sf so so}",
        "what", selection->choice.measure.title,
        "unit", json_text(&unit),
        "decimals", (int)selection->decimals,
        "factor", writing->options->factor != 0 ? writing->options->factor : 1.0,
        "counts", stored->keeps_facts && selection->choice.measure.shows_counts,
        "total", (double)selection->totals[AFTER],
        "whole", (double)selection->whole[AFTER],
        "period", (double)selection->choice.measure.period,
        "noise", store_noise(&store->encoder, number, writing),
        "captions", json_lines(&captions));
    // clang-format on
    buffer_destroy(&captions);
    buffer_destroy(&unit);
    return settings;
}

static const char *add_sections(struct store *store, struct head *head, unsigned jobs) {
    struct encoder *encoder = &store->encoder;
    const char *fault = encoder_finish(encoder, head, jobs);
    if (fault || !add_name_sections(encoder, store->graph, store->keeps_facts, jobs))
        return fault ? fault : OUT_OF_MEMORY;
    struct buffer text = {0};
    head->name_count = encoder->used_names.count;
    describe_profile(store, head);
    head_encode(head, &text);
    sections_add(&encoder->sections, NO_METRIC, "head", &text);
    store->settings = json_array();
    for (size_t i = 0; i < encoder->metric_count; i++)
        store->settings = json_with_item(store->settings, metric_settings(store, i));
    return store->settings && !encoder->sections.failed ? NULL : OUT_OF_MEMORY;
}

bool store_finish(struct store *store, struct buffer *out, unsigned jobs) {
    struct head head = {.metrics = array_new(store->encoder.metric_count, sizeof *head.metrics)};
    head.metric_count = head.metrics ? store->encoder.metric_count : 0;
    const char *fault = head.metrics ? add_sections(store, &head, jobs) : OUT_OF_MEMORY;
    head_destroy(&head);
    if (!fault && (!sections_pack(&store->encoder.sections, out, jobs) || out->failed))
        fault = OUT_OF_MEMORY;
    return !fault || writing_fail(store->graph->writing, fault);
}
