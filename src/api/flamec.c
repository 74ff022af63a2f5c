// The public functions of flamec.h: a handle around a profile, and calls into the stages.
//
//   reading.c  inputs, and samples that a program adds      queries.c  metrics, labels and graphs
//   drawing.c, searching.c, functions.c and copying.c have those of flamec_draw.h
#include "api/handle.h"

#include "base/kept_text.h"
#include "io/file.h"
#include "profile/combine.h"
#include "profile/runs.h"
#include "read/asked.h"
#include "read/formats.h"
#include "reshape/reshape.h"
#include "view/fitness.h"
#include "view/namesakes.h"
#include "view/scaling.h"
#include "view/where.h"
#include "write/formats.h"
#include "write/write.h"

static const flamec_view default_view;
static const flamec_reshape_options default_reshape_options;
static const flamec_write_options default_write_options;

flamec_profile *flamec_profile_new(void) {
    flamec_profile *handle = calloc(1, sizeof *handle);
    if (handle && !profile_init(&handle->profile)) {
        flamec_profile_free(handle);
        return NULL;
    }
    return handle;
}

void flamec_profile_free(flamec_profile *profile) {
    if (!profile)
        return;
    profile_destroy(&profile->profile);
    dictionary_destroy(&profile->view_texts);
    free(profile->conditions);
    dictionary_destroy(&profile->keys);
    free(profile->key_list);
    label_weights_destroy(&profile->label_weights);
    free(profile);
}

const char *flamec_message(const flamec_profile *profile) {
    return profile->report.message;
}

void flamec_on_warning(flamec_profile *profile, void (*warn)(void *context, const char *message),
                       void *context) {
    profile->report.warn = warn;
    profile->report.context = context;
}

struct profile *handle_to_change(flamec_profile *handle) {
    profile_restore_name_index(&handle->profile);
    return &handle->profile;
}

// Which functions share a name, and whether the recording is fit, is known only once all inputs are in.
static struct profile *with_final_names(flamec_profile *handle) {
    if (handle->has_new_names) {
        profile_tell_namesakes_apart(handle_to_change(handle));
        handle->profile.knows_owners = false;
        judge_fitness(&handle->profile, &handle->view, &handle->report);
    }
    handle->has_new_names = false;
    return &handle->profile;
}

struct write_job handle_to_show(flamec_profile *handle, const flamec_write_options *options) {
    struct profile *profile = with_final_names(handle);
    return (struct write_job){.profile = profile,
                              .view = view_for_profile(&handle->view, profile),
                              .options = options ? options : &default_write_options,
                              .report = &handle->report};
}

// ---- Views

static bool check_view(const flamec_view *view, struct report *report) {
    if (view->weight == FLAMEC_WEIGHT_CPU && view->event && strcmp(view->event, "cpu") != 0)
        return report_fail(report, WEIGHT_CPU_IS_AN_EVENT, view->event);
    return check_conditions(view->where, report) && check_run_ranges(view, report) &&
           check_scaling(view, report);
}

// The view may be the one in force, or borrow from it, so the old texts go only after the new are made.
flamec_status flamec_set_view(flamec_profile *profile, const flamec_view *view) {
    flamec_view kept = view ? *view : default_view;
    if (!check_view(&kept, &profile->report))
        return FLAMEC_ERROR;
    struct dictionary texts = {0};
    const char **conditions = array_new(kept.where.count, sizeof *conditions);
    for (size_t i = 0; conditions && i < kept.where.count; i++)
        conditions[i] = keep_string(&texts, kept.where.items[i]);
    kept.where.items = conditions;
    kept.event = keep_string(&texts, kept.event);
    kept.group_by = keep_string(&texts, kept.group_by);
    if (!conditions || texts.failed) {
        dictionary_destroy(&texts);
        free(conditions);
        return status_of(report_fail(&profile->report, OUT_OF_MEMORY));
    }
    dictionary_destroy(&profile->view_texts);
    free(profile->conditions);
    profile->view = kept;
    profile->view_texts = texts;
    profile->conditions = conditions;
    return FLAMEC_OK;
}

const flamec_view *flamec_get_view(const flamec_profile *profile) {
    return &profile->view;
}

// ---- Reshaping

flamec_status flamec_reshape(flamec_profile *profile, const flamec_reshape_options *options) {
    with_final_names(profile);
    return status_of(reshape_profile(handle_to_change(profile), &profile->view,
                                     options ? options : &default_reshape_options, &profile->report));
}

static bool is_same_time(flamec_time a, flamec_time b) {
    return a.kind == b.kind && a.nanoseconds == b.nanoseconds;
}

// A before side that was read with a range of its own keeps it.
static void take_range_of_before(flamec_view *view, const flamec_view *before) {
    bool is_same = is_same_time(view->start, before->start) && is_same_time(view->end, before->end);
    if (!is_same && !view->diff_start.kind && !view->diff_end.kind) {
        view->diff_start = before->start;
        view->diff_end = before->end;
    }
}

static bool add_before(flamec_profile *profile, flamec_profile *before) {
    if (before == profile)
        return report_fail(&profile->report, "a profile cannot be its own before side");
    if (view_for_profile(&profile->view, &profile->profile).chart)
        return report_fail(&profile->report,
                           "--diff cannot apply to a flame chart: two recordings share no clock");
    // The after side may have had no threads for `threads` to apply to.
    if (!profile->view.group_by && before->view.group_by && strcmp(before->view.group_by, LABEL_THREAD) == 0)
        profile->view.group_by = LABEL_THREAD;
    if (before->profile.run_counts[AFTER] == 1 && profile->profile.run_counts[AFTER] > 2)
        report_warn(
            &profile->report,
            "--runs: there is one run before and %zu after; --diff takes one file or folder, and may repeat",
            profile->profile.run_counts[AFTER]);
    take_range_of_before(&profile->view, &before->view);
    profile->has_new_names = true;
    struct combining combining = {"--diff", shows_counts(profile, &before->profile), &profile->report};
    return profile_add_before(handle_to_change(profile), &before->profile, &combining);
}

flamec_status flamec_diff(flamec_profile *profile, flamec_profile *before, bool normalize) {
    if (before && !add_before(profile, before))
        return FLAMEC_ERROR;
    bool has_two_ranges = profile->view.diff_start.kind || profile->view.diff_end.kind;
    if (!before && !profile_is_differential(&profile->profile) && !has_two_ranges)
        return status_of(report_fail(&profile->report, NORMALIZE_NEEDS_SIDES));
    profile->view.normalize |= normalize;
    return status_of(check_scaling(&profile->view, &profile->report));
}

// ---- Writing

flamec_status flamec_check_write_options(flamec_profile *profile, const flamec_write_options *options) {
    return status_of(write_check_options(options ? options : &default_write_options, &profile->report));
}

flamec_status flamec_check_write_path(flamec_profile *profile, const char *path,
                                      const flamec_write_options *options) {
    flamec_strings inputs = (options ? options : &default_write_options)->inputs;
    return status_of(check_not_an_input(path, inputs.items, inputs.count, &profile->report));
}

flamec_status flamec_write_fd(flamec_profile *profile, int fd, const flamec_write_options *options) {
    struct write_job job = handle_to_show(profile, options);
    return write_to_fd(&job, fd);
}

flamec_status flamec_write_file(flamec_profile *profile, const char *path,
                                const flamec_write_options *options) {
    struct write_job job = handle_to_show(profile, options);
    return write_to_file(&job, path);
}

// ---- Formats

const flamec_format *flamec_input_format(size_t index) {
    return reader_at(index) ? &reader_at(index)->format : NULL;
}

const flamec_format *flamec_output_format(size_t index) {
    return writer_at(index) ? &writer_at(index)->format : NULL;
}
