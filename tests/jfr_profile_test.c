// What one reading puts into a profile, and what it must keep out.
#include "flamec.h"
#include "jfr_builder.h"

#include <unistd.h>

#define LOAD "a.App.main;a.App.load"
#define SAVE "a.App.main;a.App.save"

Test(jfr_profile, a_graph_holds_every_metric_of_its_recording) {
    static const char *const views[] = {"",
                                        "--event alloc --threads",
                                        "--event lock",
                                        "--event monitor-blocked",
                                        "--group-by tid",
                                        "--granularity module"};
    cr_assert(run("flamec samples/jfr/shop.jfr -o all.svg").status == 0);
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        const char *expected = output_of(run("flamec -f folded %s samples/jfr/shop.jfr", views[i]));
        cr_expect_str_eq(output_of(run("flamec -f folded %s all.svg", views[i])), expected, "%s", views[i]);
    }
}

Test(jfr_profile, threads_and_an_exceptions_class_are_labels) {
    struct chunk chunk = new_chunk();
    add_event(&chunk, "JavaExceptionThrow", "0 1 1 x00 5");
    add_event(&chunk, "JavaExceptionThrow", "0 2 1 x00 1");
    add_event(&chunk, "JavaExceptionThrow", "0 2 2 x00 5");
    save_chunk(&chunk);
    expect_stacks("--where class=String --group-by thread,tid", "main;71;" LOAD " 1\nworker;72;" SAVE " 1\n");
}

Test(jfr_profile, a_frames_module_is_its_package_or_its_library) {
    struct chunk chunk = new_chunk();
    add_method(&chunk, 6, "libz.so.1", "deflate", "()L;");
    add_pool(&chunk, "StackTrace", "1  7 x00 3  6 0 0 3  2 0 0 0  1 0 0 0");
    add_samples(&chunk, 7, 1);
    save_chunk(&chunk);
    expect_stacks("--granularity module", "a;libz.so.1 1\n");
}

static void add_park(struct chunk *chunk, unsigned key, const char *frames) {
    add_pool(chunk, "StackTrace", "1 %u x00 %s", key, frames);
    add_event(chunk, "ThreadPark", "0 %u 1 %u 0", key, key);
}

Test(jfr_profile, no_idle_drops_waits_for_work_and_keeps_contention) {
    struct chunk chunk = new_chunk();
    add_method(&chunk, 6, "jdk/internal/misc/Unsafe", "park", "()V");
    add_method(&chunk, 7, "java/util/concurrent/LinkedBlockingQueue", "take", "()V");
    add_method(&chunk, 8, "java/util/concurrent/locks/ReentrantLock", "lockInterruptibly", "()V");
    add_method(&chunk, 9, "db/Pool", "borrowObject", "()V");
    add_method(&chunk, 10, "java/util/TimerThread", "mainLoop", "()V");
    add_park(&chunk, 20, "3  6 0 0 0  7 0 0 0  1 0 0 0");
    add_park(&chunk, 21, "3  6 0 0 0  8 0 0 0  7 0 0 0");
    add_park(&chunk, 22, "3  6 0 0 0  7 0 0 0  9 0 0 0");
    add_park(&chunk, 23, "2  6 0 0 0  10 0 0 0");
    add_park(&chunk, 24, "3  6 0 0 0  2 0 0 0  10 0 0 0");
    save_chunk(&chunk);
    const char *kept = "LinkedBlockingQueue.take;ReentrantLock.lockInterruptibly;Unsafe.park 21000000\n"
                       "Pool.borrowObject;LinkedBlockingQueue.take;Unsafe.park 22000000\n"
                       "TimerThread.mainLoop;App.load;Unsafe.park 24000000\n";
    expect_stacks("--event park --no-idle --simple-names", kept);
    cr_expect_str_eq(output_of(run("flamec input | flamec -f folded --event lock --no-idle --simple-names")),
                     kept);
}

// The stored profile is compressed, so this looks at all that can be had from it.
Test(jfr_profile, messages_paths_and_hosts_stay_out) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.SocketRead duration:long stackTrace:*StackTrace host:String name:String");
    declare(&chunk, "jdk.InitialEnvironmentVariable key:String value:String");
    add_event(&chunk, "SocketRead", "5 1 'secret.example' 'secret'");
    add_event(&chunk, "InitialEnvironmentVariable", "'TOKEN' 'secret'");
    add_event(&chunk, "JavaExceptionThrow", "0 1 1 'secret' 5");
    add_setting(&chunk, "ActiveRecording", "include", "secret");
    save_chunk(&chunk);
    const char *all = output_of(run("flamec input > all.svg && flamec -f info all.svg && flamec -f info "
                                    "--event exceptions all.svg && cat all.svg"));
    expect_contains(all, "java.lang.String");
    expect_lacks(all, "secret");
}

// ---- Chunks that are too large to hold

enum { MANY_EVENTS = 300000, PADDING_BYTES = 12 << 20 };

// Has a few samples among many allocations, and a constant that is larger than a block.
static void save_large_chunk(void) {
    struct chunk chunk = new_chunk();
    for (unsigned i = 0; i < MANY_EVENTS; i++) {
        add_event(&chunk, "ObjectAllocationOutsideTLAB", "%u %u %u 4 10", i % 10000, 1 + i % 2, 1 + i % 2);
        if (i % 1000 == 0)
            add_samples(&chunk, 4, 1);
    }
    struct buffer padding = {0};
    buffer_repeat(&padding, "0123456789abcdef", PADDING_BYTES / 16);
    add_pool(&chunk, "Symbol", "1 999 '%s'", keep(&padding));
    add_pool(&chunk, "StackTrace", "1 4 x00 1 3 0 0 0");
    add_samples(&chunk, 4, 1);
    save_chunk(&chunk);
}

Test(jfr_profile, a_large_chunk_reads_the_same_from_a_file_and_a_pipe) {
    static const char *const ways[] = {"flamec -j 1 input", "flamec -j 4 input", "cat input | flamec -j 3"};
    save_large_chunk();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        cr_expect_str_eq(output_of(run("%s -f folded", ways[i])), "a.App.save 301\n");
        cr_expect_str_eq(output_of(run("%s -f folded --event alloc --threads --end 5", ways[i])),
                         "main;" LOAD ";byte[] 750000\nworker;" SAVE ";byte[] 750000\n");
    }
}

// Progress is reported once the chunk has been claimed, and before any thread reads it.
static void shrink_input(void *context, uint64_t done, uint64_t total) {
    (void)context;
    if (done == total)
        cr_assert(truncate("input", (off_t)(total / 2)) == 0);
}

Test(jfr_profile, a_file_that_shrinks_gives_a_message) {
    save_large_chunk();
    flamec_profile *profile = flamec_profile_new();
    cr_expect_neq(flamec_read_file(profile, "input", &(flamec_read_options){.progress = shrink_input}),
                  FLAMEC_OK);
    expect_contains(flamec_message(profile), "became shorter");
    flamec_profile_free(profile);
}
