// A recording that cannot be trusted says so, once, and a good one says nothing.
#include "support.h"

#define MAIN "\t1 main (/app)\n\t1 __libc_start_main (/lib/libc.so.6)\n"
#define WORK "\t1 work (/app)\n"

static void record(const char *frames, int samples) {
    struct buffer text = {0};
    for (int i = 0; i < samples; i++)
        buffer_printf(&text, "app 1 %d.0: 1000 cycles:\n%s\n", i + 1, frames);
    write_file("input", span_of(keep(&text)));
}

static void expect_finding(const char *words) {
    struct result result = run("flamec -f top input");
    expect_contains(result.err, words);
    expect_contains(result.out, words);
}

Test(fitness, good_recordings_say_nothing) {
    static const char *const stacks[] = {(WORK MAIN), MAIN, ("\t1 [unknown] (/lib/libc.so.6)\n" MAIN),
                                         "\tffffffff81000000 idle ([kernel.kallsyms])\n"};
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        record(stacks[i], 100);
        expect_contains(output_of(run("flamec -f top input")), " cycles)\n\n");
    }
    expect_contains(output_of(run_on("[truncated];a 900\n[unknown];[unknown] 50\n", "-f top")),
                    " samples)\n\n");
}

Test(fitness, broken_stacks_get_a_remedy) {
    record(WORK, 100);
    expect_finding("100% of the stacks are at most two frames deep");
    record("\t1 [unknown] (/app)\n\t1 [unknown] (/app)\n" MAIN, 100);
    expect_finding("not stripped");
    record("\t1 [unknown] (/tmp/perf-1.map)\n\t1 [unknown] (/tmp/perf-1.map)\n" MAIN, 100);
    expect_finding("--perf-basic-prof");
    struct buffer deep = {0};
    buffer_repeat(&deep, WORK, 127);
    record(keep(&deep), 100);
    expect_finding("perf_event_max_stack");
    output_of(
        run("for i in 1 2 3 4 5 6; do echo \"[truncated];f$i 30\"; echo \"main;f$i 10\"; done > input"));
    expect_finding("75% of the stacks are truncated");
}

Test(fitness, few_samples_are_a_note_and_no_warning) {
    record(WORK MAIN, 99);
    expect_contains(output_of(run("flamec -f top input")), "\nOnly 99 samples, too few");
    expect_lacks(output_of(run("flamec -f top input input")), "too few");
}

Test(fitness, it_is_the_recording_that_is_judged_and_only_once) {
    record(WORK, 100);
    cr_expect_str_eq(output_of(run("flamec -q input | flamec | flamec -f top | grep -c 'frames deep'")),
                     "1\n");
    record(WORK MAIN, 100);
    expect_lacks(output_of(run("flamec --focus work input | flamec -f top")), "frames deep");
    expect_lacks(output_of(run("flamec --end 5 input | flamec -f top")), "too few");
}
