// The public functions of flamec.h: a handle around a profile, and calls into the stages.
#include "flamec.h"

#include "read/formats.h"
#include "read/inputs.h"
#include "reshape/reshape.h"
#include "write/write.h"

struct flamec_profile {
    struct profile profile;
    struct report report;
};

static const flamec_read_options default_read_options;
static const flamec_reshape_options default_reshape_options;
static const flamec_write_options default_write_options;

static flamec_status status_of(bool succeeded) {
    return succeeded ? FLAMEC_OK : FLAMEC_ERROR;
}

static struct profile *to_change(flamec_profile *handle) {
    profile_restore_indexes(&handle->profile);
    return &handle->profile;
}

static const struct profile *to_write(flamec_profile *handle) {
    profile_drop_indexes(&handle->profile);
    return &handle->profile;
}

flamec_profile *flamec_profile_new(void) {
    flamec_profile *handle = calloc(1, sizeof *handle);
    if (handle && !profile_init(&handle->profile, false)) {
        flamec_profile_free(handle);
        return NULL;
    }
    return handle;
}

void flamec_profile_free(flamec_profile *profile) {
    if (profile)
        profile_destroy(&profile->profile);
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

flamec_status flamec_add_stack(flamec_profile *profile, const char *const *frames, size_t depth,
                               uint64_t weight) {
    struct profile *into = to_change(profile);
    if (!into->unit[0])
        profile_measure(into, "samples", 0, "");
    uint32_t node = ROOT;
    for (size_t i = 0; i < depth; i++)
        if (frames[i][0])
            node =
                tree_child(&into->tree, node, names_intern(&into->names, span_of(frames[i]), KIND_UNKNOWN));
    tree_add(&into->tree, profile_node_or_no_stack(into, &into->tree, node),
             saturating_multiply(weight, power_of_ten(into->decimals)), NULL);
    return status_of(profile_check(&profile->profile, &profile->report));
}

static bool is_empty(const struct profile *profile) {
    return profile->tree.stack_count == 0 && !profile->waiting;
}

static bool check_can_add(const struct profile *sum, const struct profile *part, const char *name,
                          struct report *report) {
    if (sum->differential != part->differential)
        return report_fail(report,
                           "%s: cannot add up input with one weight a stack and input with two; if names "
                           "end in numbers, give --from folded",
                           name);
    return profile_check_measures(sum, part, name, report);
}

// The first input that has stacks becomes the profile as it is. Only the later ones are copied.
static bool add_part(flamec_profile *handle, struct profile *part, const char *name) {
    struct profile *sum = to_change(handle);
    if (is_empty(sum) || is_empty(part)) {
        if (is_empty(sum) != is_empty(part) && sum->info.length)
            report_warn(&handle->report,
                        is_empty(part) ? "%s: holds no stacks" : "the input before %s holds no stacks", name);
        if (is_empty(sum)) {
            struct profile empty = *sum;
            *sum = *part;
            *part = empty;
        }
        profile_merge_remarks(sum, part);
        return profile_check(&handle->profile, &handle->report);
    }
    if (!check_can_add(sum, part, name, &handle->report))
        return false;
    if (strcmp(sum->event, part->event) != 0)
        sum->event[0] = '\0';
    // A stored graph's way of being shown holds only if all inputs have it.
    sum->reversed &= part->reversed;
    sum->chart &= part->chart;
    sum->timed &= part->timed;
    profile_merge(sum, part, 0);
    return profile_check(&handle->profile, &handle->report);
}

struct read_call {
    flamec_profile *handle;
    const flamec_read_options *options;
};

static flamec_status read_part(void *context, struct source *source, const char *name,
                               struct finding *finding) {
    const struct read_call *call = context;
    struct profile part;
    flamec_status status = read_profile(&part, source, name, call->options, &call->handle->report, finding);
    if (status == FLAMEC_OK)
        status = status_of(add_part(call->handle, &part, name));
    profile_destroy(&part);
    return status;
}

static struct inputs inputs_for(struct read_call *call) {
    call->options = call->options ? call->options : &default_read_options;
    struct progress progress = {call->options->progress, call->options->progress_context};
    return (struct inputs){read_part, call, progress, &call->handle->report};
}

flamec_status flamec_read_fd(flamec_profile *profile, int fd, const char *name,
                             const flamec_read_options *options) {
    struct read_call call = {profile, options};
    struct inputs inputs = inputs_for(&call);
    return inputs_read_source(&inputs, source_from_fd(fd, inputs.progress), name ? name : "the input");
}

flamec_status flamec_read_file(flamec_profile *profile, const char *path,
                               const flamec_read_options *options) {
    struct read_call call = {profile, options};
    struct inputs inputs = inputs_for(&call);
    return inputs_read_path(&inputs, path);
}

flamec_status flamec_read_memory(flamec_profile *profile, const void *data, size_t size, const char *name,
                                 const flamec_read_options *options) {
    struct read_call call = {profile, options};
    struct inputs inputs = inputs_for(&call);
    struct span bytes = {size ? data : "", size};
    return inputs_read_source(&inputs, source_from_memory(bytes), name ? name : "the input");
}

flamec_status flamec_reshape(flamec_profile *profile, const flamec_reshape_options *options) {
    return status_of(
        reshape_profile(to_change(profile), options ? options : &default_reshape_options, &profile->report));
}

flamec_status flamec_diff(flamec_profile *profile, flamec_profile *before, bool normalize) {
    if (before == profile)
        return status_of(report_fail(&profile->report, "a profile cannot be its own before side"));
    return status_of(
        reshape_diff(to_change(profile), before ? &before->profile : NULL, normalize, &profile->report));
}

flamec_status flamec_check_write_options(flamec_profile *profile, const flamec_write_options *options) {
    return status_of(write_check_options(options ? options : &default_write_options, &profile->report));
}

flamec_status flamec_write_fd(flamec_profile *profile, int fd, const flamec_write_options *options) {
    return write_to_fd(to_write(profile), fd, options ? options : &default_write_options, &profile->report);
}

flamec_status flamec_write_file(flamec_profile *profile, const char *path,
                                const flamec_write_options *options) {
    return write_to_file(to_write(profile), path, options ? options : &default_write_options,
                         &profile->report);
}

const flamec_format *flamec_input_format(size_t index) {
    return reader_at(index) ? &reader_at(index)->format : NULL;
}

const flamec_format *flamec_output_format(size_t index) {
    return writer_at(index) ? &writer_at(index)->format : NULL;
}
