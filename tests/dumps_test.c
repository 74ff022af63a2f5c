// xctrace's export, Go's text dumps, eu-stack and lldb.
#include "support.h"

#define XCTRACE "samples/other/xctrace.xml"
#define EXPORT(rows) "<trace-query-result><node>" rows "</node></trace-query-result>\n"

Test(xctrace, follows_references_and_has_threads_times_and_states) {
    cr_expect_str_eq(output_of(run("flamec -f folded " XCTRACE)),
                     "[no stack] 1\nmain;Cart<int>::add 2\nship;Cart<int>::add;[dyld] 1\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --event off-cpu --threads " XCTRACE)),
                     "shipper;ship 1\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --lines --end 0.0005 --where tid=401 " XCTRACE)),
                     "main;Cart<int>::add:7 1\n");
}

Test(xctrace, cycles_and_tagged_backtraces) {
    expect_folded(
        EXPORT("<row><cycle-weight id=\"1\">70</cycle-weight><tagged-backtrace id=\"2\"><backtrace id=\"3\">"
               "<frame id=\"4\" name=\"a\"/></backtrace><uint64 id=\"5\">0</uint64></tagged-backtrace></row>"
               "<row><cycle-weight ref=\"1\"/><tagged-backtrace ref=\"2\"/></row>"),
        "", "a 140\n");
}

// The input is scanned through a window, whose edge falls on each byte of a row in turn.
Test(xctrace, rows_may_end_anywhere_in_a_window) {
    enum { ROWS = 10000 };
    const char *row = "<row><weight id=\"1\">7</weight></row>";
    for (size_t shift = 0; shift < strlen(row); shift++) {
        struct buffer export = {0};
        buffer_add_string(&export, "<trace-query-result>");
        buffer_repeat(&export, " ", shift);
        buffer_repeat(&export, row, ROWS);
        buffer_add_string(&export, "</trace-query-result>");
        cr_expect_str_eq(output_of(run_on(keep(&export), "-f folded")), "[no stack] 10000\n");
    }
}

Test(xctrace, refuses_what_it_cannot_name) {
    expect_failure(run_on(EXPORT("<row><weight id=\"1\">1</weight><backtrace ref=\"1\"/></row>"), ""), 1,
                   "not in the file");
    expect_failure(run_on(EXPORT("<row><backtrace id=\"1\"><text-addresses id=\"2\">1 2"), ""), 1,
                   "Xcode 14.3");
    expect_failure(run_on(EXPORT("<row><start-time id=\"1\">1</start-time></row>"), ""), 2, "time-profile");
}

Test(go_text, goroutines_have_their_labels) {
    cr_expect_str_eq(output_of(run("flamec -f folded --where job=sum samples/go-text/goroutine-debug1.txt")),
                     "main.(*Cart).wait 3\n");
    cr_expect_str_eq(
        output_of(run("flamec -f folded --where 'state=chan receive' samples/go-text/goroutine-debug2.txt")),
        "main.(*Cart).wait 3\n");
}

Test(go_text, a_crash_with_elided_frames_and_ancestors) {
    expect_folded(
        "panic: no stock\n\ngoroutine 7 gp=0xc01 m=0 mp=0x5 [select, 2 minutes]:\n"
        "main.f[...]({0x1, 0x2})\n\t/a b/f.go:3 +0x1 fp=0x1 sp=0x2 pc=0x3\n...5 frames elided...\n"
        "main.g(...)\n\tg.go:4\ncreated by main.h in goroutine 1\n\th.go:5 +0x1\n"
        "[originating from goroutine 1]:\nmain.h(...)\n\th.go:5 +0x1\n\nrax    0xca\nexit status 2\n",
        "--lines --group-by state", "select;main.g:4;[truncated];main.f[...]:3 1\n");
}

// The figures are those of the binary profile that Go wrote at the same moment.
Test(go_text, the_heap_is_scaled_up_from_its_samples) {
    expect_contains(output_of(run("flamec -f folded samples/go-text/heap.txt")), "main.fill 4210709\n");
    const char *info = output_of(run("flamec -f info samples/go-text/heap.txt"));
    expect_contains(info, "40,206,689 bytes");
    expect_contains(info, "2,120 objects");
    expect_folded("heap profile: 1: 8 [3: 24] @ heap/2\n1: 8 [3: 24] @ 0x1\n#\t0x1\tf+0x1\tf.go:1\n",
                  "--event alloc_space", "f 24\n");
}

Test(eu_stack, modules_lines_and_the_limit_on_frames) {
    expect_folded(
        "PID 4 - process\nTID 5:\n#0  0x01     add(int) - /opt/shop\n    [8c1f]@0x0+0x1\n    cart.c:12:5\n"
        "#1  0x02 - 1 - /lib/libc.so.6\n#2  0x03 - 1 start@@GLIBC_2.34\n"
        "eu-stack: tid 5: shown max number of frames (3, use -n 0 for unlimited)\n",
        "--lines --threads", "5;[truncated];start;[libc.so.6];add (cart.c:12) 1\n");
    expect_contains(run_on("TID 5:\n#0  0x01 a\n#2  0x03 c\n", "-f folded").err, "frames are missing");
}

Test(lldb, the_report_of_a_stop_is_no_backtrace) {
    cr_expect_str_eq(output_of(run("flamec -f folded --threads samples/native/lldb.txt")),
                     "shipper;__clone3;start_thread;ship;step;Cart::add;__sleep;__GI___nanosleep;__GI___"
                     "clock_nanosleep 1\n"
                     "wait;_start;__libc_start_main_impl;__libc_start_call_main;main;__GI_raise;"
                     "__pthread_kill_implementation 1\n");
}

Test(lldb, marks_offsets_and_frames_without_names) {
    expect_folded(
        "* thread #3, queue = 'main'\n  * frame #0: 0x01 shop`step(n=3) at a.c:8:3 [opt] [inlined]\n"
        "    frame #1: 0x02 UIKit`-[View draw:] + 12\n    frame #2: 0x03 dyld`___lldb_unnamed_symbol7 + 4\n"
        "    frame #3: 0x04\n",
        "--annotate --threads", "thread #3;[unknown];[dyld];-[View draw:];step_[i] 1\n");
}
