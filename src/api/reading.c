// The ways in: inputs of any format, and samples that a program adds by itself.
#include "api/handle.h"

#include "profile/combine.h"
#include "profile/runs.h"
#include "read/asked.h"
#include "read/inputs.h"

// ---- Inputs

struct read_call {
    flamec_profile *handle;
    flamec_read_options options;
};

// The first input that has stacks becomes the profile as it is. Only the later ones are copied.
static bool add_part(flamec_profile *handle, struct profile *part, const char *name) {
    struct profile *sum = handle_to_change(handle);
    bool sum_is_empty = !profile_has_samples(sum), part_is_empty = !profile_has_samples(part);
    handle->has_new_names = true;
    if (handle->view.runs && !part_is_empty)
        profile_make_run(part, sum, &handle->view);
    if (!sum_is_empty && !part_is_empty)
        return profile_add_part(sum, part,
                                &(struct combining){name, shows_counts(handle, part), &handle->report});
    if (sum_is_empty != part_is_empty && sum->info.length)
        report_warn(&handle->report,
                    part_is_empty ? "%s: holds no stacks" : "the input before %s holds no stacks", name);
    if (sum_is_empty) {
        struct profile empty = *sum;
        *sum = *part;
        *part = empty;
    }
    profile_add_empty_part(sum, part);
    return profile_check(sum, &handle->report);
}

// These need labels that an input may lack, which has been a warning.
static void show_ids(flamec_profile *handle, const flamec_read_options *options) {
    if (!options->threads && !options->pid && !options->tid)
        return;
    struct id_options possible = id_options_for(&handle->profile.labels);
    if (options->threads && possible.threads && !handle->view.group_by)
        handle->view.group_by = LABEL_THREAD;
    handle->view.pid |= options->pid && possible.pid;
    handle->view.tid |= options->tid && possible.tid;
}

static flamec_status read_part(void *context, struct source *source, const char *name,
                               struct finding *finding) {
    const struct read_call *call = context;
    flamec_profile *handle = call->handle;
    struct profile part;
    struct cutting cutting;
    bool may_cut = cutting_init(&cutting, &handle->view, handle->profile.spans[AFTER]) &&
                   !call->options.timed && !handle->view.runs;
    struct read_request request = {name, &call->options, wants_of(&call->options, &handle->view),
                                   &handle->view, &handle->report};
    request.wants.cutting = may_cut ? &cutting : NULL;
    flamec_status status = read_profile(&part, source, &request, finding);
    if (status == FLAMEC_OK)
        status = status_of(add_part(handle, &part, name));
    if (status == FLAMEC_OK)
        show_ids(handle, &call->options);
    // Many small inputs can outgrow exact times together.
    for (size_t i = 0; status == FLAMEC_OK && may_cut && i < handle->profile.series_count; i++)
        series_cut_if_large(&handle->profile.series[i], &cutting);
    profile_destroy(&part);
    return status;
}

static struct inputs start_call(struct read_call *call, flamec_profile *handle,
                                const flamec_read_options *given) {
    *call = (struct read_call){handle, given ? *given : (flamec_read_options){0}};
    flamec_read_options *options = &call->options;
    flamec_view *view = &handle->view;
    view->weight = options->weight = options->weight ? options->weight : view->weight;
    options->lines |= view->granularity == FLAMEC_GRANULARITY_LINE;
    view->start = options->start.kind ? options->start : view->start;
    view->end = options->end.kind ? options->end : view->end;
    view->chart |= options->chart;
    return (struct inputs){
        read_part, call, {options->progress, options->progress_context}, &call->handle->report};
}

flamec_status flamec_read_fd(flamec_profile *profile, int fd, const char *name,
                             const flamec_read_options *options) {
    struct read_call call;
    struct inputs inputs = start_call(&call, profile, options);
    return inputs_read_source(&inputs, source_from_fd(fd, inputs.progress), name ? name : "the input");
}

flamec_status flamec_read_file(flamec_profile *profile, const char *path,
                               const flamec_read_options *options) {
    struct read_call call;
    struct inputs inputs = start_call(&call, profile, options);
    return inputs_read_path(&inputs, path);
}

flamec_status flamec_read_memory(flamec_profile *profile, const void *data, size_t size, const char *name,
                                 const flamec_read_options *options) {
    struct read_call call;
    struct inputs inputs = start_call(&call, profile, options);
    struct span bytes = {size ? data : "", size};
    return inputs_read_source(&inputs, source_from_memory(bytes), name ? name : "the input");
}

// ---- A program's own samples

static uint32_t node_of_stack(struct profile *profile, const char *const *frames, size_t depth) {
    uint32_t node = ROOT;
    for (size_t i = 0; i < depth; i++)
        if (frames[i][0])
            node = tree_child(&profile->tree, node,
                              names_intern(&profile->names, span_of(frames[i]), KIND_UNKNOWN));
    if (node == ROOT)
        node = tree_child(&profile->tree, ROOT,
                          names_intern(&profile->names, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    return node;
}

static uint32_t set_of_labels(struct profile *profile, const flamec_sample *sample) {
    for (size_t i = 0; i < sample->label_count; i++)
        labels_add(&profile->labels,
                   (struct label){span_of(sample->labels[i].key), span_of(sample->labels[i].value), false});
    return labels_end_set(&profile->labels);
}

// The weight is in the unit that the metric is shown in, which for samples of a known length is samples.
static struct amount amount_of(const struct series *series, uint64_t weight) {
    const struct metric *metric = &series->metric;
    if (metric->is_sampled_time && series_period(series))
        return (struct amount){saturating_multiply(weight, series_period(series)), weight};
    uint64_t count =
        strcmp(metric->unit, metric->count_unit) == 0 ? weight : metric_has_counts(metric) && weight;
    return (struct amount){saturating_multiply(weight, power_of_ten(metric->decimals)), count};
}

static void add_to_series(struct profile *profile, struct series *series, const flamec_sample *given) {
    struct amount amount = amount_of(series, given->weight);
    series_add(series, &(struct sample){.node = node_of_stack(profile, given->frames, given->depth),
                                        .labels = set_of_labels(profile, given),
                                        .weight = amount.weight,
                                        .count = amount.count,
                                        .has_time = given->has_time,
                                        .time = given->time,
                                        .duration = given->duration,
                                        .place = profile->place_count++});
    if (given->has_time)
        profile->spans[AFTER] =
            window_union(profile->spans[AFTER], window_of_any(given->time, given->duration));
}

static struct series *add_metric(flamec_profile *handle, const flamec_metric *given) {
    struct metric metric = {.name = given->name,
                            .title = given->title ? given->title : given->name,
                            .unit = given->unit ? given->unit : "samples",
                            .rank = handle->profile.series_count};
    return profile_add_series(&handle->profile, &metric, AFTER, merging_for(&handle->view));
}

flamec_status flamec_add_sample(flamec_profile *profile, const flamec_metric *metric,
                                const flamec_sample *sample) {
    static const flamec_metric unnamed;
    struct profile *facts = handle_to_change(profile);
    struct series *series = facts->series_count ? facts->series : NULL;
    if (metric) {
        series = profile_find_series(facts, metric->name ? metric->name : "", AFTER);
        series = series ? series : profile_find_series(facts, profile_keep_text(facts, metric->name), AFTER);
    }
    series = series ? series : add_metric(profile, metric ? metric : &unnamed);
    if (series)
        add_to_series(facts, series, sample);
    return status_of(profile_check(facts, &profile->report));
}

flamec_status flamec_add_stack(flamec_profile *profile, const char *const *frames, size_t depth,
                               uint64_t weight) {
    return flamec_add_sample(profile, NULL,
                             &(flamec_sample){.frames = frames, .depth = depth, .weight = weight});
}
