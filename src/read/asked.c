#include "read/asked.h"

#include "profile/combine.h"

struct wants wants_of(const flamec_read_options *options, const flamec_view *view) {
    bool wants_all = !options->stacks_only, needs_exact_times = options->timed || view_has_range(view);
    const char *metric = options->event ? options->event : wants_all ? NULL : view->event;
    if (!metric && !view->event && view->weight == FLAMEC_WEIGHT_CPU)
        metric = "cpu";
    return (struct wants){
        .metric = metric,
        .main_metric_only = !wants_all && !metric,
        .times = wants_all || needs_exact_times || view->chart,
        .labels = wants_all || view->where.count || view->group_by || view->pid || view->tid || view->chart ||
                  options->threads || options->pid || options->tid,
        .leaf_lines = wants_all || view->granularity == FLAMEC_GRANULARITY_LINE,
        .files = view->granularity == FLAMEC_GRANULARITY_FILE || view->granularity == FLAMEC_GRANULARITY_LINE,
        .merging = options->timed && !view->chart ? MERGE_UNTIMED_ONLY : merging_for(view),
    };
}

static void warn_of_no_effect(struct reading *reading, const char *option, const struct reader *reader) {
    reading_warn(reading, "%s has no effect on %s input", option, reader->format.name);
}

// Without these the graph is still right, so they are no reason to refuse.
static void warn_of_idle_name_options(struct reading *reading, const struct reader *reader,
                                      const flamec_view *view) {
    // That granularity also takes the lines that frames have as their origins.
    bool shows_origins = view->granularity == FLAMEC_GRANULARITY_LINE && reading_names(reading)->has_origins;
    const flamec_read_options *options = reading->options;
    const struct {
        bool used;
        unsigned flag;
        const char *name;
    } uses[] = {
        {options->lines && !shows_origins, HONOURS_LINES, "--lines"},
        {options->signatures, HONOURS_SIGNATURES, "--signatures"},
        {options->return_types, HONOURS_RETURN_TYPES, "--return-types"},
        {options->addrs, HONOURS_ADDRS, "--addrs"},
        {options->annotate, HONOURS_ANNOTATE, "--annotate"},
        {options->symfs, HONOURS_SYMBOLS, "--symfs"},
        {options->inlines, HONOURS_SYMBOLS, "--inline"},
        {options->no_inline, HONOURS_SYMBOLS, "--no-inline"},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (uses[i].used && !(reader->honours & uses[i].flag))
            warn_of_no_effect(reading, uses[i].name, reader);
}

static void warn_of_missing_labels(struct reading *reading, const struct reader *reader) {
    const flamec_read_options *options = reading->options;
    struct id_options possible = id_options_for(&reading->builder->profile.labels);
    if (options->threads && !possible.threads && reader->why_no_threads)
        reading_warn(reading, "--threads has no effect: %s", reader->why_no_threads);
    else if (options->threads && !possible.threads)
        warn_of_no_effect(reading, "--threads", reader);
    if (options->pid && !possible.pid)
        warn_of_no_effect(reading, "--pid", reader);
    if (options->tid && !possible.tid)
        warn_of_no_effect(reading, "--tid", reader);
}

static bool refuse(struct reading *reading, const char *option, const struct reader *reader,
                   const char *obstacle) {
    return reading_fail(reading, "%s cannot apply: %s input %s", option, reader->format.name, obstacle);
}

static bool has_metric(const struct profile *profile, const char *name) {
    for (size_t i = 0; i < profile->series_count; i++)
        if (metric_goes_by(&profile->series[i].metric, name))
            return true;
    return false;
}

static bool keep_wanted_metric(struct reading *reading, const struct reader *reader,
                               const flamec_view *view) {
    struct profile *profile = &reading->builder->profile;
    const char *name = reading->builder->wants.metric;
    if (has_metric(profile, name)) {
        struct report report = {0};
        struct combining combining = {"--event", view->weight == FLAMEC_WEIGHT_COUNT, &report};
        return profile_keep_metric_named(profile, name, &combining) ||
               reading_fail(reading, "%s", report.message);
    }
    if (!reading->options->event && !view->event)
        return refuse(reading, "--weight cpu", reader, "has no column of CPU times");
    if (!profile->series[0].metric.name[0])
        return refuse(reading, "--event", reader, "has only one kind of event");
    profile_list_metrics(profile, 0, buffer_clear(&reading->scratch));
    return reading_fail(reading, "there is no event '%s'; the events are: %s", name,
                        buffer_string(&reading->scratch));
}

// A reader may have passed over the others' samples, so they must not stay to be taken for empty.
static void keep_main_metric(struct profile *profile) {
    for (size_t i = profile->series_count; i-- > 1;)
        if (strcmp(profile->series[i].metric.name, profile->series[0].metric.name) != 0)
            profile_remove_series(profile, &profile->series[i]);
}

static void warn_of_other_metrics(struct reading *reading) {
    const struct profile *profile = &reading->builder->profile;
    profile_list_metrics(profile, 1, buffer_clear(&reading->scratch));
    if (reading->scratch.length && !reading->options->describe)
        reading_warn(reading, "drew %s; --event picks one of the others: %s", profile->series[0].metric.name,
                     buffer_string(&reading->scratch));
}

// An option that changes the numbers must be honoured by every input.
static bool check_view(struct reading *reading, const struct reader *reader, const flamec_view *view) {
    const struct series *series = &reading->builder->profile.series[0];
    if (view->event || series->row_count == 0)
        return true;
    if (view->weight == FLAMEC_WEIGHT_COUNT && !metric_has_counts(&series->metric))
        return refuse(reading, "--weight count", reader, "has no event counts");
    if (series_is_timed(series))
        return true;
    if (view->chart && !reader->keeps_order)
        return refuse(reading, "--flamechart", reader, "does not keep samples in time order");
    const char *option = view->start.kind          ? "--start"
                         : view->end.kind          ? "--end"
                         : reading->options->timed ? "--interval"
                                                   : NULL;
    return !option || refuse(reading, option, reader,
                             series->some_have_time ? "has samples without timestamps" : "has no timestamps");
}

bool settle_asked(struct reading *reading, const struct reader *reader, const flamec_view *view) {
    struct profile *profile = &reading->builder->profile;
    const struct wants *wants = &reading->builder->wants;
    if (profile->series_count == 0)
        return true;
    if (view->weight == FLAMEC_WEIGHT_CPU && wants->metric && strcmp(wants->metric, "cpu") != 0)
        return reading_fail(reading, WEIGHT_CPU_IS_AN_EVENT, wants->metric);
    if (wants->metric && !keep_wanted_metric(reading, reader, view))
        return false;
    if (!wants->metric && reader->names_other_metrics)
        warn_of_other_metrics(reading);
    if (wants->main_metric_only)
        keep_main_metric(profile);
    if (profile_has_samples(profile)) {
        warn_of_idle_name_options(reading, reader, view);
        warn_of_missing_labels(reading, reader);
    }
    return check_view(reading, reader, view);
}
