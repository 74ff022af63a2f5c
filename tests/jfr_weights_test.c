// Weights that depend on a recording's settings, or on its other events.
#include "jfr_builder.h"

#define LOAD "a.App.main;a.App.load"
#define SAVE "a.App.main;a.App.save"
#define MAIN "a.App.main"

// ---- Periods

static void add_profiler_settings(struct chunk *chunk, const char *event, const char *interval) {
    add_setting(chunk, "ActiveRecording", "event", event);
    add_setting(chunk, "ExecutionSample", "interval", interval);
}

Test(jfr_weights, samples_of_different_periods_add_up_as_time) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_setting(&chunk, "ExecutionSample", "period", "20 ms");
    add_samples(&chunk, 1, 3);
    chunk = next_chunk(&chunk, &file);
    write_file("first", buffer_span(&file));
    add_setting(&chunk, "ExecutionSample", "period", "10000000 ns");
    add_samples(&chunk, 2, 6);
    finish_chunk(&chunk, &file);
    save_file(&file);
    cr_expect_str_eq(output_of(run("flamec -f folded first")), LOAD " 3\n");
    expect_stacks("", LOAD " 60000000\n" SAVE " 60000000\n");
    expect_stacks("--weight count", LOAD " 3\n" SAVE " 6\n");
}

Test(jfr_weights, a_cpu_time_sample_has_its_own_period) {
    struct chunk chunk = new_chunk();
    declare(&chunk,
            "jdk.CPUTimeSample startTime:long stackTrace:*StackTrace failed:boolean samplingPeriod:long");
    add_event(&chunk, "CPUTimeSample", "0 1 x00 10");
    add_event(&chunk, "CPUTimeSample", "0 2 x00 50");
    save_chunk(&chunk);
    expect_stacks("", LOAD " 10000000\n" SAVE " 50000000\n");
}

Test(jfr_weights, a_joined_recording_that_states_no_period_is_not_lost) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.CPUTimeSample startTime:long stackTrace:*StackTrace samplingPeriod:long");
    add_event(&chunk, "CPUTimeSample", "0 1 10");
    chunk = next_chunk(&chunk, &file);
    add_samples(&chunk, 2, 1);
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("", LOAD " 10000000\n" SAVE " 20000000\n");
    expect_caption("", "taken for 20 ms");
}

Test(jfr_weights, async_profilers_event_is_named_in_every_chunk) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_profiler_settings(&chunk, "page-faults", "100");
    add_event(&chunk, "ExecutionSample", "0 1 1 0");
    chunk = next_chunk(&chunk, &file);
    add_event(&chunk, "ExecutionSample", "10000 1 2 0");
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("", LOAD " 100\n" SAVE " 100\n");
    expect_stacks("--event page-faults --weight count", LOAD " 1\n" SAVE " 1\n");
    expect_stacks("--event cpu --weight count", LOAD " 1\n" SAVE " 1\n");
    expect_caption("", "Flame Graph: page-faults");
    expect_lacks(output_of(run("flamec --static input")), "CPU");
    expect_failure(run("flamec --event cycles input"), 1, "'cycles'");
}

Test(jfr_weights, a_recording_of_the_wall_clock_opens_on_it) {
    struct chunk chunk = new_chunk();
    add_profiler_settings(&chunk, "wall", "0");
    add_event(&chunk, "ExecutionSample", "0 1 1 1");
    add_event(&chunk, "ExecutionSample", "0 2 2 2");
    save_chunk(&chunk);
    expect_stacks("", LOAD " 1\n" SAVE " 1\n");
    expect_stacks("--event cpu", LOAD " 1\n");
}

Test(jfr_weights, a_window_has_its_part_of_a_wait_or_a_batch) {
    struct chunk chunk = new_chunk();
    declare(&chunk,
            "profiler.WallClockSample startTime:long stackTrace:*StackTrace samples:int timeSpan:long");
    add_setting(&chunk, "ExecutionSample", "wall", "100000000");
    add_event(&chunk, "WallClockSample", "1000 1 50 4900");
    add_event(&chunk, "JavaMonitorEnter", "1000 5000 1 2 0");
    add_event(&chunk, "ThreadPark", "3500 1000 1 3 0");
    save_chunk(&chunk);
    expect_stacks("--event wall --start 2 --end 4", LOAD " 20\n");
    expect_stacks("--event lock --start 2 --end 4", MAIN " 500000000\n" SAVE " 2000000000\n");
}

// ---- Native calls

enum { JNI = 6, ZLIB, SOCKET };

// Four cores, and samples every 100 ms.
static struct chunk chunk_with_native_calls(void) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.CPUInformation startTime:long hwThreads:int");
    declare(&chunk, "jdk.ThreadCPULoad startTime:long eventThread:*Thread user:float system:float");
    add_event(&chunk, "CPUInformation", "0 4");
    add_setting(&chunk, "ExecutionSample", "period", "100 ms");
    add_setting(&chunk, "NativeMethodSample", "period", "100 ms");
    return chunk;
}

// From one second to another, in turns with as many threads.
static void add_native_samples(struct chunk *chunk, unsigned thread, unsigned stack, unsigned from,
                               unsigned to, unsigned threads) {
    add_method(chunk, JNI, "a/Jni", "call", "()V");
    add_method(chunk, ZLIB, "java/util/zip/Deflater", "deflateBytesBytes", "()V");
    add_method(chunk, SOCKET, "sun/nio/ch/Net", "accept", "()V");
    for (unsigned tick = from * 1000 + (thread - 1) % threads * 100; tick < to * 1000; tick += 100 * threads)
        add_event(chunk, "NativeMethodSample", "%u %u %u 1", tick, thread, stack);
}

#define EIGHTH_OF_ALL_CORES "x3e000000 x00000000"

Test(jfr_weights, native_calls_count_as_far_as_the_load_shows) {
    struct chunk chunk = chunk_with_native_calls();
    // Of five seconds of CPU, Java samples explain two. The rest lies in eight seconds of native calls.
    add_samples(&chunk, 1, 20);
    add_native_samples(&chunk, 1, JNI, 2, 10, 1);
    add_event(&chunk, "ThreadCPULoad", "10000 1 " EIGHTH_OF_ALL_CORES);
    save_chunk(&chunk);
    expect_stacks("", LOAD " 20\na.Jni.call 30\n");
    expect_caption("", "native calls is an estimate");
    expect_stacks("--event jdk.NativeMethodSample", "a.Jni.call 80\n");
}

Test(jfr_weights, blocked_threads_stay_out_and_do_not_thin_the_others) {
    struct chunk chunk = chunk_with_native_calls();
    add_native_samples(&chunk, 1, JNI, 0, 10, 2);
    add_native_samples(&chunk, 2, ZLIB, 0, 10, 2);
    save_chunk(&chunk);
    expect_stacks("", "java.util.zip.Deflater.deflateBytesBytes 50\n");
    expect_contains(output_of(run("flamec -f info input")), "10 s");
    expect_caption("", "tells whether they ran: 50.");
}

Test(jfr_weights, a_known_wait_is_never_cpu_time) {
    struct chunk chunk = chunk_with_native_calls();
    add_native_samples(&chunk, 1, SOCKET, 0, 10, 1);
    add_event(&chunk, "ThreadCPULoad", "10000 1 " EIGHTH_OF_ALL_CORES);
    add_event(&chunk, "ThreadPark", "0 1 1 2 0");
    save_chunk(&chunk);
    expect_stacks("", SAVE " 1000000\n");
}

Test(jfr_weights, a_load_covers_the_chunk_before_and_the_time_after_it) {
    struct buffer file = {0};
    struct chunk chunk = chunk_with_native_calls();
    add_native_samples(&chunk, 1, JNI, 5, 10, 1);
    chunk = next_chunk(&chunk, &file);
    add_native_samples(&chunk, 1, JNI, 10, 20, 1);
    add_event(&chunk, "ThreadCPULoad", "14999 1 " EIGHTH_OF_ALL_CORES);
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("", "a.Jni.call 75\n");
}

// ---- Throttles

static void add_exceptions(struct chunk *chunk, unsigned stack, unsigned tick, unsigned count) {
    while (count-- > 0)
        add_event(chunk, "JavaExceptionThrow", "%u 1 %u x00 5", tick, stack);
}

static void save_exception_storm(const char *throttle) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.ExceptionStatistics startTime:long throwables:long");
    add_setting(&chunk, "JavaExceptionThrow", "throttle", throttle);
    add_exceptions(&chunk, 1, 7500, 2);
    add_event(&chunk, "ExceptionStatistics", "8000 5000");
    add_exceptions(&chunk, 1, 8500, 10);
    add_event(&chunk, "ExceptionStatistics", "9000 5011");
    add_exceptions(&chunk, 2, 9900, 20);
    chunk = next_chunk(&chunk, &file);
    add_exceptions(&chunk, 3, 10050, 10);
    add_event(&chunk, "ExceptionStatistics", "10100 35011");
    add_event(&chunk, "ExceptionStatistics", "11100 35061");
    finish_chunk(&chunk, &file);
    save_file(&file);
}

Test(jfr_weights, throttled_exceptions_are_scaled_second_by_second) {
    save_exception_storm("100/s");
    expect_stacks("--event exceptions", "[no stack] 50\n" MAIN " 10000\n" LOAD " 12\n" SAVE " 20000\n");
    expect_stacks("--event exceptions --weight count", MAIN " 10\n" LOAD " 12\n" SAVE " 20\n");
    expect_caption("--event exceptions", "estimate");
    save_exception_storm("off");
    expect_stacks("--event exceptions", MAIN " 10\n" LOAD " 12\n" SAVE " 20\n");
}

// The JVM counts 800 Errors twice. The throttle has kept three of their second events for each first one.
Test(jfr_weights, a_throttled_error_is_estimated_from_both_its_events) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.ExceptionStatistics startTime:long throwables:long");
    add_setting(&chunk, "JavaExceptionThrow", "throttle", "100/s");
    add_method(&chunk, 6, "java/lang/Error", "<init>", "()V");
    add_method(&chunk, 7, "java/lang/Throwable", "<init>", "()V");
    add_pool(&chunk, "StackTrace", "1  8 x00 2  7 0 0 0  6 0 0 0");
    add_event(&chunk, "ExceptionStatistics", "1000 0");
    add_exceptions(&chunk, 1, 1500, 6);
    add_exceptions(&chunk, 8, 1500, 1);
    add_exceptions(&chunk, 6, 1500, 3);
    add_event(&chunk, "ExceptionStatistics", "2000 4000");
    save_chunk(&chunk);
    expect_stacks("--event exceptions", LOAD " 2400\njava.lang.Error.<init> 600\n"
                                             "java.lang.Error.<init>;java.lang.Throwable.<init> 200\n");
}

Test(jfr_weights, what_cannot_be_scaled_is_called_throttled) {
    struct chunk chunk = new_chunk();
    add_setting(&chunk, "SocketRead", "throttle", "300/s");
    add_setting(&chunk, "JavaExceptionThrow", "throttle", "100/s");
    add_setting(&chunk, "ObjectAllocationSample", "throttle", "150/s");
    add_event(&chunk, "SocketRead", "0 5 1 1");
    add_event(&chunk, "ObjectAllocationSample", "0 1 1 4 100");
    add_exceptions(&chunk, 1, 0, 20);
    save_chunk(&chunk);
    expect_caption("--event io", "Flame Graph: time in file and socket I/O (a throttled sample)");
    expect_caption("--event exceptions", "throttled");
    expect_lacks(output_of(run("flamec --static --event alloc input")), "throttled");
}

// ---- Memory

#define MEMORY_EVENT " startTime:long eventThread:*Thread stackTrace:*StackTrace address:long"

Test(jfr_weights, a_leak_is_what_no_later_event_frees) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    declare(&chunk, "profiler.Malloc" MEMORY_EVENT " size:long");
    declare(&chunk, "profiler.Free" MEMORY_EVENT);
    add_event(&chunk, "Free", "20 2 0 4096");
    add_event(&chunk, "Malloc", "10 1 1 4096 1");
    add_event(&chunk, "Malloc", "30 1 2 8192 20");
    add_event(&chunk, "Free", "25 2 0 8192");
    add_event(&chunk, "Malloc", "40 1 3 12288 300");
    add_event(&chunk, "Malloc", "50 1 1 16384 4000");
    chunk = next_chunk(&chunk, &file);
    add_event(&chunk, "Free", "10000 2 0 12288");
    chunk = next_chunk(&chunk, &file);
    chunk.start_seconds += 3600; // another process, with the same addresses
    add_event(&chunk, "Free", "20000 2 0 16384");
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("--event nativemem", MAIN " 300\n" LOAD " 4001\n" SAVE " 20\n");
    expect_stacks("--event leak", LOAD " 4000\n" SAVE " 20\n");
}

static void save_as(const char *path, struct buffer *file) {
    write_file(path, buffer_span(file));
    buffer_destroy(file);
}

Test(jfr_weights, a_repositorys_files_are_one_recording) {
    struct buffer first = {0}, second = {0}, last = {0};
    struct chunk chunk = new_chunk();
    declare(&chunk, "profiler.Malloc" MEMORY_EVENT " size:long");
    declare(&chunk, "profiler.Free" MEMORY_EVENT);
    add_profiler_settings(&chunk, "cpu", "0");
    add_event(&chunk, "Malloc", "10 1 1 4096 1");
    add_event(&chunk, "Malloc", "30 1 2 8192 20");
    chunk = next_chunk(&chunk, &first);
    add_event(&chunk, "Free", "10000 2 0 4096");
    add_event(&chunk, "Malloc", "10001 1 2 4096 300");
    add_event(&chunk, "FileRead", "10000 7 1 1");
    chunk = next_chunk(&chunk, &second);
    finish_chunk(&chunk, &last);
    last.length = 100;
    cr_assert(run("mkdir input").status == 0);
    save_as("input/1.jfr", &first);
    save_as("input/2.jfr", &second);
    save_as("input/3.jfr", &last);
    struct result leaks = run("flamec -f folded --event leak input");
    cr_expect_str_eq(leaks.out, SAVE " 320\n");
    expect_contains(leaks.err, "chunk 3, at byte");
    cr_expect_str_eq(run("flamec -f folded --event io input").out, LOAD " 7000000\n");
    cr_expect_str_eq(run("tar c input/1.jfr input/2.jfr | flamec -f folded --event io").out,
                     LOAD " 7000000\n");
    expect_contains(run("flamec --static --event leak input/1.jfr input/2.jfr").out, "frees are not matched");
}

#define OLD_OBJECT                                                                                           \
    "jdk.OldObjectSample startTime:long stackTrace:*StackTrace allocationTime:long object:*OldObject"

Test(jfr_weights, live_objects_are_those_of_the_last_dump) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.types.OldObject type:*Class");
    declare(&chunk, OLD_OBJECT " objectSize:long");
    add_event(&chunk, "OldObjectSample", "9000 3 1000 0 7");
    chunk = next_chunk(&chunk, &file);
    add_pool(&chunk, "OldObject", "1  9 4");
    add_event(&chunk, "OldObjectSample", "19000 1 1000 9 8000");
    add_event(&chunk, "OldObjectSample", "19000 2 15000 9 16");
    finish_chunk(&chunk, &file);
    save_file(&file);
    expect_stacks("--event live", LOAD ";byte[] 8000\n" SAVE ";byte[] 16\n");
    expect_stacks("--event live --end 2", LOAD ";byte[] 8000\n");

    chunk = new_chunk();
    declare(&chunk, "jdk.types.OldObject type:*Class");
    declare(&chunk, OLD_OBJECT " arrayElements:int");
    add_pool(&chunk, "OldObject", "2  8 5  9 4");
    add_event(&chunk, "OldObjectSample", "9000 1 1000 9 5000");
    add_event(&chunk, "OldObjectSample", "9000 2 1000 8 2147483648");
    save_chunk(&chunk);
    expect_stacks("--event live", LOAD ";byte[] 5016\n" SAVE ";java.lang.String 32\n");
    expect_caption("--event live", "estimate");
}

// ---- Other events

Test(jfr_weights, a_traced_method_is_the_leaf) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.MethodTrace startTime:long duration:long stackTrace:*StackTrace method:*Method");
    add_event(&chunk, "MethodTrace", "0 3 3 2");
    add_event(&chunk, "MethodTrace", "0 4 2 0");
    save_chunk(&chunk);
    expect_stacks("", LOAD " 3000000\n" SAVE " 4000000\n");
}

Test(jfr_weights, a_users_events_weigh_their_duration_or_else_their_size) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "shop.Order duration:long stackTrace:*StackTrace");
    declare(&chunk, "shop.Upload duration:long stackTrace:*StackTrace amount:long size:long@BYTES");
    declare(&chunk, "shop.Click duration:long stackTrace:*StackTrace size:long");
    add_event(&chunk, "Order", "0 1");
    add_event(&chunk, "Order", "7 2");
    add_event(&chunk, "Upload", "0 1 5 900");
    add_event(&chunk, "Click", "0 1 900");
    save_chunk(&chunk);
    expect_stacks("--event shop.Order", SAVE " 7000000\n");
    expect_stacks("--event shop.Upload", LOAD " 900\n");
    expect_stacks("--event shop.Click", LOAD " 1\n");
}
