// How frames, classes and threads are named.
#include "jfr_builder.h"

Test(jfr_names, options_add_detail) {
    struct chunk chunk = new_chunk();
    add_pool(&chunk, "StackTrace", "1  4 x00 2  3 4294967295 0 0  1 0 0 0");
    add_samples(&chunk, 1, 2);
    add_samples(&chunk, 4, 1);
    save_chunk(&chunk);
    expect_stacks("--lines", "a.App.main:10;a.App.load:21 2\na.App.main;a.App.save 1\n");
    expect_stacks("--signatures", "a.App.main(java.lang.String[]);a.App.load(int, long) 2\n"
                                  "a.App.main(java.lang.String[]);a.App.save() 1\n");
    expect_stacks("--return-types",
                  "void a.App.main;a.Receipt a.App.save 1\nvoid a.App.main;byte[][] a.App.load 2\n");
    expect_stacks("--threads --lines --signatures --return-types --include load",
                  "main;void a.App.main(java.lang.String[]):10;byte[][] a.App.load(int, long):21 2\n");
}

Test(jfr_names, a_method_is_one_frame_however_it_ran) {
    struct chunk chunk = new_chunk();
    static const unsigned frame_types[] = {0, 1, 2, 3, 6};
    for (unsigned i = 0; i < COUNT_OF(frame_types); i++) {
        add_pool(&chunk, "StackTrace", "1 %u x00 1  2 7 0 %u", 10 + i, frame_types[i]);
        add_samples(&chunk, 10 + i, 1);
    }
    save_chunk(&chunk);
    expect_stacks("", "a.App.load 5\n");
    expect_stacks("--annotate", "a.App.load 2\na.App.load_[i] 1\na.App.load_[j] 2\n");
    expect_stacks("--annotate --lines", "a.App.load:7 2\na.App.load:7_[i] 1\na.App.load:7_[j] 2\n");
    expect_lacks(output_of(run("flamec --static input")), ">native<");
}

Test(jfr_names, native_frames_are_bare_and_have_kinds) {
    struct chunk chunk = new_chunk();
    add_method(&chunk, 6, "libjvm.so", "os::sleep", "()L;");
    add_method(&chunk, 7, "", "write", "()V");
    add_method(&chunk, 8, "", "vfs_write", "(Lk;)L;");
    add_pool(&chunk, "StackTrace", "1  9 x00 4  8 5 0 5  7 5 0 3  6 5 0 4  3 5 0 0");
    add_samples(&chunk, 9, 1);
    save_chunk(&chunk);
    expect_stacks("--lines --signatures --annotate", "a.App.save():5;os::sleep;write;vfs_write_[k] 1\n");
    const char *svg = output_of(run("flamec --static input"));
    static const char *const legend[] = {">Java<", ">C++<", ">native<", ">kernel<"};
    for (size_t i = 0; i < COUNT_OF(legend); i++)
        expect_contains(svg, legend[i]);
}

Test(jfr_names, lambdas_lose_what_changes_between_runs) {
    struct chunk chunk = new_chunk();
    add_method(&chunk, 6, "a/App$$Lambda$99+0x00007f0be900a660/511717113", "run", "()V");
    add_method(&chunk, 7, "a/App$$Lambda/0x000000007d04b800", "run", "()V");
    add_samples(&chunk, 6, 1);
    add_samples(&chunk, 7, 1);
    save_chunk(&chunk);
    expect_stacks("", "a.App$$Lambda.run 2\n");
}

Test(jfr_names, missing_stacks_and_methods_keep_their_weight) {
    struct chunk chunk = new_chunk();
    add_pool(&chunk, "StackTrace", "3  4 x01 0  5 x01 2  2 21 0 0  1 10 0 0  6 x00 2  99 1 0 0  1 10 0 0");
    static const unsigned stacks[] = {1, 5, 1, 0, 77, 4, 6};
    for (size_t i = 0; i < COUNT_OF(stacks); i++)
        add_samples(&chunk, stacks[i], 1);
    save_chunk(&chunk);
    expect_stacks("", "[no stack] 3\n[truncated];a.App.main;a.App.load 1\n"
                      "a.App.main;[unknown] 1\na.App.main;a.App.load 2\n");
    expect_stacks("--threads --exclude App", "main;[no stack] 3\n");
}

Test(jfr_names, threads_fall_back_on_what_is_known) {
    struct chunk chunk = new_chunk();
    add_pool(&chunk, "Thread",
             "4  3 'GC' 73 x00 0 x00  4 x00 0 x01 44 x01  5 x01 0 x01 0 x00  6 x00 0 'a;b\nc' 9 x00");
    for (unsigned thread = 3; thread <= 7; thread++)
        add_event(&chunk, "ExecutionSample", "0 %u 3 1", thread);
    save_chunk(&chunk);
    expect_stacks("--threads", "GC;a.App.main 1\n[unknown thread];a.App.main 2\n"
                               "[virtual thread];a.App.main 1\na:b c;a.App.main 1\n");
}

Test(jfr_names, classes_are_spelled_as_in_source_code) {
    struct chunk chunk = new_chunk();
    add_class(&chunk, 6, "[[Ljava/util/Map$Entry;");
    add_class(&chunk, 7, "I");
    add_event(&chunk, "ObjectAllocationOutsideTLAB", "0 1 3 6 10");
    add_event(&chunk, "ObjectAllocationOutsideTLAB", "0 1 0 7 20");
    save_chunk(&chunk);
    expect_stacks("--event alloc", "[no stack];I 20\na.App.main;java.util.Map$Entry[][] 10\n");
}

Test(jfr_names, every_string_encoding_becomes_utf8) {
    static const char *const spellings[] = {
        "x03 8 xc3a9 xeda0bd xedb880", // modified UTF-8
        "x03 6 xc3a9 xf09f9880",       // real UTF-8
        "x04 3 233 55357 56832",       // UTF-16
        "x02 7",                       // pooled
        "x05 1 xe9",                   // Latin-1
        "x04 2 55357 65",              // half a pair
    };
    struct chunk chunk = new_chunk();
    for (unsigned i = 0; i < COUNT_OF(spellings); i++) {
        add_pool(&chunk, "Thread", "1 %u x00 0 %s 0 x00", 10 + i, spellings[i]);
        add_event(&chunk, "ExecutionSample", "0 %u 3 1", 10 + i);
    }
    add_pool(&chunk, "String", "1 7 'é😀'");
    save_chunk(&chunk);
    expect_stacks("--threads --hide App", "é 1\né😀 4\n\xef\xbf\xbd"
                                          "A 1\n");
}
