#include "support.h"

#define HEADER "app 1/2 [000] 5.0: 1 cycles:\n"

static void expect_frame(const char *frame, const char *arguments, const char *name) {
    struct buffer input = {0}, expected = {0};
    buffer_printf(&input, HEADER "\t  4a2f %s\n", frame);
    buffer_printf(&expected, "app;%s 1\n", name);
    expect_folded(keep(&input), arguments, keep(&expected));
}

Test(perf, symbols_lose_parameters_and_nothing_else) {
    static const char *const cases[][2] = {
        {"f(int) const+0x1f (/app)", "f"},
        {"V::operator()+0x1 (/app)", "V::operator()"},
        {"V::operator()(int) && (/app)", "V::operator()"},
        {"E<(Mode)1>::step (/opt/My App (x86)/app (deleted))", "E<(Mode)1>::step"},
        {"(anonymous namespace)::g(char) [clone .cold] (/app)", "(anonymous namespace)::g"},
        {"do_call (.llvm.123) (/app)", "do_call"},
        {"main.(*Server).Handle", "main.(*Server).Handle"},
        {"V::operator->+0x2 (/app)", "V::operator->"},
        {"Ljava/util/Map;::get(I)V (/tmp/perf-1.map)", "java/util/Map:::get"},
        {"La/A;::f->La/B;::g (/tmp/perf-1.map)", "a/A:::f;a/B:::g_[i]"},
        {"say \"hi\" (/app)", "say \"hi\""},
        {"[unknown] (/usr/lib/libc.so.6)", "[libc.so.6]"},
        {"[unknown] (/lib/libc.so.6+0x27249)", "[libc.so.6]"},
        {"([vdso])", "[[vdso]]"},
        {"[unknown] ([unknown])", "[unknown]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_frame(cases[i][0], "", cases[i][1]);
}

Test(perf, details_on_request) {
    expect_frame("[unknown] (/lib/libz.so)", "--addrs", "[libz.so <4a2f>]");
    expect_frame("f ([kernel.kallsyms])", "--annotate", "f_[k]");
    expect_frame("f (/lib/modules/xfs.ko.zst)", "--annotate", "f_[k]");
    expect_frame("f ([vdso])", "--annotate", "f");
    expect_frame("f (/tmp/jitted-7-1.so)", "--annotate", "f_[j]");
    expect_frame("f ([kernel.kallsyms])\n  fs/read.c:20", "--lines --annotate", "f (read.c:20)_[k]");
    expect_contains(run_on(HEADER "\t1 f (/app)\n  app[4a2f]\n", "--lines").err, "-F +srcline");
    expect_frame("f (/app)\n  f.c:20", "", "f");
    expect_frame("f (inlined)", "--annotate", "f_[i]");
    expect_frame("f (inlined)", "", "f");
    expect_frame("f (inlined)\n\t4a2f g (/bin/shop)", "--granularity module", "shop");
    expect_frame("f+0x1\n  f.h:3 (inlined)", "--annotate --lines", "f (f.h:3)_[i]");
    expect_frame("f(int) const [clone .cold]+0x1 (/app)", "--signatures", "f(int) const");
}

Test(perf, headers_in_all_their_shapes) {
    static const char *const cases[][3] = {
        {"worker 12  4250 5.000001:  7 cycles:u: \n\t1 f (/a)\n", "--pid", "worker_12-?;f 7\n"},
        {"#1 gc 4242/4250 [003] 5.0: 7 cycles:\n\t1 f (/a)", "--tid --weight count", "#1_gc-4242/4250;f 1\n"},
        {"2024 4250 5.0: 7 cycles:\r\n\t1 f (/a)\r\n2024 4250 6.0: 1 cycles:\r\n", "", "2024 1\n2024;f 7\n"},
        {"   kw/0:1 [3] 9 5.0: 7 cycles:  ffff81 f+0x1 (/a)\n", "", "kw/0:1_[3];f 7\n"},
        {"# header\n#\njava 19983 cycles:\nffff81 g (/a)\nabc f (/a)\n", "", "java;f;g 1\n"},
        {"Gecko\t25122 [007] 5.9:\t\t10 task-clock:u:\n   b3\tf() (/a)\n", "", "Gecko;f 10\n"},
        {"a b  7554 U     6.5:  7 cycles:\n\t1 f (/a)\n", "", "a_b;f 7\n"},
        {"a  7554 [001] 2027-01-02 08:00:00.123456 6.5:  7 cycles:\n\t1 f (/a)\n", "--tid", "a-?/7554;f 7\n"},
        {" 7554  6.5:  7 cycles:\n\t1 f (/a)\n", "", "f 7\n"},
        {"server  6.5: cycles:\n\t1 f (/a)\n", "", "server;f 1\n"},
        {"server  7554    2004008 cpu-clock:\n\t1 f (/a)\n", "", "server;f 2004008\n"},
        {"my worker  7554 \n\t1 f\n\nmy worker  7554 \n\t1 f\n", "", "my_worker;f 2\n"},
        {"a 1 1.0: cycles:u: 40113a g\n", "", "a;g 1\n"},
        {"a 1 1.1: 401136 run (/a)\n", "", "a;run 1\n"},
        {"a 1 1.0: 5 cycles: 7ffe10 401136 run+0x1 (/a) ilen: 2 insn: 48 89\n", "", "a;run 5\n"},
        {"a 1 1.0: 5 cycles: 401136 run (/a) ABI:2 AX:0x1\n  a.c:7\n|7   run();\n", "", "a;run 5\n"},
        {"a 1 1.0: 5 cycles:\n\t1 f (/a)\n ilen: 2 insn: 48 89\na 1 2.0: 1 cycles:\n", "", "a 1\na;f 5\n"},
        {"a 1 1.0: 5 cycles: 40 g (a)\n    124 1.1: 7 cycles: 41 h (a)\n", "", "a;g 5\nh 7\n"},
        {"a  7554 prev_comm=a prev_pid=7554\n\t1 f (/a)\n\n", "", "a;f 1\n"},
        {":-1 -1 [001] 5.0: sched:sched_switch: 12 prev=a\n", "", ":-1 1\n"},
        {"a 1 5.0: PERF_RECORD_COMM exec: a:1/1\na 1 5.1: 3 cycles:\n\t1 f (/a)\n", "", "a;f 3\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_folded(cases[i][0], cases[i][1], cases[i][2]);
}

#define EVENTS                                                                                               \
    "a 1 1.0: 5 page-faults/period=5/:\n\t1 f (/a)\n\na 1 2.0: 10 cpu_core/cycles/:\n\t1 g (/a)\n\n"         \
    "a 1 3.0: 20 cpu_atom/cycles/:\n\t1 g (/a)\n\na 1 4.0: 40 cpu-clock:\n\t1 h (/a)\n"

Test(perf, one_event_is_drawn_and_the_others_named) {
    struct result result = run_on(EVENTS, "");
    cr_expect_str_eq(xpath(result, "//*[@id='title']"), "Flame Graph: cycles");
    cr_expect_str_eq(rect_attribute(result, "g (30 cycles, 100.00%)", "x"), "10");
    expect_contains(run_on(EVENTS, "-f folded").err, "cpu-clock, page-faults/period=5/");
    cr_expect_str_eq(rect_attribute(run_on(EVENTS, "--event cpu-clock"), "all (40 ns,", "x"), "10");
    cr_expect_str_eq(rect_attribute(run_on(EVENTS, "--event page-faults"), "all (5 events,", "x"), "10");
    cr_expect_str_eq(rect_attribute(run_on(EVENTS, "--event cycles --weight count"), "all (2 samples,", "x"),
                     "10");
    expect_failure(run_on(EVENTS, "--event page"), 1,
                   "no event 'page'; the events are: cycles, cpu-clock, page-faults");
    expect_contains(output_of(run_on(EVENTS, "-f info")), " 30 cycles  --event cycles\n");
}

#define TIMED                                                                                                \
    "a 8 100.0: 1 cycles:\n\t1 f (/a)\n\na 7 101.5: 2 cycles:\n\t1 h (/a)\n\n"                               \
    "a 7 101.0: 4 cycles:\n\t1 g (/a)\n\na 8 102.0: 8 cycles:\n\t1 f (/a)\n"

Test(perf, time_windows) {
    expect_folded(TIMED, "--start 1 --end 2s", "a;g 4\na;h 2\n");
    expect_folded(TIMED, "--start @101.5", "a;f 8\na;h 2\n");
    expect_folded(TIMED, "--end 1970-01-01T02:01:41+02:00", "a;f 1\n");
    expect_failure(run_on(TIMED, "--end 2020-01-01"), 1, "cannot be dates");
    expect_failure(run_on(TIMED, "--start 1m"), 2, "between --start and --end");
    expect_failure(run_on("java 1 cycles:\n\t1 f (/a)\n", "--end 1"), 1, "has no time");
}

Test(perf, a_chart_is_in_time_order_for_each_thread) {
    expect_folded(TIMED, "--flamechart", "a;g 4\na;h 2\na;f 1\na;f 8\n");
    struct result chart = run("flamec --flamechart --width 1520 input | flamec --width 1520");
    cr_expect_str_eq(rect_attribute(chart, "a (6 cycles", "x"), "10");
    cr_expect_str_eq(rect_attribute(chart, "a (9 cycles", "x"), "610");
}

Test(perf, kinds_of_code_are_told_apart) {
    struct result result =
        run_on(HEADER "\t1 k ([kernel.kallsyms])\n\t2 j (/tmp/perf-1.map)\n\t3 u (/a)\n", "");
    cr_expect_str_eq(xpath(result, "normalize-space(//*[@class='legend'])"),
                     "native JIT kernel other pale: libraries");
}

Test(perf, different_events_are_not_added_up) {
    write_file("faults", SPAN("a 1 1.0: 7 page-faults:\n"));
    expect_failure(run_on("a 1 1.0: 9 cache-misses:\n", "faults"), 1,
                   "different events: page-faults and cache-misses");
    expect_failure(run("flamec --diff faults input"), 1, "different events");
}

Test(perf, a_false_unit_warns) {
    expect_contains(run_on(TIMED, "--countname samples").err, "they are in cycles");
    expect_contains(run_on(TIMED, "--factor 0.001").err, "no longer cycles");
    cr_expect_str_empty(run_on(TIMED, "--factor 0.001 --countname kilocycles").err);
}

Test(perf, lost_input_warns) {
    struct result result =
        run_on(HEADER "\t1 f (/a)\ngarbled\n\t2 g (/a)\n\n" HEADER "\t1 f (/a)\n", "-f folded");
    cr_expect_str_eq(result.out, "app;f 1\napp;g;f 1\n");
    expect_contains(result.err, "skipped 1 line; the first is line 3");
    expect_contains(run_on(HEADER "\t1 f (/a)\n\ngarbled\n\t2 g (/a)\n", "").err, "skipped 2 lines");
    expect_contains(run_on(HEADER "Warning:\nProcessed 9 events and lost 2 chunks!\n", "").err,
                    "lost samples");
    expect_contains(run_on("a 1 4.0: PERF_RECORD_LOST lost 9\n" HEADER, "").err, "lost samples");
}

Test(perf, foreign_lines_are_not_frames) {
    static const char *const lines[] = {"12 errors", "add more memory", "\tat a.B.c(B.java:7)", "  a warning",
                                        "(END)"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct buffer input = {0};
        buffer_printf(&input, HEADER "\t%16x f\n%s\n\t%16x g\n\n", 1, lines[i], 2);
        struct result result = run_on(keep(&input), "-f folded");
        cr_expect_str_eq(result.out, "app;g;f 1\n", "%s", lines[i]);
        expect_contains(result.err, "the first is line 3");
    }
}

Test(perf, a_cut_sample_is_never_silent) {
    struct result result = run_on(HEADER "\t1 f (/a)\n\n" HEADER "\t1 f (/a)\n\t2 ma", "-f folded");
    cr_expect_str_eq(result.out, "app;f 1\n");
    expect_contains(result.err, "ends in mid-line");
    result = run_on(HEADER "\t1 f (/a)\n\n" HEADER "\t2 g (/a)\n\t3 ma" HEADER "\t1 f (/a)\n", "-f folded");
    cr_expect_str_eq(result.out, "app;f 1\n");
    expect_contains(result.err, "a frame breaks off");
    expect_contains(run("head -n 11 samples/native/perf.txt | flamec").err, "lacks callers");
}

Test(perf, hotspots_imitation) {
    expect_folded(
        "my app\t7\t8\t5.000000001\n\tcycles:u: 30\n\n\tffff81\tschedule [kernel.kallsyms]  [kernel]\n"
        "\t4015e0\t/src/a.cc:40:33\n\t4015a0\t/src/a.cc:31:-1\tf(int, int) my app /opt/my app \n"
        "\t7f12\t libc.so /lib/libc.so \n\n"
        "my app\t7\t8\t5.100000000\n\tcycles:u: 4\n\n\t4015a0\tmain app /app \n\n",
        "--tid", "my_app-7/8;[libc.so];f;schedule 30\nmy_app-7/8;main 4\n");
}

Test(perf, one_graph_holds_every_event_thread_and_time) {
    output_of(run_on(EVENTS, "-q -o all.svg"));
    cr_expect_str_eq(output_of(run("flamec all.svg -f folded --event page-faults")), "a;f 5\n");
    output_of(run_on(TIMED, "-o timed.svg"));
    cr_expect_str_eq(output_of(run("flamec timed.svg -f folded --where tid=8 --start 1 --group-by none")),
                     "f 8\n");
}

Test(perf, periods_and_counts_do_not_add_up) {
    const char *joined = "a 1 1.0: 900 cycles:\na 1 2.0: cycles:\n";
    expect_failure(run_on(joined, ""), 1, "some have none");
}

Test(perf, a_process_is_named_like_its_main_thread) {
    const char *text = "worker 7/8 1.0: 1 cycles:\n\t1 a (/app)\n\n"
                       "sh 7/7 2.0: 2 cycles:\n\t1 b (/app)\n\n"
                       "shop 7/7 3.0: 4 cycles:\n\t1 c (/app)\n\n"
                       "shop 7/7 4.0: 4 cycles:\n\t1 c (/app)\n\n"
                       "worker 20/21 5.0: 16 cycles:\n\t1 d (/app)\n\n";
    expect_folded(text, "--group-by process", "[no process];d 16\nsh;b 2\nshop;a 1\nshop;c 8\n");
    expect_folded(text, "--where process=shop", "shop;c 8\nworker;a 1\n");
}
