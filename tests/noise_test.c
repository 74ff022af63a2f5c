// Telling noise from change: seeded simulations through the library, and what reports and pictures then say.
#include "compare/quantiles.h"
#include "support.h"

#include <fcntl.h>
#include <flamec.h>
#include <math.h>
#include <unistd.h>

// ---- A simulated program

// Function 0 takes a tenth of the time. The others share the rest by Zipf's law, under three rows of callers.
enum { FUNCTIONS = 150, SAMPLES = 10000, RUNS = 5, TRIALS = 200 };
#define DRIFT 0.02

static double uniform(uint64_t *seed) {
    enum { STEPS = 1 << 30 };
    return ((double)random_below(seed, STEPS) + 0.5) / STEPS;
}

static double normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * M_PI * uniform(seed));
}

// How many arrivals, a unit of time apart on average, there are within `mean` units.
static uint64_t poisson(uint64_t *seed, double mean) {
    uint64_t count = 0;
    double time = -log(uniform(seed));
    while (time < mean) {
        time -= log(uniform(seed));
        count++;
    }
    return count;
}

static double share_of(int function) {
    const double harmonic_sum = log(FUNCTIONS - 1) + 0.5806;
    return function == 0 ? 0.1 : 0.9 / function / harmonic_sum;
}

struct experiment {
    double growth;     // of function 0
    bool drifts_apart; // each function drifts by itself, and not the run as a whole
    bool has_counts;   // as in bcc's output; folded stacks have none
    size_t runs;
    double drift;
};

static void add_stack(struct buffer *text, int function, uint64_t count, bool has_counts) {
    if (has_counts)
        buffer_printf(
            text,
            "    f%d\n    step%d\n    stage%d\n    main\n    -                app (1)\n        %llu\n\n",
            function, function % 24, function % 6, (unsigned long long)count);
    else
        buffer_printf(text, "app;main;stage%d;step%d;f%d %llu\n", function % 6, function % 24, function,
                      (unsigned long long)count);
}

static flamec_profile *record_side(struct experiment experiment, double growth, uint64_t *seed) {
    flamec_profile *profile = flamec_profile_new();
    cr_assert_eq(flamec_set_view(profile, &(flamec_view){.runs = true}), FLAMEC_OK);
    struct buffer text = {0};
    for (size_t run = 0; run < experiment.runs; run++) {
        buffer_add_string(buffer_clear(&text),
                          experiment.has_counts
                              ? "Sampling at 99 Hertz of all threads by user + kernel stack for 5 secs.\n\n"
                              : "");
        double speed = 1 + experiment.drift * normal(seed);
        for (int function = 0; function < FUNCTIONS; function++) {
            speed = experiment.drifts_apart ? 1 + experiment.drift * normal(seed) : speed;
            uint64_t count =
                poisson(seed, SAMPLES * speed * share_of(function) * (function ? 1 : 1 + growth));
            if (count)
                add_stack(&text, function, count, experiment.has_counts);
        }
        flamec_read_options options = {
            .jobs = 1, .weight = experiment.has_counts ? FLAMEC_WEIGHT_COUNT : FLAMEC_WEIGHT_DEFAULT};
        cr_assert_eq(flamec_read_memory(profile, text.data, text.length, "run", &options), FLAMEC_OK, "%s",
                     flamec_message(profile));
    }
    buffer_destroy(&text);
    return profile;
}

// How many of the trials fail --fail-above 1%.
static int failures_of(struct experiment experiment) {
    int failures = 0, nowhere = open("/dev/null", O_WRONLY);
    uint64_t seed = 18;
    for (int trial = 0; trial < TRIALS; trial++) {
        flamec_profile *before = record_side(experiment, 0, &seed);
        flamec_profile *after = record_side(experiment, experiment.growth, &seed);
        cr_assert_eq(flamec_diff(after, before, false), FLAMEC_OK);
        flamec_write_options options = {
            .format = "markdown", .has_fail_above = true, .fail_above = 1, .jobs = 1};
        flamec_status status = flamec_write_fd(after, nowhere, &options);
        cr_assert(status == FLAMEC_OK || status == FLAMEC_ABOVE_LIMIT, "%s", flamec_message(after));
        failures += status == FLAMEC_ABOVE_LIMIT;
        flamec_profile_free(before);
        flamec_profile_free(after);
    }
    close(nowhere);
    return failures;
}

Test(noise, unchanged_code_passes_nineteen_times_in_twenty) {
    for (int kind = 0; kind < 4; kind++) {
        struct experiment experiment = {
            .drifts_apart = kind & 1, .has_counts = kind & 2, .runs = RUNS, .drift = DRIFT};
        cr_expect_leq(failures_of(experiment), TRIALS / 20, "kind %d", kind);
    }
}

Test(noise, a_tenth_that_grew_by_a_quarter_fails_nineteen_times_in_twenty) {
    for (int kind = 0; kind < 4; kind++) {
        struct experiment experiment = {
            .growth = 0.25, .drifts_apart = kind & 1, .has_counts = kind & 2, .runs = RUNS, .drift = DRIFT};
        cr_expect_geq(failures_of(experiment), TRIALS - TRIALS / 20, "kind %d", kind);
    }
}

Test(noise, one_run_a_side_allows_for_sampling_error_only_if_it_has_counts) {
    cr_expect_leq(failures_of((struct experiment){.has_counts = true, .runs = 1}), TRIALS / 20);
    cr_expect_geq(failures_of((struct experiment){.has_counts = false, .runs = 1}), TRIALS / 4);
}

Test(noise, limits_agree_with_the_tables) {
    cr_expect_float_eq(normal_limit(0.05), 1.960, 0.001);
    cr_expect_float_eq(normal_limit(1e-6), 4.892, 0.001);
    cr_expect_float_eq(student_limit(0.05, 1), 12.706, 0.001);
    cr_expect_float_eq(student_limit(0.01, 2), 9.925, 0.001);
    cr_expect_float_eq(student_limit(0.05, 7), 2.365, 0.001);
    cr_expect_float_eq(student_limit(0.001, 8), 5.041, 0.001);
}

// ---- What is said

// The stacks of one function, which follow each other in time.
struct phase {
    const char *function;
    int samples;
};

// Writes perf's text, with a sample each millisecond from `start` seconds on. The phases end with a zeroed
// one.
static void write_perf(const char *name, int period, int start, const struct phase *phases) {
    struct buffer text = {0};
    for (int time = 1000 * start; phases->function; phases++)
        for (int i = 0; i < phases->samples; i++, time++)
            buffer_printf(
                &text,
                "app 1 %d.%03d000: %d cpu-clock:\n\t1 %s (/app)\n\t2 main (/app)\n\t3 _start (/app)\n\n",
                time / 1000, time % 1000, period, phases->function);
    write_file(name, span_of(keep(&text)));
}

static void write_recordings(void) {
    write_perf("before", 1000, 1, (struct phase[]){{"grew", 100}, {"same", 400}, {"rare", 3}, {0}});
    write_perf("after", 1000, 1, (struct phase[]){{"grew", 300}, {"same", 420}, {0}});
}

Test(noise, the_picture_greys_what_is_within_it) {
    write_recordings();
    struct result result = run("flamec --diff before after");
    cr_expect_str_eq(rect_attribute(result, "same (420,000 ns, 58.33%; ~)", "fill"), "rgb(200,200,200)");
    cr_expect_str_eq(rect_attribute(result, "grew (300,000 ns, 41.67%; +39.76% ±", "fill"), "rgb(255,0,0)");
    expect_contains(result.out, ">within noise<");
    expect_lacks(output_of(run("flamec --static --diff before after")), "Removed");
    expect_contains(output_of(run("flamec --diff before after --reverse")), "same (420,000 ns, 58.33%; ~)");
}

// `grew` has a quarter of the 0.05 / 1.76 that the whole has: 2.69 standard errors of sqrt(400) samples.
Test(noise, reports_have_intervals) {
    write_recordings();
    const char *csv = output_of(run("flamec --diff before after --weight count -f csv"));
    expect_contains(csv, "\"grew\",100,300,200,39.7614,100,300,200,39.7614,\"samples\",54,grew,54,grew\n");
    expect_contains(csv, ",~\n\"rare\"");
    expect_contains(output_of(run("flamec --diff before after -f tree")), " ~   ±");
    expect_contains(output_of(run("flamec --diff before after -f dot")), "(~)");
}

// Three heavy samples would have been expected before, and it is no surprise to have none.
Test(noise, it_goes_by_samples_and_not_by_their_periods) {
    write_perf("before", 10000, 1, (struct phase[]){{"same", 100}, {0}});
    write_perf("after", 1000, 1, (struct phase[]){{"same", 1000}, {"new", 30}, {0}});
    expect_contains(output_of(run("flamec --diff before after -f top --fail-above 1%%")),
                    "No function changed beyond noise.");
}

Test(noise, nothing_is_claimed_without_counts) {
    write_recordings();
    output_of(run("flamec before -o before.folded"));
    const char *top = output_of(run("flamec --countname ns --diff before.folded after -f top"));
    expect_contains(top, "Noise is not known");
    expect_lacks(top, "±");
}

static void write_runs(void) {
    output_of(run("mkdir old new; for n in 1 2 3; do\n"
                  "printf 'main;calm 100%%s\\nmain;wild %%s000\\n' $n $n > old/$n\n"
                  "printf 'main;calm 120%%s\\nmain;wild %%s500\\n' $n $n > new/$n; done"));
}

Test(noise, runs_give_means_and_each_function_has_its_own_spread) {
    write_runs();
    cr_expect_str_eq(output_of(run("flamec --runs --diff old new -f diff")),
                     "main;calm 1002 1202\nmain;wild 2000 2500\n");
    cr_expect_str_eq(output_of(run("flamec --runs --diff old/1 --diff old/2 new -f diff --hide main")),
                     "calm 1001.5 1202\nwild 1500 2500\n");
    cr_expect_str_eq(output_of(run("flamec --runs --diff old new -f csv | cut -d, -f1,12 | head -3")),
                     "function,self_verdict\n\"calm\",grew\n\"wild\",~\n");
    expect_contains(run("flamec --runs --diff old/* new/* -f top").err, "one run before and 5 after");
    expect_failure(run("flamec --runs old"), 1, "--runs needs two sides");
}

Test(noise, normalized_runs_lose_what_slowed_them_as_a_whole) {
    output_of(run(
        "mkdir old new; for n in 1 2 3; do printf 'a %%s\\nb %%s\\n' $((n * 5000)) $((n * 5000)) > old/$n\n"
        "printf 'a %%s\\nb %%s\\n' $((n * 6000)) $((n * 4000)) > new/$n; done"));
    cr_expect_eq(run("flamec --runs --diff old new -f top --fail-above 5%%").status, 0);
    cr_expect_eq(run("flamec --runs --diff old new -f top --fail-above 5%% --normalize").status, 3);
}

Test(noise, a_range_takes_the_same_part_of_each_run) {
    write_perf("one", 1000, 1, (struct phase[]){{"warm", 10}, {"work", 20}, {0}});
    write_perf("two", 1000, 7, (struct phase[]){{"warm", 10}, {"work", 20}, {0}});
    const char *command = "flamec --runs --diff one --diff two one two --weight count -f diff";
    cr_expect_str_eq(output_of(run("%s --start 10ms", command)), "app;_start;main;work 20 20\n");
    cr_expect_str_eq(output_of(run("%s --start -5ms", command)), "app;_start;main;work 5 5\n");
    expect_failure(run("%s --start 1ms --end -1ms", command), 1, "all from its end");
}

Test(noise, two_ranges_of_one_recording_have_it_too) {
    write_perf("input", 1000, 1, (struct phase[]){{"early", 200}, {"late", 100}, {0}});
    const char *top = output_of(run("flamec input --diff-end 200ms --start 200ms -f top --weight count"));
    expect_contains(top, "scaled to the same length of time");
    expect_contains(top, "within noise of");
    expect_contains(top, "early (in main)");
}
