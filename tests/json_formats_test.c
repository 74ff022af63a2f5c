// The rules of speedscope's format, V8's heap profiles, d3's tree and the JDK's JSON thread dump.
#include "support.h"

#define FRAMES "\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]}"
#define SPEEDSCOPE(profiles) "{\"profiles\":[" profiles "]," FRAMES "}"
#define SAMPLED(name, unit, weights)                                                                         \
    "{\"type\":\"sampled\",\"name\":\"" name "\",\"samples\":[[0,1],[0]],\"weights\":[" weights              \
    "],\"unit\":\"" unit "\"}"
#define EVENTED(unit, events)                                                                                \
    "{\"type\":\"evented\",\"unit\":\"" unit "\",\"startValue\":0,\"endValue\":10,\"events\":[" events "]}"
#define OPEN(frame, at) "{\"type\":\"O\",\"frame\":" #frame ",\"at\":" #at "}"
#define CLOSE(frame, at) "{\"type\":\"C\",\"frame\":" #frame ",\"at\":" #at "}"

Test(speedscope, profiles_are_threads_and_times_add_up_across_units) {
    const char *input =
        SPEEDSCOPE(SAMPLED("one", "seconds", "0.001,2e-3") "," SAMPLED("two", "microseconds", "1.5,0"));
    expect_folded(input, "", "a 2000000\na;b 1001500\n");
    expect_folded(input, "--threads", "one;a 2000000\none;a;b 1000000\ntwo;a;b 1500\n");
}

Test(speedscope, other_units_are_other_metrics) {
    const char *input = SPEEDSCOPE(SAMPLED("t", "none", "0.25,2") "," SAMPLED("t", "bytes", "64,32"));
    expect_folded(input, "", "a 2\na;b 0.25\n");
    expect_folded(input, "--event bytes", "a 32\na;b 64\n");
}

Test(speedscope, events_have_times_and_open_frames_last_to_the_end) {
    const char *input = SPEEDSCOPE(
        EVENTED("seconds", OPEN(1, 1) "," CLOSE(1, 2) "," OPEN(0, 4) "," OPEN(1, 4) "," CLOSE(1, 7)));
    expect_folded(input, "", "a 3000000000\na;b 3000000000\nb 1000000000\n");
    expect_folded(input, "--start 5 --end 8", "a 1000000000\na;b 2000000000\n");
    expect_folded(SPEEDSCOPE(EVENTED("none", OPEN(0, 0.5) "," CLOSE(0, 2))), "", "a 1.5\n");
}

Test(speedscope, lines_tell_functions_apart_unless_they_are_sampled_ones) {
#define TWO_LINES(exporter)                                                                                  \
    "{\"shared\":{\"frames\":[{\"name\":\"f\",\"file\":\"x.py\",\"line\":3},{\"name\":\"f\",\"file\":\"y."   \
    "py\",\"line\":4}]},"                                                                                    \
    "\"profiles\":[" SAMPLED("t", "none", "1,2") "],\"exporter\":\"" exporter "\"}"
    expect_folded(TWO_LINES("pyinstrument"), "", "f (x.py:3) 2\nf (x.py:3);f (y.py:4) 1\n");
    expect_folded(TWO_LINES("py-spy@0.4"), "", "f 2\nf;f 1\n");
    expect_folded(TWO_LINES("py-spy@0.4"), "--lines --weight count", "f:3 1\nf:3;f:4 1\n");
}

Test(speedscope, what_does_not_fit_together_is_refused) {
    expect_failure(run_on(SPEEDSCOPE(SAMPLED("t", "none", "1")), ""), 1, "2 samples, but 1 weights");
    expect_failure(run_on(SPEEDSCOPE(EVENTED("none", OPEN(2, 0))), ""), 1, "not among the 2");
    expect_failure(run_on(SPEEDSCOPE(EVENTED("none", OPEN(0, 0) "," CLOSE(1, 1))), ""), 1,
                   "not the last one opened");
    expect_failure(run_on(SPEEDSCOPE(EVENTED("none", OPEN(0, 3) "," CLOSE(0, 1))), ""), 1,
                   "not in order of time");
    expect_contains(run_on(SPEEDSCOPE(SAMPLED("t", "none", "1,-1")), "").err, "weight is negative");
}

Test(heapprofile, weighs_bytes_and_counts_samples) {
    const char *input =
        "{\"head\":{\"callFrame\":{\"functionName\":\"(root)\"},\"selfSize\":0,\"id\":1,\"children\":[{"
        "\"children\":["
        "{\"callFrame\":{\"functionName\":\"g\"},\"selfSize\":5000000000,\"id\":3,\"children\":[]}],"
        "\"callFrame\":{\"functionName\":\"f\"},\"selfSize\":16,\"id\":2}]},"
        "\"samples\":[{\"size\":8,\"nodeId\":2},{\"size\":8,\"nodeId\":2},{\"nodeId\":3},{\"nodeId\":9}]}";
    expect_folded(input, "", "f 16\nf;g 5000000000\n");
    expect_folded(input, "--weight count", "f 2\nf;g 1\n");
}

Test(d3, reads_what_flamec_writes) {
    write_file("before", SPAN("a;b 1.5\na 2\nc 4\n"));
    write_file("after", SPAN("a;b 3\nall;d 0.25\n"));
    cr_expect_str_eq(output_of(run("flamec -f json after | flamec -f folded")), "a;b 3\nall;d 0.25\n");
    cr_expect_str_eq(output_of(run("flamec -f json --diff before after | flamec -f diff")),
                     output_of(run("flamec -f diff --diff before after")));
}

Test(d3, members_come_in_any_order_and_a_top_with_a_name_stays) {
    expect_folded("{\"children\":[{\"children\":[{\"value\":2,\"name\":\"c\"}],\"name\":\"b\"}],\"name\":"
                  "\"a\",\"value\":3}",
                  "", "a 1\na;b;c 2\n");
}

Test(d3, values_that_cannot_be_totals_are_self_weights) {
    struct result result = run_on("{\"name\":\"root\",\"value\":0,\"children\":[{\"name\":\"a\",\"value\":5,"
                                  "\"children\":[{\"name\":\"b\",\"value\":2}]}]}",
                                  "-f folded");
    cr_expect_str_eq(result.out, "a 5\na;b 2\n");
    expect_contains(result.err, "taken as self weights");
}

Test(d3, depth_takes_no_stack) {
    struct buffer tree = {0};
    buffer_repeat(&tree, "{\"name\":\"f\",\"value\":1,\"children\":[", 200000);
    buffer_repeat(&tree, "]}", 200000);
    cr_expect_eq(strlen(output_of(run_on(keep(&tree), "-f folded"))), 200000 * strlen("f;") + strlen("1\n"));
}

#define DUMP(time, threads)                                                                                  \
    "{\"threadDump\":{\"processId\":\"7\",\"time\":\"2025-01-01T00:00:0" time                                \
    "Z\",\"threadContainers\":[{\"container\":\"<root>\",\"threads\":[" threads "]}]}}"
#define THREAD(name, state, leaf)                                                                            \
    "{\"name\":\"" name "\"," state "\"stack\":[\"java.base\\/" leaf "(A.java:5)\",\"a.B.run(B.java:9)\"]}"
#define RUNNABLE "\"state\":\"RUNNABLE\","

Test(json_dump, follows_the_rules_of_jstack) {
    const char *input =
        DUMP("0", THREAD("pool-1", RUNNABLE, "a.A.work") "," THREAD(
                      "pool-2", "\"state\":\"WAITING\",",
                      "a.A.rest") "," THREAD("carrier", RUNNABLE, "jdk.internal.vm.Continuation.run"))
            DUMP("5", THREAD("", RUNNABLE, "a.A.work"));
    expect_folded(input, "", "[unknown];a.B.run;a.A.work 1\npool;a.B.run;a.A.work 1\n");
    expect_folded(input, "--event wall --end 1 --lines",
                  "pool;a.B.run:9;a.A.rest:5 1\npool;a.B.run:9;a.A.work:5 1\n");
    expect_contains(run_on(DUMP("0", THREAD("t", "", "a.A.work")), "").err, "no thread state");
}
