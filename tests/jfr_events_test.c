// Which events are drawn, what they weigh, and when they happened.
#include "jfr_builder.h"

#define LOAD "a.App.main;a.App.load"
#define SAVE "a.App.main;a.App.save"
#define MAIN "a.App.main"

static void expect_heading(const char *arguments, const char *title, const char *root) {
    const char *svg = output_of(run("flamec --static %s input", arguments));
    expect_contains(svg, title);
    expect_contains(svg, root);
}

// The answers are what the JDK's own reader, jdk.jfr.consumer, finds in the file.
Test(jfr_events, a_real_recording) {
    expect_contains(output_of(run("flamec -f folded samples/jfr/shop.jfr")),
                    "java.lang.Thread.run;Shop$$Lambda.run;Shop.serve;Shop.price;Shop.discount 139\n"
                    "java.lang.Thread.run;Shop$$Lambda.run;Shop.serve;Shop.price;Shop.tax 87\n");
    expect_contains(output_of(run("flamec samples/jfr/shop.jfr")), "all (473 samples, 100%)");
    expect_contains(output_of(run("flamec -f folded --event alloc samples/jfr/shop.jfr")),
                    "Shop.printReceipt;java.lang.Long.toString;byte[] 103104424\n");
    cr_expect_str_eq(
        output_of(run("flamec -f folded --event monitor-blocked samples/jfr/shop.jfr")),
        "java.lang.Thread.run;Shop$$Lambda.run;Shop.serve;Shop.record;java.lang.Object 819734582\n");
}

Test(jfr_events, cpu_leaves_out_sleepers_and_native_samples) {
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 1, 3);
    add_event(&chunk, "ExecutionSample", "0 1 2 2");
    add_event(&chunk, "NativeMethodSample", "0 1 3 1");
    save_chunk(&chunk);
    expect_stacks("", LOAD " 3\n");
    expect_stacks("--event wall", LOAD " 3\n" SAVE " 1\n");
    expect_stacks("--event jdk.ExecutionSample", LOAD " 3\n" SAVE " 1\n");
    expect_stacks("--event jdk.NativeMethodSample", MAIN " 1\n");
    expect_heading("", "Flame Graph: CPU samples", "all (3 samples");
}

Test(jfr_events, each_chunk_gives_its_best_source) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 3, 9);
    add_event(&chunk, "CPUTimeSample", "0 1 2 x00");
    finish_chunk(&chunk, &file);
    chunk = new_chunk();
    add_samples(&chunk, 3, 9);
    add_event(&chunk, "ExecutionSample", "0 1 2 0");
    finish_chunk(&chunk, &file);
    chunk = new_chunk();
    add_samples(&chunk, 3, 2);
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("--threads", "main;" MAIN " 2\nmain;" SAVE " 1\nworker;" LOAD " 1\n");
    expect_failure(run("flamec --event wall input"), 1, "'wall'; record them with async-profiler");
}

Test(jfr_events, a_batched_wall_sample_always_counts_as_many) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "WallClockSample", "0 1 1 2 40");
    add_event(&chunk, "WallClockSample", "0 1 2 1 1");
    add_event(&chunk, "ExecutionSample", "0 1 3 2");
    save_chunk(&chunk);
    expect_stacks("--event wall", LOAD " 40\n" SAVE " 1\n");
    expect_stacks("--event wall --weight count", LOAD " 40\n" SAVE " 1\n");
}

Test(jfr_events, allocations_are_counted_once) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "ObjectAllocationInNewTLAB", "0 1 1 4 16 5000");
    add_event(&chunk, "ObjectAllocationInNewTLAB", "0 1 1 4 24 0");
    add_event(&chunk, "ObjectAllocationOutsideTLAB", "0 1 2 5 700");
    add_event(&chunk, "ObjectAllocationOutsideTLAB", "0 1 3 5 -8");
    add_event(&chunk, "ObjectAllocationSample", "0 1 3 0 5724");
    save_chunk(&chunk);
    expect_stacks("--event alloc", LOAD ";byte[] 5024\n" SAVE ";java.lang.String 700\n");
    expect_stacks("--event allocation-tlab", LOAD ";byte[] 5024\n");
    expect_stacks("--event allocation-tlab --weight count", LOAD ";byte[] 2\n");
    expect_stacks("--event allocation-outside-tlab", SAVE ";java.lang.String 700\n");
    expect_stacks("--event jdk.ObjectAllocationSample", MAIN " 5724\n");
    expect_heading("--event alloc", "Flame Graph: allocated bytes", "all (5,724 bytes");
    expect_heading("--event alloc --weight count", "Flame Graph: allocation events", "all (4 events");
}

Test(jfr_events, a_threads_first_allocation_sample_is_capped) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_event(&chunk, "ObjectAllocationSample", "5000 1 2 0 300");
    add_event(&chunk, "ObjectAllocationSample", "6000 2 3 0 7");
    chunk = next_chunk(&chunk, &file);
    add_event(&chunk, "ObjectAllocationSample", "7000 1 2 0 200");
    add_event(&chunk, "ObjectAllocationSample", "1000 1 1 0 9000");
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("--event alloc", MAIN " 7\n" LOAD " 300\n" SAVE " 500\n");
    expect_stacks("--event alloc --start 2", MAIN " 7\n" SAVE " 500\n");
    expect_stacks("--event alloc --end 2", LOAD " 300\n");
    expect_stacks("--event jdk.ObjectAllocationSample", MAIN " 7\n" LOAD " 9000\n" SAVE " 500\n");
    expect_contains(output_of(run("flamec --static --event alloc input")), "8,700 bytes are left out");
}

Test(jfr_events, with_only_first_samples_there_is_no_cap) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "ObjectAllocationSample", "0 1 1 0 9000");
    add_event(&chunk, "ObjectAllocationSample", "0 2 2 0 5");
    save_chunk(&chunk);
    expect_stacks("--event alloc", LOAD " 9000\n" SAVE " 5\n");
}

Test(jfr_events, an_error_is_thrown_once) {
    struct chunk chunk = new_chunk();
    add_method(&chunk, 6, "java/lang/Error", "<init>", "()V");
    add_method(&chunk, 7, "java/lang/Throwable", "<init>", "()V");
    add_pool(&chunk, "StackTrace", "1  8 x00 2  7 0 0 0  6 0 0 0");
    add_event(&chunk, "JavaExceptionThrow", "0 1 8 'oops' 5");
    add_event(&chunk, "JavaExceptionThrow", "0 1 6 'oops' 5");
    save_chunk(&chunk);
    expect_stacks("--event exceptions", "java.lang.Error.<init>;java.lang.Throwable.<init> 1\n");
    expect_stacks("--event exceptions --signatures",
                  "java.lang.Error.<init>();java.lang.Throwable.<init>() 1\n");
    expect_heading("--event jdk.JavaExceptionThrow", "Flame Graph: jdk.JavaExceptionThrow", "all (2 events");
}

Test(jfr_events, waits_weigh_their_duration) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "JavaMonitorEnter", "0 2 1 1 5");
    add_event(&chunk, "JavaMonitorWait", "0 3 1 1 5");
    add_event(&chunk, "ThreadPark", "0 4 1 2 0");
    add_event(&chunk, "ThreadPark", "0 -4 1 3 0");
    static const char *const io[] = {"FileRead", "FileWrite", "SocketRead", "SocketWrite"};
    for (unsigned i = 0; i < COUNT_OF(io); i++)
        add_event(&chunk, io[i], "0 %u 1 3", 1U << i);
    save_chunk(&chunk);
    expect_stacks("--event monitor-blocked", LOAD ";java.lang.String 2000000\n");
    expect_stacks("--event jdk.JavaMonitorWait", LOAD " 3000000\n");
    expect_stacks("--event park", SAVE " 4000000\n");
    expect_stacks("--event park --weight count", MAIN " 1\n" SAVE " 1\n");
    expect_stacks("--event io", MAIN " 15000000\n");
    expect_contains(output_of(run("flamec -f info --event io input")), "time in file and socket I/O");
}

Test(jfr_events, ticks_are_converted_for_each_event_without_overflow) {
    struct chunk chunk = new_chunk();
    chunk.ticks_per_second = 3000000000;
    add_event(&chunk, "FileRead", "0 300000000000000002 1 1");
    add_event(&chunk, "FileRead", "0 5 1 2");
    add_event(&chunk, "FileRead", "0 5 1 2");
    save_chunk(&chunk);
    expect_stacks("--event io", LOAD " 100000000000000000\n" SAVE " 2\n");
}

Test(jfr_events, a_total_that_is_too_large_is_refused) {
    struct chunk chunk = new_chunk();
    for (int i = 0; i < 4; i++)
        add_event(&chunk, "ObjectAllocationOutsideTLAB", "0 1 1 0 4611686018427387905");
    save_chunk(&chunk);
    expect_failure(run("flamec --event alloc input"), 1, "too large");
}

Test(jfr_events, any_type_with_stacks_can_be_drawn) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "shop.Order price:double stackTrace:*StackTrace weight:long");
    declare(&chunk, "shop.Tick startTime:long");
    add_event(&chunk, "Order", "x4000000000000000 2 50");
    add_event(&chunk, "Tick", "0");
    save_chunk(&chunk);
    expect_stacks("--event shop.Order --threads", "[unknown thread];" SAVE " 1\n");
    expect_failure(run("flamec --event shop.Tick input"), 1, "that type never has any");
}

Test(jfr_events, an_absent_event_is_an_error_that_helps) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "ThreadPark", "0 4 1 2 0");
    save_chunk(&chunk);
    expect_failure(run("flamec --event cpu input"), 1,
                   "'cpu'; record them with jdk.ExecutionSample#enabled=true.\n"
                   "--event can draw: lock (1), park (1), jdk.ThreadPark (1).");
    expect_failure(run("flamec --event io input"), 1, "jdk.FileRead#enabled=true,jdk.FileWrite#enabled=true");
    expect_failure(run("flamec --event locks input"), 1, "nor one of cpu, wall, trace");
    expect_failure(run("flamec -f info --event alloc input"), 1, "'alloc'");
    expect_contains(output_of(run("flamec -f info input")), "4,000,000 ns  --event park ");
    chunk = new_chunk();
    save_chunk(&chunk);
    expect_failure(run("flamec input"), 1, "no events with stacks at all");
}

Test(jfr_events, the_graph_says_what_the_jvm_lost) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.CPUTimeSamplesLost startTime:long lostSamples:int");
    declare(&chunk, "jdk.DataLoss startTime:long amount:long total:long");
    add_event(&chunk, "CPUTimeSample", "0 1 1 x00");
    add_event(&chunk, "CPUTimeSamplesLost", "0 12");
    add_event(&chunk, "CPUTimeSamplesLost", "5000 30");
    add_event(&chunk, "DataLoss", "5000 8192 8192");
    add_samples(&chunk, 1, 1);
    save_chunk(&chunk);
    expect_heading("", "lost 42 samples", "lost 8,192 bytes");
    expect_lacks(output_of(run("flamec --static --event jdk.ExecutionSample input")), "42 samples");
}

// Two chunks with different clocks. Samples fall at 1, 2, 2.5, 11 and 12 seconds.
static void save_timeline(void) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_event(&chunk, "ExecutionSample", "2500 1 1 1");
    add_event(&chunk, "ExecutionSample", "2000 2 3 1");
    add_event(&chunk, "ExecutionSample", "1000 1 2 1");
    finish_chunk(&chunk, &file);
    chunk = new_chunk();
    chunk.start_seconds += 10;
    chunk.start_ticks = 700;
    chunk.ticks_per_second = 10;
    add_pool(&chunk, "Thread", "1  9 'os-1' 71 'main' 1 x00");
    add_event(&chunk, "ExecutionSample", "720 9 2 1");
    add_event(&chunk, "ExecutionSample", "710 9 1 1");
    finish_chunk(&chunk, &file);
    save_file(&file);
}

Test(jfr_events, a_window_follows_each_chunks_clock) {
    save_timeline();
    expect_stacks("--start 2 --end 12", MAIN " 1\n" LOAD " 2\n");
    expect_stacks("--start @1600000011.5", SAVE " 1\n");
    expect_stacks("--end 2020-09-13T12:26:42Z", SAVE " 1\n");
    expect_failure(run("flamec --start 1m input"), 2, "lasts 20 s from 2020-09-13 12:26:40 UTC");
}

Test(jfr_events, an_event_may_begin_before_its_chunk) {
    struct chunk chunk = new_chunk();
    chunk.start_ticks = 5000;
    add_event(&chunk, "FileRead", "3000 4000 1 1");
    add_event(&chunk, "FileRead", "6000 1 1 2");
    save_chunk(&chunk);
    expect_stacks("--event io --start @1599999998 --end 0", LOAD " 2000000000\n");
    expect_stacks("--event io", LOAD " 4000000000\n" SAVE " 1000000\n");
}

Test(jfr_events, a_chart_goes_by_thread_then_time_across_chunks) {
    save_timeline();
    struct result chart = run("flamec --flamechart --static --width 520 input");
    cr_expect_str_eq(rect_attribute(chart, "main (4 samples", "x"), "10");
    cr_expect_str_eq(rect_attribute(chart, "a.App.load (2 samples", "x"), "110");
    cr_expect_str_eq(rect_attribute(chart, "worker (1 sample", "x"), "410");
    cr_expect_str_eq(xpath(chart, "count(//s:title[starts-with(., 'a.App.save (1 sample')])"), "2");
}

Test(jfr_events, slices_are_keyed_by_epoch_seconds) {
    save_timeline();
    const char *keys =
        output_of(run("flamec -f json --interval 1s input | grep -o '\"16[0-9]*\"' | tr -d '\\n'"));
    cr_expect_str_eq(keys, "\"1600000001\"\"1600000002\"\"1600000011\"\"1600000012\"");
}

Test(jfr_events, info_says_what_a_recording_holds) {
    save_timeline();
    const char *info = output_of(run("flamec -f info input | tr -s ' '"));
    expect_contains(info, "version: 2.0\n"
                          "chunks: 2\n"
                          "types: 5 --event jdk.ExecutionSample\n"
                          "time: 20 s from 2020-09-13 12:26:40 UTC\n"
                          "metrics: 5 samples --event cpu (CPU samples)\n");
}
