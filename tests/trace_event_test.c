// The rules of the Trace Event format.
#include "support.h"

#define EVENT(phase, name, time, more)                                                                       \
    "{\"ph\":\"" #phase "\",\"name\":\"" name "\",\"pid\":1,\"ts\":" #time more "},"
#define BEGIN(name, time) EVENT(B, name, time, "")
#define END(name, time) EVENT(E, name, time, "")
#define WHOLE(name, time, duration) EVENT(X, name, time, ",\"dur\":" #duration)
#define CHUNK(time, nodes, samples, deltas)                                                                  \
    EVENT(P, "ProfileChunk", time,                                                                           \
          ",\"tid\":9,\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":[" nodes "],\"samples\":[" samples       \
          "]},\"timeDeltas\":[" deltas "]}},\"id\":\"0x1\"")
#define NODE(id, name, parent) "{\"id\":" #id ",\"callFrame\":{\"functionName\":\"" name "\"}" parent "}"

Test(trace_event, events_nest_by_time_in_any_order) {
    const char *expected = "a 5000\na;b 3500\na;b;c 1500\n";
    expect_folded("[" BEGIN("a", 0) BEGIN("b", 1) WHOLE("c", 1, 1.5) END("", 6) END("a", 10) "{}]", "",
                  expected);
    expect_folded("[" END("a", 10) WHOLE("c", 1, 1.5) END("b", 6) BEGIN("b", 1) BEGIN("a", 0), "", expected);
}

Test(trace_event, what_is_left_open_lasts_to_the_end_and_a_lone_end_is_reported) {
    struct result result =
        run_on("[" END("x", 0) BEGIN("a", 1) END("y", 2) BEGIN("y", 2) WHOLE("b", 3, 2), "-f folded");
    cr_expect_str_eq(result.out, "a 2000\na;b 2000\n");
    expect_contains(result.err, "have no begin, and are left out: 1.");
}

Test(trace_event, an_end_need_not_repeat_the_file) {
    const char *input =
        "[" EVENT(B, "f", 0, ",\"args\":{\"filename\":\"a.py\",\"line\":7}") END("f", 1) WHOLE("g", 5, 1);
    expect_folded(input, "", "f 1000\ng 1000\n");
    expect_folded(input, "--lines", "f:7 1000\ng 1000\n");
}

Test(trace_event, an_event_that_outlasts_its_caller_loses_no_time) {
    expect_folded("[" WHOLE("a", 0, 10) WHOLE("b", 6, 10), "", "a 6000\na;b 4000\nb 6000\n");
}

Test(trace_event, clang_lists_callees_first_and_its_totals_do_not_count) {
    expect_folded("{\"traceEvents\":[" EVENT(X, "Source", 0, ",\"dur\":4,\"args\":{\"detail\":\"a.h\"}")
                      WHOLE("Frontend", 0, 4)
                          EVENT(X, "Total Source", 0,
                                ",\"tid\":2,\"dur\":4,\"args\":{\"count\":1,\"avg ms\":0}") "{}]}",
                  "", "Frontend;Source a.h 4000\n");
}

Test(trace_event, newer_clang_has_headers_as_asynchronous_pairs) {
    expect_folded("[" EVENT(b, "Source", 2, ",\"args\":{\"detail\":\"b.h\"}") EVENT(e, "Source", 3, "")
                      EVENT(b, "Source", 1, ",\"args\":{\"detail\":\"a.h\"}") EVENT(e, "Source", 5, ""),
                  "", "Source a.h 3000\nSource a.h;Source b.h 1000\n");
}

Test(trace_event, threads_have_names_times_and_cpu_time) {
    const char *input = "[" EVENT(X, "a", 0, ",\"tid\":5,\"dur\":2000000,\"tdur\":7")
        EVENT(B, "b", 0, ",\"tid\":5,\"tts\":100") EVENT(E, "b", 1000000, ",\"tid\":\"5\",\"tts\":103")
            EVENT(M, "thread_name", 0, ",\"tid\":5,\"args\":{\"name\":\"main\"}");
    expect_folded(input, "--tid --start 0.5", "main-1/5;a 1000000000\nmain-1/5;a;b 500000000\n");
    expect_folded(input, "--event thread-cpu", "a 4000\na;b 3000\n");
}

Test(trace_event, chunks_join_in_order_of_time_under_the_sampled_thread) {
    const char *input = "[" CHUNK(30, NODE(3, "g", ",\"parent\":2"), "3,2", "5,1")
        EVENT(P, "Profile", 10, ",\"tid\":2,\"id\":\"0x1\",\"args\":{\"data\":{\"startTime\":10}}")
            CHUNK(20, NODE(1, "(root)", "") "," NODE(2, "f", ",\"parent\":1"), "2", "0") WHOLE("task", 0, 50);
    expect_folded(input, "--threads", "2;f 7000\n2;f;g 1000\n");
    expect_folded(input, "--event wall", "task 50000\n");
    expect_folded(input, "--event wall --start 0.000005", "task 45000\n");
}

Test(trace_event, lost_chunks_leave_truncated_stacks) {
    struct result result =
        run_on("[" CHUNK(30, NODE(3, "g", ",\"parent\":2"), "3", "5"), "-f folded --weight count");
    cr_expect_str_eq(result.out, "[truncated];g 1\n");
    expect_contains(result.err, "chunks of a profile are missing");
}

Test(trace_event, samples_end_in_stack_frames) {
#define SAMPLES(parent)                                                                                      \
    "{\"traceEvents\":[],\"samples\":[{\"ts\":\"1\",\"sf\":2,\"weight\":\"3\"},{\"ts\":2,\"sf\":\"1\"}],"    \
    "\"stackFrames\":{\"2\":{\"name\":\"b\",\"parent\":" #parent "},\"1\":{\"name\":\"a\"}}}"
    expect_folded(SAMPLES(1), "", "a 1\na;b 3\n");
    expect_failure(run_on(SAMPLES(2), ""), 1, "its own ancestor");
}

Test(trace_event, every_event_is_accounted_for) {
    expect_folded("[" WHOLE("a", 0, 1) EVENT(i, "mark", 0, "")
                      EVENT(C, "count", 0, ",\"args\":{\"name\":{},\"data\":3}"),
                  "", "a 1000\n");
    expect_contains(run_on("[" WHOLE("a", 0, 1) EVENT(Z, "odd", 0, ""), "").err,
                    "'odd': the event is of no known kind");
    expect_contains(run_on("[" WHOLE("a", 0, 1) EVENT(b, "fetch", 0, ""), "").err, "Asynchronous events");
    expect_failure(run_on("[" WHOLE("a", 0, 1) "{\"ph\":", ""), 1, "truncated");
}
