#include "write/write.h"

#include "io/file.h"
#include "view/code/owners.h"
#include "view/slices.h"
#include "write/formats.h"
#include "write/limit.h"

#include <stdio.h>
#include <unistd.h>

extern const struct writer json_writer;

enum { MAX_SLICE_FILES = 10000, LEAST_NUMBER_DIGITS = 3 };

static flamec_status status_of(bool succeeded) {
    return succeeded ? FLAMEC_OK : FLAMEC_ERROR;
}

// Weights that have a unit keep it unless both options are given, so one alone gives a false label.
static void warn_of_idle_options(const struct writing *writing, const struct writer *writer) {
    const flamec_write_options *options = writing->options;
    const char *name = options->countname, *unit = writing->selection.unit;
    bool scales = asks_for_scaling(options);
    if (options->total != 0 && !writer->takes_total)
        report_warn(writing->report, "--total has no effect on -f %s", writer->format.name);
    if (scales && writer->writes_raw_weights)
        report_warn(writing->report, "--factor has no effect on -f %s", writer->format.name);
    if (writer->writes_raw_weights || strcmp(unit, "samples") == 0 || !writing->selection.totals[AFTER])
        return;
    if (name && !scales && strcmp(name, unit) != 0)
        report_warn(writing->report,
                    "--countname calls the weights %s, but they are in %s; --factor converts them", name,
                    unit);
    if (!name && scales)
        report_warn(writing->report,
                    "with --factor the weights shown are no longer %s; --countname names their unit", unit);
}

// ---- One graph

// What a call writes: a graph that is ready or, with `slices`, a JSON object that has a graph for each.
struct content {
    const struct write_job *job;
    struct writing *writing;
    const struct slices *slices;
};

static bool write_graph(const struct write_job *job, struct writing *writing, struct sink *sink) {
    writing->sink = sink;
    writing->out = &sink->out;
    return job->writer->write(writing);
}

static bool prepare_slice(struct writing *writing, const struct write_job *job, const struct slices *slices,
                          size_t slice) {
    struct write_job sliced = *job;
    sliced.view = slice_view(slices, slice, &job->view);
    return writing_init(writing, &sliced) == FLAMEC_OK;
}

static bool write_json_slices(const struct write_job *job, const struct slices *slices, struct sink *sink) {
    bool written = true;
    for (size_t slice = 0; written && !sink->error && slice < slices->count; slice++) {
        struct writing writing;
        buffer_add_string(&sink->out, slice ? ",\"" : "{\"");
        buffer_add_seconds(&sink->out, slices->starts[slice]);
        buffer_add_string(&sink->out, "\":");
        written = prepare_slice(&writing, job, slices, slice) && write_graph(job, &writing, sink);
        writing_destroy(&writing);
    }
    buffer_add_string(&sink->out, "}\n");
    return written;
}

static bool write_through_sink(struct content content, int fd, const char *name) {
    const struct write_job *job = content.job;
    struct sink sink;
    sink_init(&sink, fd, job->options->gzip, job->options->cancel);
    if (content.slices ? !write_json_slices(job, content.slices, &sink)
                       : !write_graph(job, content.writing, &sink)) {
        sink_destroy(&sink);
        return false;
    }
    int error = sink_finish(&sink);
    return !error || report_fail(job->report, "%s: cannot write: %s", name, strerror(error));
}

static bool write_whole_file(struct content content, const char *path) {
    struct new_file file;
    return new_file_open(&file, path, content.job->report) &&
           new_file_close(&file, write_through_sink(content, file.fd, path), content.job->report);
}

// ---- A file for each slice

// out.svg becomes out-001.svg.
static const char *number_path(struct buffer *out, const char *path, size_t number, size_t count) {
    struct span base = span_basename(span_of(path));
    struct span extension = span_from(base, span_find_last_byte(base, '.'));
    int digits = snprintf(NULL, 0, "%0*zu", LEAST_NUMBER_DIGITS, count);
    buffer_printf(buffer_clear(out), "%.*s-%0*zu%s", (int)(extension.at - path), path, digits, number,
                  extension.at);
    return buffer_string(out);
}

// All are checked before any is written.
static bool check_slice_paths(const struct write_job *job, const char *path, size_t count) {
    if (count > MAX_SLICE_FILES)
        return report_fail(job->report, "--interval gives %zu slices, and the limit is %d files", count,
                           MAX_SLICE_FILES);
    struct buffer numbered = {0};
    bool valid = true;
    for (size_t number = 1; valid && number <= count; number++)
        valid = check_not_an_input(number_path(&numbered, path, number, count), job->options->inputs.items,
                                   job->options->inputs.count, job->report);
    valid = valid && (!numbered.failed || report_fail(job->report, OUT_OF_MEMORY));
    buffer_destroy(&numbered);
    return valid;
}

static bool write_slice_files(const struct write_job *job, const struct slices *slices, const char *path) {
    struct buffer numbered = {0};
    bool written = check_slice_paths(job, path, slices->count);
    for (size_t slice = 0; written && slice < slices->count; slice++) {
        struct writing writing;
        number_path(&numbered, path, slice + 1, slices->count);
        written = prepare_slice(&writing, job, slices, slice) &&
                  (!numbered.failed || report_fail(job->report, OUT_OF_MEMORY)) &&
                  write_whole_file((struct content){job, &writing, NULL}, buffer_string(&numbered));
        writing_destroy(&writing);
    }
    if (written && access(number_path(&numbered, path, slices->count + 1, slices->count), F_OK) == 0)
        report_warn(job->report, "%s and any after it are from an earlier run", buffer_string(&numbered));
    buffer_destroy(&numbered);
    return written;
}

// ---- Where it goes

struct target {
    const char *path; // or NULL for the descriptor
    int fd;
};

static bool write_content(struct content content, struct target target) {
    return target.path ? write_whole_file(content, target.path)
                       : write_through_sink(content, target.fd, "the output");
}

static bool write_slices(const struct write_job *job, struct target target) {
    bool is_one_file = job->writer == &json_writer;
    if (!target.path && !is_one_file)
        return report_fail(job->report,
                           "--interval gives a graph for each slice: name the files with -o, or use -f json");
    struct slices slices = {0};
    bool written = slices_find(&slices, job->profile, &job->view, job->options->interval, job->report) &&
                   (is_one_file ? write_content((struct content){job, NULL, &slices}, target)
                                : write_slice_files(job, &slices, target.path));
    free(slices.starts);
    return written;
}

// Scripts that embed the output expect a picture even when there is nothing to draw.
static void write_empty(const struct write_job *job, int fd) {
    struct sink sink;
    sink_init(&sink, fd, job->options->gzip, job->options->cancel);
    job->writer->write_empty(&sink.out, job->options);
    sink_finish(&sink);
}

static flamec_status write_to(struct write_job *job, struct target target) {
    job->writer = write_check_options(job->options, job->report);
    if (!job->writer || (target.path && !check_not_an_input(target.path, job->options->inputs.items,
                                                            job->options->inputs.count, job->report)))
        return FLAMEC_ERROR;
    if (job->writer->shows_owners)
        guess_owners(job->profile, job->options->jobs);
    // For slices too, it is the whole view that is checked and warned of.
    struct writing writing;
    flamec_status status = writing_init(&writing, job);
    if (status == FLAMEC_OK)
        warn_of_idle_options(&writing, job->writer);
    if (status == FLAMEC_OK && !job->options->interval)
        status = status_of(write_content((struct content){job, &writing, NULL}, target));
    flamec_status verdict = status == FLAMEC_OK ? check_limit(&writing) : FLAMEC_OK;
    writing_destroy(&writing);
    if (status == FLAMEC_OK && job->options->interval)
        status = status_of(write_slices(job, target));
    if (status == FLAMEC_NO_STACKS && !target.path && job->writer->write_empty)
        write_empty(job, target.fd);
    return status == FLAMEC_OK ? verdict : status;
}

flamec_status write_to_fd(struct write_job *job, int fd) {
    return write_to(job, (struct target){NULL, fd});
}

flamec_status write_to_file(struct write_job *job, const char *path) {
    return write_to(job, (struct target){path, -1});
}
