// The readers that need only a few cases each.
#include "support.h"

#define CALL_GRAPH                                                                                           \
    "Analysis of sampling rg (pid 1)\nCall graph:\n    10 Thread_1   DispatchQueue_1: main  (serial)\n"      \
    "    + 10 main(int)  (in rg) + 41  [0x1]\n    +   6 __ulock_wait  (in libsystem_kernel.dylib) + 10  "    \
    "[0x2]\n"                                                                                                \
    "    +   3 ???  (in rg)  load address 0x1 + 0x2  [0x3]\n\nTotal number in stack:\n        9 other  (in " \
    "rg) + 1\n"

Test(sample, counts_are_inclusive_and_waits_are_left_out) {
    expect_folded(
        CALL_GRAPH, "",
        "Thread_1 DispatchQueue_1: main;rg`main 1\nThread_1 DispatchQueue_1: main;rg`main;rg`??? 3\n");
    expect_contains(xpath(run("flamec input"), "//*[@class='caption']"), "left out: 60.00%");
    expect_contains(output_of(run("flamec --event wall -f folded input")),
                    "libsystem_kernel`__ulock_wait 6\n");
}

Test(sample, a_stray_line_is_reported_and_costs_no_row) {
    struct result result = run("sed '6a WARNING: no symbols' samples/other/macos-sample.txt > input; "
                               "cat input samples/other/macos-sample.txt | flamec -f folded");
    expect_contains(result.out, "shop`Cart::total 224\n");
    expect_contains(result.err, "skipped 1 line; the first is line 7");
    expect_contains(run("head -n 8 input | flamec").err, "truncated");
    expect_contains(
        run("cat samples/other/macos-sample.txt samples/other/vtune.csv | flamec --from sample").err,
        "skipped 6 lines");
}

Test(sample, the_call_graph_alone_is_enough) {
    expect_folded(
        "Call graph:\n    5 main  (in a) + 41  [0x1]\n      5 f  (in a) + 1  [0x2]\nSort by top of stack:\n",
        "", "a`main;a`f 5\n");
}

Test(sample, threads_and_lines_are_known) {
    cr_expect_str_eq(output_of(run("flamec -f folded --group-by process,pid,tid --granularity line "
                                   "samples/other/macos-sample.txt | grep total")),
                     "shop;4242;1001;shop`main;shop`checkout;shop`Cart::total:20 112\n");
}

Test(instruments, columns_in_any_order_and_rows_for_threads) {
    const char *tree = "symbol name,self weight,note\nshop (42),0 s,\n Main Thread  0x1b,0 s,\n"
                       "\xc2\xa0 main,2 ms,x\n";
    expect_folded(tree, "", "shop (42);Main Thread  0x1b;main 2\n");
    expect_folded(tree, "--group-by pid", "42;main 2\n");
}

Test(instruments, self_weights_in_their_units) {
    expect_folded("Weight\tSelf Weight\tSymbol Names\n1 min\t0 s\t   main\n1 s\t1,50 s\t     a()\n1 "
                  "s\t846.00 ms\t    b\n"
                  "0.25 ms\t250\xc2\xa0µs\t     c\n",
                  "", "main;a() 1500\nmain;b 846\nmain;b;c 0.25\n");
    expect_folded("Weight\tSelf Weight\t\tSymbol Name\n1 Gc\t-\t \tapp\n1.25 Mc\t1.25 Mc\t \t f\n", "",
                  "app;f 1250000\n");
    expect_failure(run_on("Weight\tSelf Weight\tSymbol Name\n1\t1,252 ms\tf\n", ""), 1, "line 2");
    expect_failure(run_on("Weight\tSelf Weight\tSymbol Name\n1\t1 ms\tf\n1\t1 Mc\tg\n", ""), 1, "line 3");
}

Test(instruments, csv_exports_and_allocations) {
    expect_folded("Running Time,Self,,Symbol Name\n80.0ms   100%,20, , main\n60.0ms   75%,60, ,  map<a, b>\n"
                  "\"1,5ms 2%\",\"1,5\", ,\"   f(a, b)\"\n,,,\n",
                  "", "main 20\nmain;map<a, b> 60\nmain;map<a, b>;f(a, b) 1.5\n");
    const char *allocations = "Bytes Used\tCount\t\tSymbol Name\n   3.00 KB     100.0%\t3\t \tmain\n"
                              "   48 Bytes      1,6 %\t2\t \t grow\n";
    expect_folded(allocations, "", "main 3024\nmain;grow 48\n");
    expect_folded(allocations, "--weight count", "main 1\nmain;grow 2\n");
    expect_contains(output_of(run_on(allocations, "")), "all (3,072 bytes");
}

Test(instruments, missing_callees_are_reported) {
    expect_contains(run("head -n 3 samples/other/instruments.txt | flamec").err,
                    "callees of a row are missing");
    expect_folded("Weight,Self,Symbol Name,\n2 ms 100%,2,main,\n", "", "main 2\n");
}

Test(instruments, other_lines_are_reported) {
    expect_contains(run("(echo 'a;b 1'; cat samples/other/instruments.txt; echo done) | flamec").err,
                    "skipped 2 lines");
}

Test(vtune, other_lines_are_reported) {
    struct result result = run("(echo 'vtune: Using result'; sed '3a warning: a, b' samples/other/vtune.csv; "
                               "printf ' f,0.1') | flamec -f folded");
    cr_expect_str_eq(result.out, output_of(run("flamec -f folded samples/other/vtune.csv")));
    expect_contains(result.err, "skipped 2 lines; the first is line 5");
}

Test(vtune, columns_by_name_in_any_locale) {
    const char *expected = "[Unknown]!Total;a.exe!map<int, int> 125.5\n";
    expect_folded(
        "Function Stack,Module,CPU Time:Self\nTotal,[Unknown],0.0\n \"map<int, int>\",a.exe,0.1255\n", "",
        expected);
    expect_folded("Report;;\n;;\nFunction Stack;CPU Time:Self;Module\r\nTotal;0;[Unknown]\r\n\" map<int, "
                  "int>\";0,1255;a.exe\r\n;;\r\n",
                  "", expected);
    expect_folded(
        "module,cpu time:self, function stack\n[Unknown],0,Total\na.exe,0.1255,\" map<int, int>\"\n", "",
        expected);
    expect_failure(run_on("Function Stack,CPU Time:Total\nTotal,100\n", ""), 1, "no column CPU Time:Self");
}

Test(ljp, failed_walks_are_kept) {
    const char *traces = "3 \n12 2 \ta.B.put(B.java:575)\n\ta.B.main(B.java:-3)\nTotal trace count = "
                         "15\n\nHot methods:\n  12 \ta.B.put(B.java:575)\n";
    expect_folded(traces, "", "[no stack] 3\na.B.main;a.B.put 12\n");
    expect_folded(traces, "--lines", "[no stack] 3\na.B.main;a.B.put:575 12\n");
}

Test(ljp, lambdas_lose_their_numbers) {
    expect_folded("2 1 \ta.B$$Lambda$1.471910020.run(UnknownFile:-1)\nTotal trace count = 2\n", "",
                  "a.B$$Lambda.run 2\n");
}

Test(ljp, what_is_foreign_or_missing_is_reported) {
    struct result result = run_on("12 2 \ta.B.put(B.java:5)\nIOException\n\tat x.Y.z(Y.java:1)\n"
                                  "\ta.B.main(B.java:2)\n\n4 2 \ta.B.put(B.java:5)\n\ta.B.ma",
                                  "-f folded");
    cr_expect_str_eq(result.out, "[truncated];a.B.put 4\na.B.main;a.B.put 12\n");
    expect_contains(result.err, "skipped 3 lines");
    expect_contains(result.err, "truncated");
    expect_contains(run_on("1 1 \ta.B.c(B.java:5)\nTotal trace count = 3\n", "").err, "add up to 1");
}

Test(ljp, joined_files_add_up) {
    expect_folded(
        "3 \n12 1 \ta.B.put(B.java:5)\nTotal trace count = 15\n\nHot methods:\n  12 \ta.B.put(B.java:5)\n"
        "1 \n4 2 \ta.B.put(B.java:5)\n\ta.B.main(B.java:2)\nTotal trace count = 5\n",
        "", "[no stack] 4\na.B.main;a.B.put 4\na.B.put 12\n");
}

// Two sample types. The first sample has packed numbers and a location with `in;ner` inlined into `outer`.
// The second has them unpacked, and a location without lines in the mapping /bin/app.
#define PPROF                                                                                                \
    "\x0a\x04\x08\x01\x10\x02"                                                                               \
    "\x0a\x04\x08\x03\x10\x04"                                                                               \
    "\x12\x07\x0a\x01\x01\x12\x02\x02\x14"                                                                   \
    "\x12\x08\x08\x01\x08\x02\x10\x01\x10\x05"                                                               \
    "\x1a\x04\x08\x01\x28\x07"                                                                               \
    "\x22\x0e\x08\x01\x22\x04\x08\x01\x10\x09\x22\x04\x08\x02\x10\x00"                                       \
    "\x22\x04\x08\x02\x10\x01"                                                                               \
    "\x2a\x04\x08\x01\x10\x05"                                                                               \
    "\x2a\x04\x08\x02\x10\x06"                                                                               \
    "\x32\x00"                                                                                               \
    "\x32\x07samples"                                                                                        \
    "\x32\x05"                                                                                               \
    "count"                                                                                                  \
    "\x32\x03"                                                                                               \
    "cpu"                                                                                                    \
    "\x32\x0bnanoseconds"                                                                                    \
    "\x32\x06in;ner"                                                                                         \
    "\x32\x05outer"                                                                                          \
    "\x32\x08/bin/app"

Test(pprof, sample_types_inlining_and_mappings) {
    write_file("profile", SPAN(PPROF));
    cr_expect_str_eq(output_of(run("gzip < profile | flamec -f folded")),
                     "[app];outer;in:ner 5\nouter;in:ner 20\n");
    cr_expect_str_eq(rect_attribute(run("flamec profile"), "all (25 ns,", "x"), "10");
    cr_expect_str_eq(output_of(run("flamec -f folded --event samples --lines profile")),
                     "[app];outer;in:ner:9 1\nouter;in:ner:9 2\n");
    expect_failure(run("flamec --event alloc profile"), 1, "the events are: cpu, samples");
    expect_failure(run("head -c 90 profile | flamec"), 1, "truncated");
    write_file("profile", SPAN(PPROF "\x70\x01"));
    cr_expect_str_eq(rect_attribute(run("flamec profile"), "all (3 samples,", "x"), "10");
}

Test(pprof, joined_profiles_add_up) {
    write_file("profile", SPAN(PPROF));
    const char *apart = output_of(run("flamec -f folded profile samples/other/go-cpu.pprof profile"));
    cr_expect_str_eq(output_of(run("cat profile samples/other/go-cpu.pprof profile | flamec -f folded")),
                     apart);
}

Test(pprof, unknown_fields_are_passed_over) {
    write_file("profile", SPAN("\xa0\x06\x01" PPROF "\xaa\x06\x02hi"));
    cr_expect_str_eq(output_of(run("flamec -f folded profile")), "[app];outer;in:ner 5\nouter;in:ner 20\n");
}

Test(pprof, a_function_may_have_only_a_system_name) {
    write_file("profile", SPAN("\x2a\x04\x08\x01\x18\x03" PPROF));
    cr_expect_str_eq(output_of(run("flamec -f folded profile")), "[app];outer;cpu 5\nouter;cpu 20\n");
}

// String 8 is the pattern. `outer` is the root of one stack, where it must stay.
Test(pprof, drop_frames_go_with_their_callees_unless_kept) {
    write_file("profile", SPAN(PPROF "\x32\x0aout.r|in.*\x38\x08"));
    cr_expect_str_eq(output_of(run("flamec -f folded profile")), "[app] 5\nouter;in:ner 20\n");
    write_file("profile", SPAN(PPROF "\x32\x0aout.r|in.*\x38\x08\x40\x06"));
    cr_expect_str_eq(output_of(run("flamec -f folded profile")), "[app];outer 5\nouter 20\n");
}

Test(pprof, a_delta_draws_its_growth_and_states_the_rest) {
    write_file("profile", SPAN(PPROF "\x12\x0f\x08\x02\x10\x01\x10\xf9\xff\xff\xff\xff\xff\xff\xff\xff\x01"));
    struct result result = run("flamec profile");
    expect_contains(result.out, "all (25 ns,");
    expect_contains(result.out, "negative, by 7 ns");
    expect_contains(result.err, "negative");
}

Test(pprof, negative_values_cancel_those_of_the_same_stack) {
    write_file("profile", SPAN(PPROF "\x12\x0f\x08\x01\x10\x00\x10\xf9\xff\xff\xff\xff\xff\xff\xff\xff\x01"));
    cr_expect_str_eq(output_of(run("flamec -f folded profile")), "[app];outer;in:ner 5\nouter;in:ner 13\n");
}

// The added sample has the labels cpu=outer and count=42.
Test(pprof, labels_counts_lines_and_modules) {
    write_file(
        "profile",
        SPAN(PPROF "\x12\x12\x08\x02\x10\x03\x10\x09\x1a\x04\x08\x03\x10\x06\x1a\x04\x08\x02\x18\x2a"));
    cr_expect_str_eq(output_of(run("flamec -f folded --where cpu=outer --group-by count profile")),
                     "42;[app] 9\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --where cpu=outer --weight count profile")),
                     "[app] 3\n");
    expect_contains(output_of(run("flamec -f folded --granularity line profile")), "\nouter;in:ner:9 20\n");
    expect_contains(output_of(run("flamec -f folded --granularity module profile")), "app 9\n");
}

#define NODES                                                                                                \
    "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[7,3]},\n"               \
    " {\"id\":7,\"callFrame\":{\"functionName\":\"caf\\u00e9\"},\"hitCount\":99,\"children\":[2]},\n"        \
    " {\"id\":2,\"callFrame\":{\"functionName\":\"\",\"url\":\"file:///a/b.js\",\"lineNumber\":4}},\n"       \
    " {\"id\":3,\"callFrame\":{\"functionName\":\"\",\"url\":\"\"}}], \"startTime\": 5,"

// The samples are taken at 6, 4, 7 and 11 µs.
Test(cpuprofile, a_sample_weighs_the_time_to_the_next) {
    const char *profile = NODES "\"samples\":[2, 3,2,7], \"timeDeltas\":[1,-2,3,4], \"endTime\":14}\n";
    expect_folded(profile, "", "(anonymous) 2000\ncafé 3000\ncafé;(anonymous b.js:5) 5000\n");
    expect_folded(profile, "--weight count", "(anonymous) 1\ncafé 1\ncafé;(anonymous b.js:5) 2\n");
    expect_folded(
        profile, "--flamechart",
        "(anonymous) 2000\ncafé;(anonymous b.js:5) 1000\ncafé;(anonymous b.js:5) 4000\ncafé 3000\n");
    expect_folded(profile, "--start 4us --end 8us", "café 1000\ncafé;(anonymous b.js:5) 3000\n");
    expect_failure(run_on(NODES "\"samples\":[2,3], \"timeDeltas\":[1]}", ""), 1, "timeDeltas for only 1");
    expect_failure(run_on(profile, "--start 1"), 2, "between --start and --end");
    expect_failure(run_on(NODES "\"samples\":[2,", ""), 1, "truncated");
    expect_failure(run_on(NODES "\"samples\":[9]}", ""), 1, "node is missing");
    expect_failure(run_on("{\"nodes\":[{\"id\":1,\"callFrame\":{},\"children\":[1]}],\"samples\":[1]}", ""),
                   1, "its own ancestor");
}

Test(cpuprofile, hits_serve_where_there_are_no_samples) {
    expect_folded(NODES "\"endTime\":104}", "", "café 99\n");
    expect_folded(NODES "\"samples\":[3]}", "", "(anonymous) 1\n");
}

Test(cpuprofile, functions_of_one_name_in_two_files_stay_apart) {
    expect_folded(
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"f\",\"url\":\"file:///x/a.js\"}},"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"f\",\"url\":\"file:///y/a.js\",\"lineNumber\":6}}],"
        "\"samples\":[1,2,2]}",
        "", "f (x/a.js:1) 1\nf (y/a.js:7) 2\n");
}

Test(cpuprofile, the_old_layout_nests_its_nodes) {
    expect_folded(
        "{\"head\":{\"functionName\":\"(root)\",\"hitCount\":0,\"children\":[{\"functionName\":\"a\","
        "\"children\":[{\"functionName\":\"b\",\"id\":3}],\"id\":2},{\"functionName\":\"\",\"url\":\"c.js\","
        "\"lineNumber\":4,\"id\":4,\"children\":[]}],\"id\":1},\"startTime\":7,\"endTime\":7,"
        "\"samples\":[3,2,4],\"timestamps\":[7000000,7000001,7000003]}",
        "", "(anonymous c.js:4) 1000\na 2000\na;b 1000\n");
}
