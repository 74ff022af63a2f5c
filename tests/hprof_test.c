#include "support.h"

#define TRACES                                                                                               \
    "JAVA PROFILE 1.0.1, created Wed May  1 12:00:00 2024\n\n"                                               \
    "THREAD START\n"                                                                                         \
    "TRACE           is a word of the preamble\n"                                                            \
    "CPU TIME        and so are these\n"                                                                     \
    "THREAD START (obj=50, id = 200001, name=\"bill \"eu\"; 7\", group=\"main\")\n"                          \
    "TRACE 1: (thread=200001)\n"                                                                             \
    "\ta.B.spin(B.java:12)\n"                                                                                \
    "\ta.B$$Lambda$2.142257191.run(<Unknown Source>:Unknown line)\n"                                         \
    "TRACE 2: (thread=200002)\n"                                                                             \
    "\tjava.net.PlainSocketImpl.socketAccept(PlainSocketImpl.java:Unknown line)\n"                           \
    "TRACE 3:\n"                                                                                             \
    "\t<empty>\n"
#define SAMPLES                                                                                              \
    "CPU SAMPLES BEGIN (total = 10) Wed May  1 12:00:09 2024\n"                                              \
    "rank   self  accum   count trace method\n"                                                              \
    "   1 60.00% 60.00%       6 1 a.B.spin\n"                                                                \
    "   2 30.00% 90.00%       3 2 java.net.PlainSocketImpl.socketAccept\n"                                   \
    "   3 10.00% 100.00%      1 3 <empty trace>\n"                                                           \
    "CPU SAMPLES END\n"
#define TIMES                                                                                                \
    "CPU TIME (ms) BEGIN (total = 333) Wed May  1 12:00:09 2024\r\n"                                         \
    "rank   self  accum   count trace method\r\n"                                                            \
    "   1 23,26% 23,26%     600 1 a.B.spin\r\n"                                                              \
    "CPU TIME (ms) END\r\n"
#define SITES(bytes)                                                                                         \
    "SITES BEGIN (ordered by live bytes) Wed May  1 12:00:09 2024\n"                                         \
    "          percent          live          alloc'ed  stack class\n"                                       \
    " rank   self  accum     bytes objs     bytes  objs trace name\n"                                        \
    "    1 100.00% 100.00%   " bytes "   4     9000    90 1 char[]\n"                                        \
    "SITES END\n"
#define SPIN "a.B$$Lambda.run;a.B.spin"

Test(hprof, samples_leave_out_waits_and_say_so) {
    expect_folded(TRACES SAMPLES, "", "[no stack] 1\n" SPIN " 6\n");
    expect_contains(output_of(run_on(TRACES SAMPLES, "")), "left out: 30.00%");
    expect_folded(TRACES SAMPLES, "--event wall",
                  "[no stack] 1\n" SPIN " 6\njava.net.PlainSocketImpl.socketAccept 3\n");
    expect_failure(run_on(TRACES SAMPLES, "--event alloc"), 1, "the events are: cpu, wall");
}

Test(hprof, threads_and_lines) {
    expect_folded(
        TRACES SAMPLES, "--threads --lines --event wall",
        "[no stack] 1\n[unknown thread];java.net.PlainSocketImpl.socketAccept 3\nbill \"eu\": 7;" SPIN
        ":12 6\n");
    const char *bare = "JAVA PROFILE 1.0.1, created\nTRACE 1:\n\ta.B.c(B.java)\n" TIMES;
    expect_contains(run_on(bare, "--threads").err, "without thread=y");
    expect_contains(run_on(bare, "--lines").err, "no line numbers");
}

Test(hprof, times_are_shares_of_the_total) {
    expect_folded(TRACES TIMES, "", SPIN " 77.4558\n");
    expect_contains(output_of(run_on(TRACES TIMES, "--weight count")), "all (600 calls, 100%)");
    expect_contains(output_of(run_on(TRACES TIMES, "")), "only its heaviest stacks: 23.26% of its total");
    expect_failure(run_on(TRACES TIMES, "--event wall"), 1, "the events are: time");
}

Test(hprof, cpu_tables_add_up_and_the_last_sites_table_stands_alone) {
    expect_folded(TRACES SAMPLES SAMPLES, "", "[no stack] 2\n" SPIN " 12\n");
    expect_folded(TRACES SITES("700") SITES("400"), "", SPIN ";char[] 400\n");
    expect_contains(output_of(run_on(TRACES SITES("400"), "--weight count")), "all (4 objects, 100%)");
    expect_folded(TRACES SITES("400") SAMPLES, "", "[no stack] 1\n" SPIN " 6\n");
    expect_contains(run_on(TRACES SAMPLES TRACES TIMES, "").err, "cannot be added up");
    expect_folded(TRACES SITES("700") TRACES SITES("400"), "", SPIN ";char[] 1100\n");
}

Test(hprof, each_table_is_a_metric) {
    const char *all = TRACES SITES("400") SAMPLES "MONITOR TIME BEGIN (total = 50 ms) Wed May  1\n"
                                                  "rank   self  accum   count trace monitor\n"
                                                  "   1 100.00% 100.00%  7 1 a.B (Java)\nMONITOR TIME END\n";
    expect_folded(all, "--event live", SPIN ";char[] 400\n");
    expect_folded(all, "--event alloc", SPIN ";char[] 9000\n");
    expect_folded(all, "--event alloc --weight count", SPIN ";char[] 90\n");
    expect_contains(output_of(run_on(all, "--event alloc")), "cutoff=0");
    expect_folded(all, "--event lock", SPIN " 50\n");
}

Test(hprof, an_appended_run_has_its_own_traces) {
    expect_folded(TRACES TIMES "JAVA PROFILE 1.0.1, created\nTRACE 1:\n\tx.Y.z(Y.java:1)\n" TIMES, "",
                  SPIN " 77.4558\nx.Y.z 77.4558\n");
}

Test(hprof, lost_rows_are_reported) {
    struct result result = run_on(TRACES "CPU SAMPLES BEGIN (total = 3)\n 1 33.33% 33.33% 1 1 a\n"
                                         " 2 33.33% 66.67% 1 9 b\n 3 33.3",
                                  "-f folded");
    cr_expect_str_eq(result.out, SPIN " 1\n");
    expect_contains(result.err, "skipped 2 lines");
    expect_contains(result.err, "its TRACE is not in the file");
    expect_contains(result.err, "truncated");
}

Test(hprof, files_without_a_profile_are_refused) {
    expect_failure(run_on(TRACES, ""), 2, "cpu=samples");
    expect_failure(run("printf 'JAVA PROFILE 1.0.2\\0\\0\\0\\0\\10' | flamec"), 1, "binary heap dump");
    expect_folded("JAVA PROFILE 1.0.1,;x 5\n", "", "JAVA PROFILE 1.0.1,;x 5\n");
}

Test(hprof, a_foreign_line_is_reported_and_ends_no_trace) {
    struct result result = run_on("JAVA PROFILE 1.0.1, created\nTRACE 1:\n\ta.B.c(B.java:1)\nIOException\n"
                                  "\tat x.Y.z(Y.java:1)\n\ta.B.main(B.java:2)\n" TIMES "main;other 5\n",
                                  "-f folded");
    cr_expect_str_eq(result.out, "a.B.main;a.B.c 77.4558\n");
    expect_contains(result.err, "skipped 3 lines");
    expect_contains(run_on(TRACES TIMES TRACES, "").err, "truncated");
    expect_folded(TRACES "HEAP DUMP BEGIN (2 objects)\nROOT 5 (kind=<thread>)\nHEAP DUMP END\n" TIMES, "",
                  SPIN " 77.4558\n");
}
