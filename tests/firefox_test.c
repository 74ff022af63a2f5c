// The rules of the Firefox Profiler's formats.
#include "support.h"

#define GECKO "flamec -f folded samples/json/gecko.json "
#define META "{\"meta\":{\"preprocessedProfileVersion\":70},"
// The newest layout, in which threads share all tables.
#define SHARED(offsets, threads)                                                                             \
    META "\"libs\":[{\"name\":\"libz.so\"}],\"shared\":{\"stringArray\":[\"main\",\"pack(int)\",\"a.js\"],"  \
         "\"sources\":{\"filename\":[2]},\"funcTable\":{\"name\":[0,1],\"source\":[0,null],\"lineNumber\":[" \
         "1,null]},"                                                                                         \
         "\"frameTable\":{\"func\":[0,1],\"lib\":[-1,0]},\"stackTable\":{\"frame\":[0,1],\"prefixOffset\":"  \
         "[" offsets "]}},"                                                                                  \
         "\"threads\":[" threads "]}"

Test(firefox, gecko_has_nested_processes_on_one_clock) {
    cr_expect_str_eq(output_of(run(GECKO)), "XRE_main 2\nXRE_main;draw 2\nsum 1\n");
    cr_expect_str_eq(output_of(run(GECKO "--start 1 --tid")), "DOM Worker-11/12;sum 1\n");
    cr_expect_str_eq(output_of(run(GECKO "--event cpu --lines")), "XRE_main;draw:14 1900000\n");
}

Test(firefox, threads_share_tables_and_times_may_be_deltas) {
    const char *input = SHARED("0,1", "{\"name\":\"t\",\"samples\":{\"stack\":[1,0,null],\"timeDeltas\":[5,"
                                      "1000,1000],\"weight\":[3,1,1]}}");
    expect_folded(input, "", "[no stack] 1\nmain 1\nmain;pack 3\n");
    expect_folded(input, "--start 0.5 --end 1.5", "main 1\n");
    expect_folded(input, "--end 0.5 --granularity module", "a.js;libz.so 3\n");
}

Test(firefox, weights_may_be_times_or_bytes) {
    const char *input =
        SHARED("0,1", "{\"samples\":{\"stack\":[1],\"weight\":[1.5],\"weightType\":\"tracing-ms\"},"
                      "\"nativeAllocations\":{\"stack\":[0,0],\"weight\":[64,-64]}}");
    expect_folded(input, "", "main;pack 1500000\n");
    expect_folded(input, "--event alloc", "main 64\n");
}

Test(firefox, tables_that_do_not_fit_are_refused) {
    expect_failure(run_on(SHARED("0,1", "{\"samples\":{\"stack\":[2]}}"), ""), 1, "a stack is missing");
    expect_failure(run_on(SHARED("0,2", "{\"samples\":{\"stack\":[1]}}"), ""), 1, "its own caller");
    expect_failure(run_on(META "\"threads\":[{\"samples\":[]}]}", ""), 1, "oldest layout");
}

Test(firefox, addresses_without_their_binary_go_by_its_name) {
    struct result result = run("PERF_BUILDID_DIR=none flamec -f folded --symfs . samples/json/samply.json");
    expect_contains(result.out, "[shop];[libtax.so] 4\n");
    expect_contains(result.err, "addresses without a name");
}

#ifndef WITHOUT_ELFUTILS
Test(firefox, addresses_from_samply_are_named) {
    cr_expect_str_eq(output_of(run("flamec -f folded --symfs '" SOURCE_FOLDER
                                   "/tests/perfdata/bin' samples/json/samply.json")),
                     "_start;serve;shop::checkout;shop::checkout;shop::Cart::add 5\n_start;tax 4\n");
}
#endif
