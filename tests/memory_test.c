// Fails each allocation in turn. The result must be the usual one, or an error that says why.
#include "outcome.h"
#include "support.h"

#include <errno.h>

// The linker's --wrap sends our code's allocations here. Apple's linker has no such option.
#ifndef __APPLE__

static long allocations, failing = -1;
static bool is_counting;

static bool may_allocate(void) {
    if (!is_counting || allocations++ != failing)
        return true;
    errno = ENOMEM;
    return false;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(function, parameters, arguments)                                                                \
    void *__real_##function parameters;                                                                      \
    void *__wrap_##function parameters {                                                                     \
        return may_allocate() ? __real_##function arguments : NULL;                                          \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

static void start_counting(void) {
    allocations = 0;
    is_counting = true;
}

static void stop_counting(void) {
    is_counting = false;
}

static void fail_each_allocation(struct job job, const char *what) {
    job.on_start = start_counting;
    job.on_end = stop_counting;
    failing = -1;
    struct outcome usual = outcome_of(job);
    cr_assert_eq(usual.status, FLAMEC_OK, "%s: %s", what, usual.message);
    long count = allocations;
    cr_assert(count > 0);
    for (failing = 0; failing < count; failing++) {
        struct outcome outcome = outcome_of(job);
        bool is_usual = outcome.status == FLAMEC_OK && span_equal(outcome.out, usual.out) &&
                        strcmp(outcome.message, usual.message) == 0;
        bool says_why = outcome.status == FLAMEC_ERROR && strstr(outcome.message, "memory");
        if (!is_usual && !says_why)
            cr_expect_fail("%s, allocation %ld of %ld: status %d, '%s'", what, failing, count, outcome.status,
                           outcome.message);
    }
}

Test(memory, every_reader) {
    for (const char *const *path = sample_paths(); *path; path++)
        fail_each_allocation((struct job){.inputs = {read_file(*path)}}, *path);
}

Test(memory, every_wrapping) {
    static const char *const commands[] = {
        "gzip < stacks",
        "zstd < stacks",
        "tar czf - stacks notes",
        "zip -q - stacks",
        "iconv -f UTF-8 -t UTF-16 stacks",
        "printf '\\033[1m'; cat stacks",
        "echo 'The run of March 2026'; cat stacks notes; printf 'a;c 1'",
    };
    write_file("stacks", SPAN("a;b 1 2\na;c\xc2\x85 0.5 3\n"));
    write_file("notes", SPAN("Recorded on Tuesday.\n"));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct result made = run("%s", commands[i]);
        fail_each_allocation((struct job){.inputs = {{made.out, made.out_size}}}, commands[i]);
    }
}

#define STACKS SPAN("main;org.shop.Cart.add(int);read_[k] 70\nmain;save;save;<&> 30.5\nidle 2\n")
#define OTHER_STACKS SPAN("main;save 20\nmain;gone 4\n")
#define SAMPLES                                                                                              \
    SPAN("app 1 1.0: 7 cpu-clock:\n\t1 main (/app)\n\napp 2 3.0: 7 cpu-clock:\n\t2 save (/app)\n\n")

Test(memory, every_writer) {
    for (size_t i = 0; flamec_output_format(i); i++) {
        const char *format = flamec_output_format(i)->name;
        struct job job = {.inputs = {STACKS}, .before = OTHER_STACKS, .write.format = format};
        job.read.describe = strcmp(format, "info") == 0;
        if (strcmp(format, "pprof") == 0 || strcmp(format, "speedscope") == 0)
            job.before.at = NULL; // they hold no differential
        fail_each_allocation(job, format);
        job.before.at = NULL;
        job.inputs[0] = SAMPLES;
        if (strcmp(format, "diff") != 0)
            fail_each_allocation(job, format);
    }
}

#define RENAMED_SAMPLES                                                                                      \
    SPAN("old-7 1 1.0: 7 cpu-clock:p:\n\t1 main (/old)\n\nw-1 2 3.0: 7 cpu-clock:p:\n\t2 a/B.f (/old)\n\n")
#define MATCHING_SAMPLES                                                                                     \
    SPAN("app 1 1.0: 7 cpu-clock:\n\t1 main (/app)\n\nw-2 2 3.0: 7 cpu-clock:\n\t2 a.B.f (/app)\n\n")

Test(memory, matching_and_runs) {
    struct job job = {.inputs = {MATCHING_SAMPLES, SAMPLES}, .before = RENAMED_SAMPLES, .view.runs = true};
    job.write.format = "markdown";
    fail_each_allocation(job, "a report");
    job.write.format = "svg";
    job.reshape.reverse = true;
    fail_each_allocation(job, "a reversed graph");
}

Test(memory, options_of_the_picture) {
    struct job job = {.inputs = {SAMPLES}, .read.chart = true, .write = {.format = "svg", .gzip = true}};
    fail_each_allocation(job, "a chart");
    job = (struct job){
        .inputs = {SAMPLES}, .read.timed = true, .write = {.format = "json", .interval = 1000000000}};
    fail_each_allocation(job, "slices");
    job = (struct job){
        .inputs = {STACKS},
        .write = {.format = "svg", .colors = "java", .nameattr = "samples/options/nameattr.txt"}};
    fail_each_allocation(job, "attributes");
}

Test(memory, adding_up_and_reshaping) {
    flamec_strings main_only = {(const char *[]){"main"}, 1}, saves = {(const char *[]){"save"}, 1};
    flamec_reshape_options all = {.include = main_only,
                                  .exclude = {(const char *[]){"gone"}, 1},
                                  .focus = main_only,
                                  .hide = {(const char *[]){"read"}, 1},
                                  .rename = {(const char *[]){"s/save/store/"}, 1},
                                  .no_idle = true,
                                  .simple_names = true,
                                  .short_packages = true,
                                  .fold_recursion = true};
    fail_each_allocation((struct job){.inputs = {STACKS, OTHER_STACKS}, .reshape = all}, "every filter");
    fail_each_allocation(
        (struct job){.inputs = {STACKS}, .reshape = {.focus = saves, .reverse = true}, .write.format = "svg"},
        "callers");
}

#endif
