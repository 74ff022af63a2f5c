#include "view/fitness.h"

#include "view/choice.h"
#include "view/stack_faults.h"

// With fewer samples than this, a share near a half can be ten points off.
enum { ENOUGH_SAMPLES = 100 };
// Less than this tells nothing of how it was recorded: a number of samples or, if that is not known, of
// stacks.
enum { LEAST_SAMPLES = 50, LEAST_STACKS = 10 };

static const char *const findings[STACK_FAULT_COUNT] = {
    [STACK_TRUNCATED] = "truncated, so their callers are lost: record deeper stacks, for JFR with "
                        "-XX:FlightRecorderOptions:stackdepth=2048",
    [STACK_AT_LIMIT] = "truncated at Linux's 127 frames, so their callers are lost: record after sysctl "
                       "kernel.perf_event_max_stack=1024",
    [STACK_UNNAMED_JIT] =
        "in JIT code without symbols: record with node --perf-basic-prof, python -X perf, or java "
        "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
    [STACK_UNNAMED] =
        "in code without symbols: profile a build that is not stripped, or install its debug symbols",
    [STACK_SHALLOW] =
        "at most two frames deep, as without frame pointers: record with --call-graph dwarf, or with -g "
        "after building with -fno-omit-frame-pointer",
};

static uint64_t sample_count(const struct series *series) {
    return series->total.count + series->removed.count;
}

static bool is_large_enough(const struct series *series) {
    if (metric_has_counts(&series->metric))
        return sample_count(series) >= LEAST_SAMPLES;
    return series->row_count >= LEAST_STACKS &&
           series->total.weight / power_of_ten(series->metric.decimals) >= LEAST_SAMPLES;
}

static bool add_stack_fault(struct profile *profile, const struct series *series, struct buffer *out) {
    double shares[STACK_FAULT_COUNT] = {0};
    if (is_large_enough(series) && !measure_stack_faults(profile, series, shares))
        profile_fail(profile, OUT_OF_MEMORY);
    for (enum stack_fault fault = STACK_SOUND + 1; fault < STACK_FAULT_COUNT; fault++)
        if (shares[fault] > 0.5) {
            buffer_printf(out, "%u%% of the stacks are %s.", (unsigned)(100 * shares[fault]),
                          findings[fault]);
            return true;
        }
    return false;
}

// Where each event was recorded, as for a tracepoint, a few are the whole truth.
static bool add_few_samples(const struct series *series, struct buffer *out) {
    uint64_t count = sample_count(series);
    bool is_sampled =
        strcmp(series->metric.count_unit, "samples") == 0 && series->total.weight > series->total.count;
    if (!is_sampled || count >= ENOUGH_SAMPLES)
        return false;
    buffer_printf(out,
                  "Only %u sample%s, too few to trust the shares: record for longer, or at a higher rate.",
                  (unsigned)count, count == 1 ? "" : "s");
    return true;
}

static void judge_series(struct profile *profile, struct series *series, bool is_shown,
                         struct report *report) {
    struct buffer note = {0};
    if (profile_is_differential(profile))
        buffer_add_string(&note,
                          series->side == BEFORE ? "In the recording before: " : "In the recording after: ");
    bool is_broken = add_stack_fault(profile, series, &note);
    if (is_broken || add_few_samples(series, &note))
        notes_add(&series->notes, buffer_span(&note));
    if (is_broken && is_shown)
        report_warn(report, "%s", buffer_string(&note));
    if (note.failed)
        profile_fail(profile, OUT_OF_MEMORY);
    buffer_destroy(&note);
}

void judge_fitness(struct profile *profile, const flamec_view *view, struct report *report) {
    const struct series *shown = view_series(view, profile);
    for (size_t i = 0; i < profile->series_count && !profile_fault(profile); i++) {
        struct series *series = &profile->series[i];
        if (!series->metric.is_judged)
            judge_series(profile, series, shown && strcmp(series->metric.name, shown->metric.name) == 0,
                         report);
        series->metric.is_judged = true;
    }
}
