// The flamec program: a client of libflamec.
//
//   options.c    the table of options        output.c    the choice of file, terminal or pager
//   arguments.c  parsing the command line    progress.c  the progress bar
//   times.c      parsing times               help.c      --help
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <errno.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { EXIT_NO_STACKS = 2, EXIT_ABOVE_LIMIT = 3 };

struct program {
    struct request request;
    struct report report; // for failures outside the library
    struct progress_bar bar;
    bool gives_hints;
};

static void print_warning(void *context, const char *message) {
    progress_bar_erase(context);
    fprintf(stderr, "flamec: warning: %s\n", message);
}

static int fail(struct program *program, flamec_status status, const char *message) {
    progress_bar_erase(&program->bar);
    fprintf(stderr, "flamec: %s\n", message);
    if (status == FLAMEC_ABOVE_LIMIT)
        return EXIT_ABOVE_LIMIT;
    return status == FLAMEC_NO_STACKS ? EXIT_NO_STACKS : EXIT_FAILURE;
}

// Most formats show one view, and nothing else need be read for them.
static bool holds_whole_recording(const char *format) {
    return strcmp(format, "svg") == 0 || strcmp(format, "html") == 0 || strcmp(format, "info") == 0 ||
           strcmp(format, "pprof") == 0 || strcmp(format, "speedscope") == 0;
}

// Some options imply others.
static void complete_request(struct program *program) {
    struct request *request = &program->request;
    request->write.jobs = request->read.jobs;
    request->write.palette_map = request->consistent_palette ? "palette.map" : NULL;
    // With --factor, the name is that of the weights shown, not of those read.
    request->read.unit =
        request->write.factor == 0 || request->write.factor == 1 ? request->write.countname : NULL;
    request->read.timed = request->write.interval > 0;
    request->read.describe = strcmp(request->write.format, "info") == 0;
    request->read.stacks_only = request->write.stacks_only || !holds_whole_recording(request->write.format);
    request->reshape.mark_wakers = request->write.colors && strcmp(request->write.colors, "chain") == 0;
    if (program->gives_hints) {
        request->read.progress = progress_bar_update;
        request->read.progress_context = &program->bar;
    }
}

static flamec_status read_all(struct program *program, flamec_profile *profile, flamec_strings paths) {
    const struct request *request = &program->request;
    flamec_status status = flamec_set_view(profile, &request->view);
    if (!request->quiet)
        flamec_on_warning(profile, print_warning, &program->bar);
    for (size_t i = 0; status == FLAMEC_OK && i < paths.count; i++)
        status = strcmp(paths.items[i], "-") == 0
                     ? flamec_read_fd(profile, STDIN_FILENO, "standard input", &request->read)
                     : flamec_read_file(profile, paths.items[i], &request->read);
    progress_bar_erase(&program->bar);
    return status;
}

// Scripts that embed the output expect a picture even when there is nothing to draw.
static int fail_to_read(struct program *program, flamec_profile *profile, flamec_status status) {
    if (program->request.inputs.count + program->request.before.count > 1)
        status = FLAMEC_ERROR;
    int exit_status = fail(program, status, flamec_message(profile));
    flamec_profile *empty =
        status == FLAMEC_NO_STACKS && !program->request.output && !program->request.explores
            ? flamec_profile_new()
            : NULL;
    if (empty)
        flamec_write_fd(empty, STDOUT_FILENO, &program->request.write);
    flamec_profile_free(empty);
    return exit_status;
}

static int explore(struct program *program, flamec_profile *profile) {
    const struct request *request = &program->request;
    struct tui_request viewing = {&request->write, request->inputs, request->given, request->given_count};
    flamec_status status = tui_run(profile, &viewing, &program->report);
    return status == FLAMEC_OK ? EXIT_SUCCESS : fail(program, status, program->report.message);
}

// `before` also serves to try the options on, so that a mistake does not wait for a long read.
static int convert(struct program *program, flamec_profile *profile, flamec_profile **before) {
    struct request *request = &program->request;
    if (flamec_check_write_options(*before, &request->write) != FLAMEC_OK ||
        (request->output &&
         flamec_check_write_path(*before, request->output, &request->write) != FLAMEC_OK) ||
        flamec_reshape(*before, &request->reshape) != FLAMEC_OK)
        return fail(program, FLAMEC_ERROR, flamec_message(*before));

    flamec_status status = read_all(program, *before, request->before);
    if (status != FLAMEC_OK)
        return fail_to_read(program, *before, status);
    status = read_all(program, profile, request->inputs);
    if (status != FLAMEC_OK)
        return fail_to_read(program, profile, status);

    if (request->before.count || request->normalize)
        status = flamec_diff(profile, request->before.count ? *before : NULL, request->normalize);
    flamec_profile_free(*before);
    *before = NULL;
    if (status == FLAMEC_OK)
        status = flamec_reshape(profile, &request->reshape);
    if (status == FLAMEC_OK && request->explores)
        return explore(program, profile);
    if (status == FLAMEC_OK)
        status = output_write(profile, request);
    return status == FLAMEC_OK ? EXIT_SUCCESS : fail(program, status, flamec_message(profile));
}

static int print_text(struct program *program) {
    if (program->request.help)
        print_help(stdout);
    else
        puts("flamec " FLAMEC_VERSION);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS
                                                  : fail(program, FLAMEC_ERROR, strerror(errno));
}

static int run(struct program *program, char **arguments) {
    struct request *request = &program->request;
    if (!request_parse(request, arguments, &program->report)) {
        fprintf(stderr, "flamec: %s\nflamec --help lists the options.\n", program->report.message);
        return EXIT_FAILURE;
    }
    if (request->help || request->version)
        return print_text(program);
    bool chose_format = request->write.format || request->output;
    program->report.warn = request->quiet ? NULL : print_warning;
    program->report.context = &program->bar;
    if (!output_choose(request, &program->report))
        return fail(program, FLAMEC_ERROR, program->report.message);
    program->gives_hints = !request->quiet && isatty(STDERR_FILENO);
    complete_request(program);
    if (program->gives_hints && strcmp(request->inputs.items[0], "-") == 0 && isatty(STDIN_FILENO))
        fputs("flamec: reading stacks from the terminal until Ctrl-D; flamec --help shows other ways\n",
              stderr);

    flamec_profile *profile = flamec_profile_new(), *before = flamec_profile_new();
    int exit_status =
        profile && before ? convert(program, profile, &before) : fail(program, FLAMEC_ERROR, OUT_OF_MEMORY);
    flamec_profile_free(profile);
    flamec_profile_free(before);
    if (exit_status == EXIT_SUCCESS && program->gives_hints && !chose_format && isatty(STDOUT_FILENO))
        fputs("To explore it here, add -f tui; for the interactive SVG, -o graph.svg\n", stderr);
    return exit_status;
}

int main(int argc, char **argv) {
    // A closed pipe ends the run quietly, whatever the parent ignores. A file size limit is a write error.
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    // Otherwise glibc raises this as large arrays are freed, and then keeps their memory.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    // What one stage frees, the next would otherwise have to get from the kernel again.
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
    struct program program = {0};
    progress_bar_init(&program.bar);
    int exit_status = run(&program, argc > 0 ? argv + 1 : argv);
    request_destroy(&program.request);
    return exit_status;
}
