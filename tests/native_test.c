// DTrace, the BPF tools, SystemTap and gdb.
#include "support.h"

Test(dtrace, a_blank_line_does_not_end_a_stack) {
    expect_folded(
        "dtrace: script matched 1 probe\nCPU     ID    FUNCTION:NAME\n  0  64091    :tick-60s \n\n"
        "    unix`trap+0xe0a\n\n    app`Core<T,S>::poll(int)+0x1f\n    0xfeed\n      3\n\n      2\n",
        "", "0xfeed;app`Core<T,S>::poll;unix`trap 3\n[no stack] 2\n");
}

#define DEEP "              "

Test(dtrace, other_keys_are_roots) {
    expect_folded("\n  bash      4242\n" DEEP "k`a\n" DEEP "12\n\n     7\n" DEEP "k`a\n" DEEP "30\n\n" DEEP
                  "k`c\n  my app     5\n",
                  "", "7;k`a 30\nbash;4242;k`a 12\nmy app;k`c 5\n");
}

Test(dtrace, other_output_is_not_taken_for_frames) {
    struct result result =
        run_on("dtrace: 5 aggregation drops on CPU 0\n  bash     12\n\n" DEEP "k`h\n"
               "     value  ---- Distribution ---- count\n         1 |@@@   4\n\n" DEEP "k`a\n" DEEP "3\n",
               "-f folded");
    cr_expect_str_eq(result.out, "k`a 3\n");
    expect_contains(result.err, "skipped 2 lines; the first is line 2");
    expect_contains(result.err, "lost samples");
}

Test(dtrace, lost_stacks_warn) {
    struct result result = run_on("  a`f\n   3\n  a`g\n   -4\n  a`h\n", "-f folded");
    cr_expect_str_eq(result.out, "a`f 3\n");
    expect_contains(result.err, "skipped 2 lines; the first is line 4");
}

Test(bcc, the_task_is_the_root) {
    const char *stacks = "Tracing off-CPU time (us) of all threads\n^C\n    schedule\n    --\n    read\n"
                         "    -                Web Content (9036)\n        70\n";
    expect_folded(stacks, "", "Web Content;read;-;schedule 70\n");
    cr_expect_str_eq(rect_attribute(run("flamec input"), "all (70 us,", "x"), "10");
    expect_folded("    ffffffff81785085 schedule\n    b'f(int)'\n    -     b'app' (1)\n      2\n", "",
                  "app;f;schedule 2\n");
}

Test(bcc, offsets_modules_and_addresses_do_not_part_frames) {
    static const char *const frames[] = {"read+0x12 [libc.so.6]",
                                         "0x00007f12a0 read+0x14 [libc.so.6]",
                                         "7f12             read+0x1",
                                         "#1  0x00007f12 read+0x12 (/lib/libc.so.6+0xf812)",
                                         "#0  0xffffffff81000010 read+0x10",
                                         "read(int) [clone .cold]"};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        struct buffer input = {0};
        buffer_printf(&input, "    %s\n    -                app (1)\n        3\n", frames[i]);
        expect_folded(keep(&input), "", "app;read 3\n");
    }
    expect_folded("    [unknown] [libz.so]\n    #1  0x7f (/lib/libc.so+0x7f)\n    [unknown]\n    [Missed "
                  "User Stack]\n    -   a (1)\n     3\n",
                  "", "a;[Missed User Stack];[unknown];[libc.so];[libz.so] 3\n");
}

Test(bcc, each_tool_names_its_tasks) {
    expect_folded("Tracing blocked time (us)\n    waker:   feeder 500\n    write\n    -\n    wake_up\n    -- "
                  "    --\n    schedule\n    target:    worker 12 400\n        7\n",
                  "", "worker 12;schedule;--;wake_up;-;write;feeder 7\n");
    expect_folded("\n\ttarget:     worker 12\n\tffffffff81000010 wake_up+0x1\n\t     waker: feeder\n\t7\n",
                  "", "feeder;wake_up;worker 12 7\n");
    expect_folded(
        "Tracing 1 functions for \"f\"...\n\n12:00:01\n  f\n  main\n    my app [77]\n    2\n\nDetaching...\n",
        "", "my app;main;f 2\n");
}

Test(bcc, a_size_may_come_before_its_stack) {
    expect_folded("4096 bytes allocated at:\n\tgrow+0x17\n\tmain+0x4e\n    4096\n\n", "", "main;grow 4096\n");
    expect_folded("[11:16:33] Top 1 stacks with outstanding allocations:\n\t80 bytes in 5 allocations from "
                  "stack\n\t\t0x0000004005\tgrow+0x17 [app]\n"
                  "[11:16:38] Top 1 stacks with outstanding allocations:\n160 bytes in 10 allocations from "
                  "stack\n\taddr = 0x10 size = 16\n"
                  "\t0 [<0000000000004005>] grow+0x17 /src/app.c:14\n\t1 [<0000000000004105>] <null sym>\n",
                  "", "[unknown];grow 160\n");
    cr_expect_str_eq(rect_attribute(run("flamec input"), "all (160 bytes,", "x"), "10");
}

Test(native, foreign_lines_are_reported_and_not_drawn) {
    static const char *const samples[] = {"bcc", "bpftrace", "dtrace", "stap", "gdb"};
    static const char *const lines[] = {"Segmentation fault", "    at a.B.c(B.java:7)",
                                        "  could not open the file"};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *clean = output_of(run("flamec -f folded samples/native/%s.txt", samples[i]));
        for (size_t j = 0; j < COUNT_OF(lines); j++) {
            struct result result =
                run("awk 'NR == 6 { print \"%s\" } 1' samples/native/%s.txt | flamec -f folded", lines[j],
                    samples[i]);
            cr_expect_str_eq(result.out, clean, "%s in %s", lines[j], samples[i]);
            expect_contains(result.err, "skipped 1 line; the first is line 6");
        }
    }
}

Test(native, a_count_without_a_newline_may_be_cut) {
    expect_contains(run_on("    f\n    -    a (1)\n      41", "").err, "no newline");
    expect_contains(run_on("@[\n    f+1\n]: 41", "").err, "no newline");
}

Test(stap, keeps_only_the_name) {
    expect_folded(" 0x40 : f(int)+0xc6/0x1f0 [/usr/lib/libstdc++.so.6]\n 0x41 : 0x41 [/app] "
                  "(inexact)\n\t412\n",
                  "", "0x41;f 412\n");
}

#define MAPS                                                                                                 \
    "Attaching 2 probes...\n\n@calls[bash]: 9\n@cpu[, , idle]: 1\n@cpu[42, \n    vfs_read+141\n, \n"         \
    "    7f12 read+18 (/lib/libc.so)\n    main(int)+166\n, my app]: 270\n@off[\n    schedule+1\n]: 5\n"

Test(bpftrace, plain_keys_are_roots_and_one_map_is_drawn) {
    struct result result = run_on(MAPS, "-f folded");
    cr_expect_str_eq(result.out, "42;my app;main;read;vfs_read 270\nidle 1\n");
    expect_contains(result.err, "others: @off");
    expect_folded(MAPS, "--event off", "schedule 5\n");
    expect_failure(run_on("@calls[bash]: 9\n", ""), 2, "no map has a stack");
    expect_contains(run_on("@[\n    f+1\n]: 1\n@[\n    g+1\n", "").err, "breaks off");
}

Test(bpftrace, every_stack_mode) {
    expect_folded(
        "@[\n        [inlined] mix@/mod@v1/a.c:4\n        read@plt+37@/mod@v1/a.c:14\n        0x7f12\n]: 3\n",
        "", "0x7f12;read@plt;mix 3\n");
    expect_folded(
        "@[\n\tffffffff81000010 vfs_read+16\n, \n\t4011 mix (inlined)\n\t4011 f(int)+5 (/app)\n]: 3\n", "",
        "f;mix;vfs_read 3\n");
    expect_folded("^C\n@total: 3\n@[\nffffffff81000010\n4011\n]: 3\n", "", "4011;ffffffff81000010 3\n");
}

Test(bpftrace, lost_events_do_not_break_a_stack) {
    struct result result = run_on("@[\n    g+1\nLost 12 events\n    main+2\n]: 3\n", "-f folded");
    cr_expect_str_eq(result.out, "main;g 3\n");
    expect_contains(result.err, "lost samples");
}

#define BACKTRACES                                                                                           \
    "[New LWP 625]\n\nThread 2 (Thread 0x7f (LWP 626) \"worker 12\"):\n"                                     \
    "#0  0x01 in exec<void (*)()> (f=0x1 <g(int)>) at a.cc:22\n        local = 3\n#1  <signal handler "      \
    "called>\n"                                                                                              \
    "#2  0x02 in ?? () from /lib/libc.so.6\n\nThread 1 (LWP 625):\n#0  main (argc@entry=1) at a.cc:9\n"

Test(gdb, names_threads_and_lines) {
    expect_folded(BACKTRACES, "", "??;<signal handler called>;exec<void (*)()> 1\nmain 1\n");
    expect_folded(BACKTRACES, "--threads --lines",
                  "Thread 1;main:9 1\nworker 12;??;<signal handler called>;exec<void (*)()>:22 1\n");
}

Test(gdb, a_copy_from_a_terminal) {
    expect_folded("(gdb) bt\n#0  leaf (a=1,\n    b=2) at x.c:1\n--Type <RET> for more, q to quit, c to "
                  "continue without paging--#1  0x1 in mid ()\n    at x.c:2\n(More stack frames follow...)\n",
                  "--lines", "[truncated];mid:2;leaf:1 1\n");
}

Test(gdb, gaps_and_cuts_warn) {
    expect_contains(run_on("#0  f () at x.c:1\n#2  0x1 in g () at x.c:2\n", "").err, "frames are missing");
    struct result result = run_on("#0  f () at x.c:1\n#0  f () at x.c:1\n#1  0x1 in ma", "-f folded");
    cr_expect_str_eq(result.out, "f 1\n");
    expect_contains(result.err, "mid-line");
    expect_contains(run_on("#0  f () at x.c:1", "").err, "lacks callers");
}

Test(native, tasks_and_keys_are_labels) {
    const char *bcc = "    f\n    -    a (1)\n      3\n\n    f\n    -    b (2)\n      4\n";
    expect_folded(bcc, "--group-by none", "f 7\n");
    expect_folded(bcc, "--where pid=2 --pid", "b-2;f 4\n");
    expect_folded(MAPS, "--event cpu --where key2=app --group-by key", "42;main;read;vfs_read 270\n");
    expect_folded("@[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, \n    f+1\n]: 1\n", "", "1;2;3;4;5;6;7;8;9;10;f 1\n");
    expect_folded(BACKTRACES, "--where tid=625", "main 1\n");
}

Test(native, details_on_request) {
    const char *stack = "@[\n    [inlined] mix@/a.c:4\n    spin(int)+37@/a.c:14\n]: 3\n";
    expect_folded(stack, "--lines --signatures --annotate", "spin(int):14;mix:4_[i] 3\n");
    expect_folded("    vfs_read+0x9d [kernel]\n    -    a (1)\n      3\n", "--annotate",
                  "a;vfs_read_[k] 3\n");
}

Test(native, joined_outputs_add_up_only_if_alike) {
    struct result result = run("cat samples/native/bcc.txt samples/native/dtrace.txt | flamec -f folded");
    cr_expect_str_eq(result.out, output_of(run("flamec -f folded samples/native/bcc.txt")));
    expect_contains(result.err, "skipped");
    expect_failure(run("(cat samples/native/bcc.txt; echo 'Tracing off-CPU time (us)') | flamec"), 1,
                   "measures something else");
}

Test(native, text_that_only_looks_like_stacks_is_refused) {
    static const char *const texts[] = {
        "    Call `ratio` to get:\n    >>> s.ratio()\n    3\n",
        "2d362db Wrapper: emit the signals\n372a884 Build: fix it all\n\n",
        "#define UUID \\\nabf90cd012a519888fe42251221dc0550ddf984b\n\n",
        "    lengths [8]\n    \"sizes\": [\n        256\n",
        "Version 2 changes:\n\tA bug in init has been fixed.\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_neq(run_on(texts[i], "-f folded").status, 0, "%s", texts[i]);
}
