#include "support.h"

#define DUMP                                                                                                 \
    "4711:\n2024-05-01 12:00:00\nFull thread dump OpenJDK 64-Bit Server VM (17.0.2+8 mixed mode):\n\n"       \
    "\"pool-1-thread-2\" #11 prio=5 tid=0x1 nid=0x2 runnable [0x3]\n"                                        \
    "   java.lang.Thread.State: RUNNABLE\n"                                                                  \
    "\tat a.B.spin(B.java:12)\n"                                                                             \
    "\t- locked <0x00000007427de9b8> (a java.lang.Object)\n"                                                 \
    "\tat a.B$$Lambda$1/0x00007f57fc000a08.run(Unknown Source)\n\n"                                          \
    "\"bill \"eu\"; 7\" #12 prio=5 tid=0x1 nid=0x2 waiting for monitor entry\r\n"                            \
    "   java.lang.Thread.State: BLOCKED (on object monitor)\r\n"                                             \
    "\tat a.B.spin(B.java:12)\r\n"                                                                           \
    "\"acceptor\" #13 prio=5 tid=0x1 nid=0x2 runnable\n"                                                     \
    "   java.lang.Thread.State: RUNNABLE\n"                                                                  \
    "\tat sun.nio.ch.Net.accept(java.base@17.0.2/Native Method)\n\n"                                         \
    "\"C2 CompilerThread0\" #7 daemon prio=9 tid=0x1 nid=0x2 waiting on condition\n"                         \
    "   java.lang.Thread.State: RUNNABLE\n\n"
#define RUNNING "pool-1-thread;a.B$$Lambda.run;a.B.spin"

Test(jstack, only_running_threads_count_by_default) {
    expect_folded(DUMP DUMP, "", RUNNING " 2\n");
    expect_folded(DUMP, "--lines", RUNNING ":12 1\n");
    expect_folded(DUMP, "--threads", "pool-1-thread-2;a.B$$Lambda.run;a.B.spin 1\n");
    const char *svg = output_of(run_on(DUMP, ""));
    expect_contains(svg, "Flame Graph: running threads");
    expect_contains(svg, "left out: 66.67%");
}

Test(jstack, wall_keeps_every_thread_that_has_frames) {
    expect_folded(DUMP, "--event wall",
                  "acceptor;sun.nio.ch.Net.accept 1\nbill \"eu\": 7;a.B.spin 1\n" RUNNING " 1\n");
    expect_failure(run_on(DUMP, "--event alloc"), 1, "the events are: cpu, wall");
}

Test(jstack, threads_have_labels_and_the_time_of_their_dump) {
    expect_folded(DUMP, "--event wall --where state=BLOCKED --group-by tid", "2;a.B.spin 1\n");
    const char *dumps = DUMP "2024-05-01 12:00:07\nFull thread dump OpenJDK:\n\"late\" #1 nid=0x1f runnable\n"
                             "\tat a.B.main(B.java:4)\n\n";
    expect_folded(dumps, "--start 5 --group-by tid,thread", "31;late;a.B.main 1\n");
    expect_folded(dumps, "--end '2024-05-01 12:00:07'", RUNNING " 1\n");
    expect_folded(dumps, "--granularity line --where thread=late", "late;a.B.main:4 1\n");
    expect_failure(run_on(DUMP "Full thread dump:\n\"t\" runnable\n\tat a.B.main(B.java:4)\n", "--start 0"),
                   1, "without timestamps");
}

Test(jstack, the_programs_own_output_is_no_sample) {
    struct buffer log = {0};
    buffer_repeat(&log, "INFO handled a request\n", 5000);
    buffer_add_string(&log, DUMP "java.io.IOException\n\tat a.B.fail(B.java:1)\n"
                                 "\"order 7\" failed\n\tat a.B.fail(B.java:1)\n");
    struct result result = run_on(keep(&log), "-f folded --event wall");
    expect_lacks(result.out, "fail");
    expect_contains(result.out, RUNNING " 1\n");
    expect_contains(result.err, "skipped 5004 lines");
}

#define RUNS(name) "\"" name "\" #1 tid=0x1\n   java.lang.Thread.State: RUNNABLE\n\tat a.B.leaf(B.java:1)\n"
#define MAIN "\tat a.B.main(B.java:2)\n"

Test(jstack, output_in_the_middle_of_a_stack_is_no_frame) {
    struct result result = run_on(RUNS("t") "INFO done\n" MAIN "\n" RUNS("u") "java.io.IOException: no\n"
                                                                              "\tat x.Y.z(Y.java:1)\n" MAIN,
                                  "-f folded");
    cr_expect_str_eq(result.out, "t;a.B.main;a.B.leaf 1\nu;[truncated];a.B.leaf 1\n");
    expect_contains(result.err, "skipped 4 lines; the first is line 4");
}

Test(jstack, a_cut_stack_stands_on_truncated) {
    expect_folded(RUNS("t") "\t...\n", "", "t;[truncated];a.B.leaf 1\n");
    expect_folded(RUNS("t") MAIN, "", "t;a.B.main;a.B.leaf 1\n");
    struct result result = run_on(RUNS("t") "\tat a.B.ma", "-f folded");
    cr_expect_str_eq(result.out, "t;[truncated];a.B.leaf 1\n");
    expect_contains(result.err, "cut short");

    struct buffer deep = {0};
    buffer_add_string(&deep, RUNS("t"));
    buffer_repeat(&deep, MAIN, 1023);
    expect_contains(output_of(run_on(keep(&deep), "-f folded")), "t;[truncated];a.B.main;");
}

#define CARRIER                                                                                              \
    "Full thread dump OpenJDK:\n\"carrier\" #26 tid=0x1\n   Carrying virtual thread #23\n"                   \
    "\tat j.Continuation.run(C.java:1)\n   Mounted virtual thread #23\n"

Test(jstack, a_pinned_virtual_thread_may_be_waiting) {
    const char *dumps = CARRIER "\tat jdk.internal.misc.Unsafe.park(Native Method)\n\n" CARRIER
                                "\tat a.B.sync(B.java:1)\n\t- waiting to lock <0x1> (a a.B)\n\n" CARRIER
                                "\tat a.B.spin(B.java:1)\n\n";
    expect_folded(dumps, "", "carrier;j.Continuation.run;a.B.spin 1\n");
}

Test(jstack, a_carrier_that_is_listed_apart_is_no_second_sample) {
    expect_folded("#22 \"v\" virtual RUNNABLE\n    at a.B.spin(B.java:3)\n\n#23 \"carrier\" RUNNABLE\n"
                  "    at java.base/jdk.internal.vm.Continuation.run(Continuation.java:251)\n\n",
                  "--event wall", "v;a.B.spin 1\n");
}

Test(jstack, jdk_21_lists_frames_without_at) {
    expect_folded("7\n2024-05-01T12:00:00.5Z\n21.0.1+12\n\n#1 \"main\"\n      java.base/a.B.c(B.java:3)\n\n",
                  "--event wall", "main;a.B.c 1\n");
}

Test(jstack, the_owner_of_a_lock_is_no_part_of_the_name) {
    expect_folded("\"t\" prio=5 Id=3 BLOCKED on a.B@1 owned by \"u\" Id=4\n" MAIN, "--event wall",
                  "t;a.B.main 1\n");
}

Test(jstack, a_deadlock_report_is_not_counted_again) {
    const char *stacks =
        output_of(run("flamec -f folded --event wall samples/jstack/jdk25-virtual-deadlock.txt"));
    expect_contains(stacks, "A.lambda$main$1 1\n");
    expect_contains(stacks, "A.lambda$main$2 1\n");
}

Test(jstack, a_virtual_thread_stands_on_its_carrier) {
    expect_folded(
        "Full thread dump OpenJDK:\n\"carrier-1\" #26 daemon tid=0x1\n   Carrying virtual thread #23\n"
        "\tat j.Continuation.run(C.java:1)\n\tat j.Pool.run(P.java:1)\n   Mounted virtual thread #23\n"
        "\tat a.B.spin(B.java:1)\n\tat j.Continuation.enter(C.java:2)\n",
        "", "carrier;j.Pool.run;j.Continuation.run;j.Continuation.enter;a.B.spin 1\n");
}

Test(jstack, the_state_may_be_in_the_first_line_and_a_module_before_the_class) {
    expect_folded(
        "#3 \"main\" RUNNABLE 2025-05-01T12:00:00Z\n    at java.base/java.util.Arrays.sort(Arrays.java:5)\n\n"
        "\"main\" prio=5 Id=3 RUNNABLE\n\tat app//a.B$$Lambda/0x0001.run(Unknown Source)\n\n"
        "\"main\" prio=5 Id=3 WAITING on a.Lock@1\n\tat a.B.c(B.java:1)\n\n"
        "\"old\" prio=1 tid=0x1 nid=0x2 runnable [0x3]\n\tat a.B.c(B.java:1)\n\n",
        "", "main;a.B$$Lambda.run 1\nmain;java.util.Arrays.sort 1\nold;a.B.c 1\n");
}

Test(jstack, doubtful_threads_get_a_warning) {
    expect_contains(run_on(DUMP "\"t\" tid=0x1\n\tat a.B.c(B.java:1)\n", "").err, "no thread state");
    expect_contains(run_on(DUMP "   java.lang.Thread.State: RUNNABLE\n\tat a.B.c(B.java:1)\n", "").err,
                    "lacks a first line");
    expect_failure(run_on("app | Full thread dump OpenJDK:\napp | \"main\" #1\n", ""), 2, "prefix");
}

Test(jstack, folded_stacks_are_not_taken_for_a_dump) {
    const char *stacks = "\"main\" RUNNABLE;x 1\nat a;Full thread dump 2\n";
    expect_folded(stacks, "", stacks);
}

Test(jstack_threads, the_result_does_not_depend_on_the_thread_count) {
    struct buffer dumps = {0};
    buffer_repeat(&dumps, DUMP, 9000);
    write_file("input", span_of(keep(&dumps)));
    const char *chart = output_of(run("flamec -j 1 --flamechart --event wall input"));
    for (int jobs = 1; jobs <= 5; jobs += 2) {
        cr_expect_str_eq(output_of(run("flamec -f folded -j %d input", jobs)), RUNNING " 9000\n");
        const char *info = output_of(run("cat input | flamec -f info -j %d", jobs));
        expect_contains(info, " 9000\n");
        expect_contains(info, "left out: 66.67%");
        cr_expect(strcmp(output_of(run("flamec -j %d --flamechart --event wall input", jobs)), chart) == 0);
    }
}
