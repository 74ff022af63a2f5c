// Views: metrics, ranges, labels and roots, which work in one place for every format.
#include "support.h"

// Two threads of one pool and a third of another process, over four seconds.
#define FEW_SAMPLES "Only 4 samples, too few to trust the shares: record for longer, or at a higher rate.\n"
#define RECORDING                                                                                            \
    "worker-1 10/11 100.0: 1 cycles:\n\t1 parse (/bin/app)\n\t2 main (/bin/app)\n\n"                         \
    "worker-2 10/12 101.0: 2 cycles:\n\t3 memcpy (/lib/libc.so)\n\t2 main (/bin/app)\n\n"                    \
    "logger 20/21 102.0: 4 cycles:\n\t4 write (/lib/libc.so)\n\t5 flush (/lib/libc.so)\n\n"                  \
    "worker-1 10/11 104.0: 8 cycles:\n\t1 parse (/bin/app)\n\t2 main (/bin/app)\n\n"

static const char *captions(const char *arguments) {
    return output_of(run_on(RECORDING, arguments));
}

Test(view, labels_filter_and_group) {
    expect_folded(RECORDING, "--where 'thread=^worker' --group-by pool",
                  "worker;main;memcpy 2\nworker;main;parse 9\n");
    expect_folded(RECORDING, "--where 'thread!=-1$' --where pid=10", "worker-2;main;memcpy 2\n");
    expect_folded(RECORDING, "--group-by none", "flush;write 4\nmain;memcpy 2\nmain;parse 9\n");
    expect_folded(RECORDING, "--group-by pid,tid --where tid=21", "20;21;flush;write 4\n");
    expect_contains(captions("-f top --where pool=worker"),
                    "Only the samples where pool=worker.\n" FEW_SAMPLES
                    "Filtered: this shows 73.33% of the whole 15 cycles.");
    expect_failure(run_on(RECORDING, "--where colour=red"), 1,
                   "no label 'colour'; the labels are: pid, pool,");
    expect_failure(run_on(RECORDING, "--group-by thread,colour"), 1, "no label 'colour'");
    expect_failure(run_on(RECORDING, "--where thread"), 1, "KEY=RE");
    expect_failure(run_on(RECORDING, "--where thread=nobody"), 1, "no sample matched --where");
    expect_failure(run_on("a;b 1\n", "--where thread=main"), 1, "the input has none");
}

Test(view, a_range_counts_from_either_end) {
    expect_folded(RECORDING, "--start 1 --end 4 --group-by none", "flush;write 4\nmain;memcpy 2\n");
    expect_folded(RECORDING, "--start -2.5 --group-by none", "flush;write 4\nmain;parse 8\n");
    expect_folded(RECORDING, "--end -3.5 --group-by none", "main;parse 1\n");
    expect_folded(RECORDING, "--start @104", "worker-1;main;parse 8\n");
    expect_contains(captions("-f top --start 1 --end 3"),
                    "From 1 s to 3 s of the recording's 4 s.\n" FEW_SAMPLES
                    "Filtered: this shows 40.00% of the whole");
    expect_failure(run_on(RECORDING, "--start 9"), 2,
                   "no sample between --start and --end; the recording lasts 4 s");
    expect_failure(run_on(RECORDING, "--start 12:00"), 1, "clock starts at boot");
}

// 1,700,006,340 is 2023-11-14 23:59:00 UTC.
Test(view, a_time_of_day_is_local_and_may_be_past_midnight) {
    write_file("input", SPAN("a 1 1700006340.0: 1 cycles:\n\t1 before (/a)\n\n"
                             "a 1 1700006460.0: 2 cycles:\n\t1 after (/a)\n\n"));
    cr_expect_str_eq(output_of(run("TZ=UTC flamec -f folded --start 00:00:30 input")), "a;after 2\n");
    cr_expect_str_eq(output_of(run("TZ=UTC flamec -f folded --start 23:58 --end 00:01 input")),
                     "a;before 1\n");
    cr_expect_str_eq(output_of(run("TZ=AAA-2 flamec -f folded --start 02:00 input")), "a;after 2\n");
}

Test(view, several_files_share_one_clock) {
    write_file("early", SPAN("a 1 10.0: 1 cycles:\n\t1 f (/a)\n\n"));
    write_file("late", SPAN("a 1 13.0: 2 cycles:\n\t1 g (/a)\n\na 1 16.0: 4 cycles:\n\t1 h (/a)\n\n"));
    write_file("dated", SPAN("a 1 1700000000.0: 2 cycles:\n\t1 g (/a)\n\n"));
    cr_expect_str_eq(output_of(run("flamec -f folded --start 2 --end 5 late early")), "a;g 2\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --flamechart late early")), "a;f 1\na;g 2\na;h 4\n");
    expect_failure(run("flamec --start 2 early dated"), 1, "share no clock");
}

Test(view, two_ranges_compare_by_rate) {
    const char *arguments = "--group-by none --diff-start 0 --diff-end 2 --start 2 --end 3";
    write_file("input", SPAN(RECORDING));
    cr_expect_str_eq(output_of(run("flamec -f diff %s input", arguments)),
                     "flush;write 0 4\nmain;memcpy 1 0\nmain;parse 0.5 0\n");
    expect_contains(output_of(run("flamec -f top %s input", arguments)),
                    "scaled to the same length of time, from 3");
}

Test(view, a_stored_range_is_no_longer_than_it_was_stored) {
    write_file("input", SPAN(RECORDING));
    const char *expected =
        output_of(run("flamec -f diff --diff-start 1 --diff-end 2 --start 2 --end 3 input"));
    const char *wider = "flamec -f diff --diff-start 0 --diff-end 2 --start 2 --end 9";
    cr_expect_str_eq(output_of(run("flamec --start 1 --end 3 input | %s", wider)), expected);
    cr_expect_str_eq(output_of(run("flamec --start 1 --end 3 input | flamec | %s", wider)), expected);
}

Test(view, sides_are_grouped_as_stored_only_if_both_were) {
    write_file("input", SPAN(RECORDING));
    output_of(run("flamec --group-by tid input -o grouped.svg"));
    cr_expect_str_eq(output_of(run("flamec -f diff --diff input grouped.svg")),
                     output_of(run("flamec -f diff --diff input input")));
    cr_expect_str_eq(output_of(run("flamec -f diff --diff grouped.svg grouped.svg")),
                     output_of(run("flamec -f diff --group-by tid --diff input input")));
}

Test(view, normalizing_goes_by_the_range_before_filters) {
    write_file("after", SPAN(RECORDING));
    write_file(
        "before",
        SPAN("w 1 5.0: 20 cycles:\n\t1 parse (/a)\n\t2 main (/a)\n\nw 1 5.5: 10 cycles:\n\t1 idle (/a)\n\n"
             "w 1 9.0: 900 cycles:\n\t1 idle (/a)\n\n"));
    cr_expect_str_eq(output_of(run("flamec -f diff --diff before after --normalize --end 2 --group-by none "
                                   "--include parse")),
                     "main;parse 2 1\n");
}

Test(view, filters_see_root_frames) {
    expect_folded(RECORDING, "--include '^logger$'", "logger;flush;write 4\n");
    expect_folded(RECORDING, "--rename 's/-\\d$//' --hide '^(main|logger)$'",
                  "flush;write 4\nworker;memcpy 2\nworker;parse 9\n");
    expect_folded(RECORDING, "--focus main", "main;memcpy 2\nmain;parse 9\n");
    expect_folded(RECORDING, "--hide 'flush|write' --where pid=20", "logger 4\n");
    expect_folded(RECORDING, "--hide 'flush|write' --where pid=20 --group-by none", "[no stack] 4\n");
}

Test(view, a_filter_that_matches_nothing_warns) {
    static const char *const filters[] = {"--hide secret", "--exclude secret", "--rename s/secret/x/"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        struct result result = run_on("a;b 1\n", filters[i]);
        cr_expect_eq(result.status, 0);
        expect_contains(result.err, "matches no frame");
    }
}

Test(view, info_lists_metrics_labels_and_time) {
    const char *info = captions("-f info");
    expect_contains(info, "time:       4 s from 100 s on the recording's clock\n");
    expect_contains(info, " 15 cycles  --event cycles\n");
    expect_contains(info, "thread: worker-1 (60.00%), logger (26.67%), worker-2 (13.33%)\n");
}

Test(view, new_options_leave_old_prefixes_alone) {
    expect_folded(RECORDING, "--wei count --where pid=20", "logger;flush;write 1\n");
    write_file("before", SPAN("a 1\n"));
    cr_expect_str_eq(output_of(run_on("a 2\n", "-f diff --dif before")), "a 1 2\n");
}

Test(view, slices_do_not_overwrite_an_input) {
    write_file("run-002.txt", SPAN(RECORDING));
    expect_failure(run("flamec -f folded --interval 1s run-002.txt -o run.txt"), 1,
                   "refusing to overwrite an input");
    cr_expect_str_eq(output_of(run("ls run*")), "run-002.txt\n");
    cr_expect_str_eq(read_file("run-002.txt").at, RECORDING);
}

Test(view, many_damaged_files_give_one_caption) {
    struct result result =
        run("for n in $(seq 30); do printf 'a;b 1\\nodd\\n' > $n.txt; done; flamec -q *.txt");
    cr_expect_str_eq(xpath(result, "count(//*[@class='caption'])"), "1");
    cr_expect_str_eq(xpath(result, "//*[@class='caption']"), "30 lines of 30 files could not be read.");
}

// Whole, this tree has 12.5 million frames once reversed, and 150 MB would not hold them.
Test(view, reversing_builds_only_what_is_shown) {
    run("awk 'BEGIN { print \"Call graph:\"; for (n = 1; n <= 5000; n++) printf \"%%*s%%d f%%d\\n\", n, "
        "\"\", "
        "5001 - n, n }' > input");
    struct result result = run("flamec -q --reverse --event wall input");
    cr_expect_str_eq(xpath(result, "//*[@class='caption'][contains(., 'last row')]/@class"), "caption");
    cr_expect_lt(result.out_size, 20000000);
    expect_contains(output_of(run("flamec -q --reverse --event wall -f tree input")),
                    "Left out: 5,000 branches");
}

// Past two million samples a series goes into buckets, and a range of it must still be exact.
Test(threads, a_long_recording_stays_exact) {
    run("awk 'BEGIN { for (n = 0; n < 2200000; n++) printf \"a 1 %%d.%%06d: 1 c: 1 f%%d (/a)\\n\", 7 + n / "
        "1000, "
        "n %% 1000 * 1000 + 7, n %% 2 }' > input");
    cr_expect_str_eq(output_of(run("flamec -q -j3 -f folded --start 0.0025 --end 2150.001 input")),
                     "a;f0 1074999\na;f1 1074999\n");
    const char *one = output_of(run("flamec -q -j1 input | tee graph.svg | cksum"));
    cr_expect_str_eq(output_of(run("flamec -q -j3 input | cksum")), one);
    cr_expect_str_eq(output_of(run("flamec -f folded graph.svg")), "a;f0 1100000\na;f1 1100000\n");
    expect_contains(output_of(run("flamec -f top --start 0.001 graph.svg")), ", by buckets of 20 ms.");
}
