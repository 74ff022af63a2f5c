#include "outcome.h"

#include "support.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void keep_first_warning(void *context, const char *message) {
    struct outcome *outcome = context;
    if (!outcome->message[0])
        snprintf(outcome->message, sizeof outcome->message, "%s", message);
}

static bool succeeds(struct outcome *outcome, const flamec_profile *profile, flamec_status status) {
    outcome->status = status;
    if (status != FLAMEC_OK)
        snprintf(outcome->message, sizeof outcome->message, "%s", flamec_message(profile));
    return status == FLAMEC_OK;
}

static bool read_input(struct outcome *outcome, flamec_profile *profile, const struct job *job,
                       struct span input) {
    flamec_on_warning(profile, keep_first_warning, outcome);
    return !input.at || succeeds(outcome, profile,
                                 flamec_read_memory(profile, input.at, input.length, "input", &job->read));
}

static void convert(struct outcome *outcome, const struct job *job, flamec_profile *profile,
                    flamec_profile *before, int fd) {
    if (!succeeds(outcome, profile, flamec_set_view(profile, &job->view)) ||
        !succeeds(outcome, before, flamec_set_view(before, &job->view)))
        return;
    if (!read_input(outcome, profile, job, job->inputs[0]) ||
        !read_input(outcome, profile, job, job->inputs[1]))
        return;
    if (job->before.at && (!read_input(outcome, before, job, job->before) ||
                           !succeeds(outcome, profile, flamec_diff(profile, before, false))))
        return;
    if (succeeds(outcome, profile, flamec_reshape(profile, &job->reshape)))
        succeeds(outcome, profile, flamec_write_fd(profile, fd, &job->write));
}

struct outcome outcome_of(struct job job) {
    struct outcome outcome = {FLAMEC_ERROR, .message = ""};
    job.read.jobs = job.write.jobs = 1;
    job.write.format = job.write.format ? job.write.format : "folded";
    enter_scratch_folder();
    int fd = open("outcome", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    cr_assert(fd >= 0);
    if (job.on_start)
        job.on_start();
    flamec_profile *profile = flamec_profile_new(), *before = flamec_profile_new();
    if (profile && before)
        convert(&outcome, &job, profile, before, fd);
    else
        snprintf(outcome.message, sizeof outcome.message, OUT_OF_MEMORY);
    flamec_profile_free(profile);
    flamec_profile_free(before);
    if (job.on_end)
        job.on_end();
    close(fd);
    outcome.out = outcome.status == FLAMEC_OK ? read_file("outcome") : SPAN("");
    return outcome;
}

#ifdef WITHOUT_ELFUTILS
#define UNREADABLE "! -path '*/perf-data/*' "
#else
#define UNREADABLE ""
#endif

const char *const *sample_paths(void) {
    enum { MAX_SAMPLES = 256 };
    static const char *paths[MAX_SAMPLES];
    struct span found = span_of(output_of(run("find samples/ -type f ! -path '*/options/*' ! -name '*.md' ! "
                                              "-name '*.java' ! -name '*.[ch]' " UNREADABLE "| sort")));
    size_t count = 0;
    for (struct span line; span_next_line(&found, &line); count++) {
        cr_assert(count + 1 < MAX_SAMPLES);
        struct buffer path = {0};
        buffer_add(&path, line);
        paths[count] = keep(&path);
    }
    cr_assert(count > 0);
    return paths;
}
