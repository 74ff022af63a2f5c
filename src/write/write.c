#include "write/write.h"

#include "io/file.h"
#include "layout/palette.h"
#include "write/slices.h"

#include <stdio.h>
#include <unistd.h>

extern const struct writer svg_writer, html_writer, folded_writer, diff_writer, tree_writer, top_writer,
    term_writer, json_writer, dot_writer, info_writer;

static const struct writer *const writers[] = {&svg_writer,  &html_writer, &folded_writer, &diff_writer,
                                               &tree_writer, &top_writer,  &term_writer,   &json_writer,
                                               &dot_writer,  &info_writer};

enum { MAX_PIXELS = 1000000, MAX_FONT_SIZE = 1000, MAX_SLICE_FILES = 10000, LEAST_NUMBER_DIGITS = 3 };

const struct writer *writer_at(size_t index) {
    return index < COUNT_OF(writers) ? writers[index] : NULL;
}

static const struct writer *find_writer(const char *name, struct report *report) {
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (strcmp(writers[i]->format.name, name) == 0)
            return writers[i];
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", writers[i]->format.name);
    report_fail(report, "--format: there is no format '%s'; the formats are: %s", name,
                buffer_string(&known));
    buffer_destroy(&known);
    return NULL;
}

static bool is_within(double value, double least, double most) {
    return value == 0 || (value >= least && value <= most);
}

const struct writer *write_check_options(const flamec_write_options *options, struct report *report) {
    struct background background;
    const struct {
        bool holds;
        const char *rule;
    } rules[] = {
        {is_within(options->width, 2 * SIDE_PADDING + 1, MAX_PIXELS), "--width must be from 21 to 1000000"},
        {is_within(options->height, 1, MAX_FONT_SIZE), "--height must be from 1 to 1000"},
        {is_within(options->fontsize, 1, MAX_FONT_SIZE), "--fontsize must be from 1 to 1000"},
        {is_within(options->fontwidth, 0.01, 10), "--fontwidth must be from 0.01 to 10"},
        {is_within(options->factor, 1e-15, 1e15), "--factor must be from 1e-15 to 1e15"},
        {is_within(options->total, 0, (double)MAX_WEIGHT), "--total must be from 0 to 2^63"},
        {options->minwidth >= 0, "--minwidth must not be negative"},
        {options->interval >= 0, "--interval must not be negative"},
        {!options->bgcolors || !options->bgcolors[0] || background_parse(options->bgcolors, &background),
         "--bgcolors must be yellow, blue, green, grey or #rrggbb"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!rules[i].holds) {
            report_fail(report, "%s", rules[i].rule);
            return NULL;
        }
    return find_writer(options->format ? options->format : "svg", report);
}

// One call to write: the profile may be cut into slices, and each may go to a file of its own.
struct job {
    const struct writer *writer;
    const flamec_write_options *options;
    struct report *report;
};

static enum order choose_order(const struct job *job, const struct profile *profile) {
    if (job->writer->shows_chart && profile->chart)
        return ORDER_TIME;
    return job->writer->order == ORDER_WIDTH && job->options->sort_by_name ? ORDER_NAME : job->writer->order;
}

static bool write_graph(const struct job *job, const struct profile *profile, struct sink *sink) {
    struct profile view = *profile;
    view.reversed = profile->reversed && job->writer->shows_reverse;
    if (view.reversed)
        tree_reverse(&view.tree, &profile->tree);
    struct writing writing = {
        .profile = &view, .options = job->options, .sink = sink, .out = &sink->out, .report = job->report};
    const char *fault = profile_fault(&view);
    fault =
        fault ? fault : outline_init(&writing.outline, &view, choose_order(job, &view), job->options->jobs);
    bool written = fault ? writing_fail(&writing, fault) : job->writer->write(&writing);
    outline_destroy(&writing.outline);
    if (view.reversed)
        tree_destroy(&view.tree);
    return written;
}

static bool write_json_slices(const struct job *job, const struct profile *profile, struct sink *sink) {
    struct slices slices;
    bool written =
        slices_init(&slices, profile, job->options->interval) || report_fail(job->report, OUT_OF_MEMORY);
    for (const char *separator = "{"; written && !sink->error && slices_next(&slices); separator = ",") {
        buffer_printf(&sink->out, "%s\"", separator);
        slices_add_start(&slices, &sink->out);
        buffer_add_string(&sink->out, "\":");
        written = write_graph(job, &slices.slice, sink);
    }
    buffer_add_string(&sink->out, "}\n");
    slices_destroy(&slices);
    return written;
}

static bool write_through_sink(const struct job *job, const struct profile *profile, int fd,
                               const char *name) {
    struct sink sink;
    sink_init(&sink, fd, job->options->gzip, job->options->cancel);
    bool sliced = job->options->interval && job->writer == &json_writer;
    if (!(sliced ? write_json_slices : write_graph)(job, profile, &sink)) {
        sink_destroy(&sink);
        return false;
    }
    int error = sink_finish(&sink);
    return !error || report_fail(job->report, "%s: cannot write: %s", name, strerror(error));
}

static bool write_whole_file(const struct job *job, const struct profile *profile, const char *path) {
    struct new_file file;
    return new_file_open(&file, path, job->report) &&
           new_file_close(&file, write_through_sink(job, profile, file.fd, path), job->report);
}

static bool write_slice_files(const struct job *job, const struct profile *profile, const char *path) {
    struct slices slices;
    bool written =
        slices_init(&slices, profile, job->options->interval) || report_fail(job->report, OUT_OF_MEMORY);
    if (written && slices.count > MAX_SLICE_FILES)
        written = report_fail(job->report, "--interval gives %zu slices, and the limit is %d files",
                              slices.count, MAX_SLICE_FILES);
    struct span base = span_basename(span_of(path));
    struct span extension = span_from(base, span_find_last_byte(base, '.'));
    int digits = snprintf(NULL, 0, "%0*zu", LEAST_NUMBER_DIGITS, slices.count);
    struct buffer numbered = {0};
    for (size_t number = 1; written && number <= slices.count + 1; number++) {
        buffer_printf(buffer_clear(&numbered), "%.*s-%0*zu%s", (int)(extension.at - path), path, digits,
                      number, extension.at);
        if (slices_next(&slices))
            written = write_whole_file(job, &slices.slice, buffer_string(&numbered));
        else if (access(buffer_string(&numbered), F_OK) == 0)
            report_warn(job->report, "%s and any after it are from an earlier run", buffer_string(&numbered));
    }
    buffer_destroy(&numbered);
    slices_destroy(&slices);
    return written;
}

// Weights that have a unit keep it unless both options are given, so one alone gives a false label.
static void check_unit(const struct job *job, const struct profile *profile) {
    const char *name = job->options->countname;
    bool scales = asks_for_scaling(job->options);
    if (scales && job->writer->writes_raw_weights)
        report_warn(job->report, "--factor has no effect on -f %s", job->writer->format.name);
    if (job->writer->writes_raw_weights || !profile->unit[0] || strcmp(profile->unit, "samples") == 0 ||
        !profile_total(profile))
        return;
    if (name && !scales && strcmp(name, profile->unit) != 0)
        report_warn(job->report,
                    "--countname calls the weights %s, but they are in %s; --factor converts them", name,
                    profile->unit);
    if (!name && scales)
        report_warn(job->report,
                    "with --factor the weights shown are no longer %s; --countname names their unit",
                    profile->unit);
}

static flamec_status prepare(struct job *job, const struct profile *profile) {
    job->writer = write_check_options(job->options, job->report);
    if (!job->writer)
        return FLAMEC_ERROR;
    const char *fault = profile_fault(profile);
    if (!fault && job->options->interval && !profile->timed)
        fault = "--interval needs a profile that was read with its times";
    if (!fault && job->options->factor * (double)profile_total(profile) >=
                      0x1p64 * (double)power_of_ten(profile->decimals))
        fault = "--factor makes the total too large";
    if (fault) {
        report_fail(job->report, "%s", fault);
        return FLAMEC_ERROR;
    }
    check_unit(job, profile);
    if (job->options->total != 0 && !job->writer->takes_total)
        report_warn(job->report, "--total has no effect on -f %s", job->writer->format.name);
    bool has_content = profile->tree.totals[BEFORE] || (job->writer == &info_writer && profile->info.length);
    if (profile_total(profile) || (has_content && job->writer->needs_no_width))
        return FLAMEC_OK;
    const char *reason = "the input is empty, or all its weights are zero";
    if (profile->waiting)
        reason = "every thread was waiting; --event wall draws them all the same";
    else if (profile->tree.totals[BEFORE])
        reason = "the after side is empty; -f top lists what was removed";
    report_fail(job->report, "No stack counts found: %s", reason);
    return FLAMEC_NO_STACKS;
}

flamec_status write_to_fd(const struct profile *profile, int fd, const flamec_write_options *options,
                          struct report *report) {
    struct job job = {.options = options, .report = report};
    flamec_status status = prepare(&job, profile);
    if (status == FLAMEC_NO_STACKS && job.writer->write_empty) {
        struct sink sink;
        sink_init(&sink, fd, options->gzip, options->cancel);
        job.writer->write_empty(&sink.out, options);
        sink_finish(&sink);
    }
    if (status != FLAMEC_OK)
        return status;
    if (options->interval && job.writer != &json_writer) {
        report_fail(report,
                    "--interval gives a graph for each slice: name the files with -o, or use -f json");
        return FLAMEC_ERROR;
    }
    return write_through_sink(&job, profile, fd, "the output") ? FLAMEC_OK : FLAMEC_ERROR;
}

flamec_status write_to_file(const struct profile *profile, const char *path,
                            const flamec_write_options *options, struct report *report) {
    struct job job = {.options = options, .report = report};
    flamec_status status = prepare(&job, profile);
    if (status != FLAMEC_OK)
        return status;
    bool numbered = options->interval && job.writer != &json_writer;
    return (numbered ? write_slice_files : write_whole_file)(&job, profile, path) ? FLAMEC_OK : FLAMEC_ERROR;
}
