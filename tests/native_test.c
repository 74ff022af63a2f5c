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

Test(stap, keeps_only_the_name) {
    expect_folded("WARNING: x\n 0x40 : f(int)+0xc6/0x1f0 [/usr/lib/libstdc++.so.6]\n 0x41 : 0x41 [/app] "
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
