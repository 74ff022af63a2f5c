// The text writers. `walk` recurses, so its total is 70, not 130.
#include "support.h"

#define STACKS "main;run;walk;walk;leaf 60\nmain;run;walk 10\nmain;save 29.9\nmain;tiny 0.1\n"

Test(writers, top_counts_recursion_once) {
    cr_expect_str_eq(output_of(run_on(STACKS, "-f top")),
                     "Hot functions (100 samples)\n"
                     "\n"
                     "  self     self%   total    total%  function\n"
                     "    60    60.00%      60    60.00%  leaf\n"
                     "  29.9    29.90%    29.9    29.90%  save\n"
                     "    10    10.00%      70    70.00%  walk\n"
                     "     0     0.00%     100   100.00%  main\n"
                     "     0     0.00%      70    70.00%  run\n"
                     "\n"
                     "Left out: 1 function with a total under 0.50%, holding 0.10% of the weight. --minwidth "
                     "0% shows all.\n");
    expect_contains(output_of(run("flamec -f top --minwidth 0%% input")), "0.10%  tiny\n");
    cr_expect_str_eq(output_of(run("flamec --reverse input | flamec -f top")),
                     output_of(run("flamec -f top input")));
}

Test(writers, tree_joins_chains) {
    cr_expect_str_eq(
        output_of(run_on(STACKS, "-f tree")),
        "Call tree (100 samples)\n"
        "\n"
        " total    total%     self%  function > callee\n"
        "   100   100.00%     0.00%  main\n"
        "    70    70.00%    10.00%    run > walk\n"
        "    60    60.00%    60.00%      walk > leaf\n"
        "  29.9    29.90%    29.90%    save\n"
        "\n"
        "Left out: 1 branch under 0.50%, holding 0.10% of the weight. --minwidth 0% shows all.\n");
    expect_contains(output_of(run("flamec -f tree --reverse input")),
                    "    60    60.00%  leaf < walk < walk < run < main\n"
                    "  29.9    29.90%  save < main\n");
}

#define MARKED "main;f_[j];f_[i];read_[k] 4\nmain;f_[0];read 2\nmain;f_[1] 1\nJS:~g a.js:1;JS:*g a.js:1 3\n"

Test(writers, a_function_is_one_whatever_its_marks) {
    cr_expect_str_eq(output_of(run_on(MARKED, "-f csv")),
                     "function,self,self_percent,total,total_percent,unit\n"
                     "\"read_[k]\",4,40,4,40,\"samples\"\n"
                     "\"JS:g a.js:1\",3,30,3,30,\"samples\"\n"
                     "\"read\",2,20,2,20,\"samples\"\n"
                     "\"f\",1,10,7,70,\"samples\"\n"
                     "\"main\",0,0,7,70,\"samples\"\n");
    expect_contains(output_of(run("flamec -f top input")), "10.00%      7    70.00%  f\n");
    expect_contains(output_of(run("flamec -f dot input")), "n0 [label=\"f\\ntotal 70.00%\\nself 10.00%\"");
    expect_folded(MARKED, "--fold-recursion --exclude '^read$'", "JS:~g a.js:1 3\nmain;f_[1] 1\n");
    expect_folded(MARKED, "--fold-recursion --include 'read_'", "main;f_[j];read_[k] 4\n");
    expect_folded(MARKED, "--include '^JS:g '", "JS:~g a.js:1;JS:*g a.js:1 3\n");
}

Test(writers, reports_use_human_units) {
    write_file("input", SPAN("a 326266905158\nb 4500000000\nb;c 2000000\nb;d 7\n"));
    const char *times = output_of(run("flamec -f top --minwidth 0%% --countname ns input"));
    expect_contains(times, "Hot functions (330.77 s)\n");
    expect_contains(times, "\n  326.27 s    98.64%    326.27 s    98.64%  a\n");
    expect_contains(times, "\n   2.00 ms     0.00%     2.00 ms     0.00%  c\n      7 ns ");
    expect_contains(output_of(run("flamec -f tree --countname bytes input")), " 4.19 GiB     1.36%");
    const char *cycles = output_of(run("flamec -f top --countname cycles input"));
    expect_contains(cycles, "(330.77G cycles)\n");
    expect_contains(cycles, "\n   4.50G     1.36%");
    expect_contains(output_of(run("flamec -f csv --countname ns input")), "\"a\",326266905158,98.6389,");
}

#define LONG_NAME "org.example.orders.persistence.OrderRepository.findOpenOrders"

Test(writers, reports_fit_a_width_and_are_whole_in_a_pipe) {
    write_file("input", SPAN("main;" LONG_NAME ";" LONG_NAME "Slowly 1000\nx 1\n"));
    expect_contains(output_of(run("COLUMNS=40 flamec -f top input")), "  " LONG_NAME "\n");
    expect_contains(output_of(run("COLUMNS=40 flamec -f tree input")),
                    "main > " LONG_NAME " > " LONG_NAME "Slowly\n");
    expect_contains(output_of(run("flamec -f top --width 70 input")), "%  OrderRepository.findOpenOrders\n");
    cr_expect_str_eq(
        output_of(run("flamec -f tree --width 70 input")),
        "Call tree (1,001 samples)\n\n"
        " total    total%     self%  function > callee\n"
        " 1,000    99.90%    99.90%  main > OrderRepository.findOpenOrders\n"
        "                             > OrderRepository.findOpenOrdersSlowly\n\n"
        "Left out: 1 branch under 0.50%, holding 0.10% of the weight.\n--minwidth 0% shows all.\n");
    const char *movers = output_of(run_on(LONG_NAME " 1 5\n", "-f top --width 80"));
    expect_contains(movers, "+400.00%  OrderRepository.findOpenOrders\n");
    expect_lacks(movers, "self before");
}

Test(writers, csv_is_exact_and_safe_in_a_spreadsheet) {
    write_file("input", SPAN("=cmd|' /C calc'!A0 1 0.5\n\"a,b\";@x 1.5 9000000000000001\n"));
    cr_expect_str_eq(output_of(run("flamec input -o out.csv && cat out.csv")),
                     "function,self_before,self_after,self_change,self_change_percent,"
                     "total_before,total_after,total_change,total_change_percent,unit,"
                     "self_noise,self_verdict,total_noise,total_verdict\n"
                     "\"'@x\",1.5,9000000000000001,8999999999999999.5,360000000000000000,"
                     "1.5,9000000000000001,8999999999999999.5,360000000000000000,\"samples\",,,,\n"
                     "\"'=cmd|' /C calc'!A0\",1,0.5,-0.5,-20,1,0.5,-0.5,-20,\"samples\",,,,\n"
                     "\"\"\"a,b\"\"\",0,0,0,0,1.5,9000000000000001,8999999999999999.5,360000000000000000,"
                     "\"samples\",,,,\n");
    expect_contains(output_of(run_on("a 3 1\n", "-f csv --negate")), "\"a\",1,3,2,200,");
}

Test(writers, json_holds_totals) {
    cr_expect_str_eq(
        output_of(run_on("a;\"b\\</ 2\na;c 3.5\n", "-f json")),
        "{\"name\":\"all\",\"value\":5.5,\"children\":[{\"name\":\"a\",\"value\":5.5,\"children\":["
        "{\"name\":\"c\",\"value\":3.5,\"children\":[]},"
        "{\"name\":\"\\\"b\\\\\\u003c/\",\"value\":2,\"children\":[]}]}]}\n");
    expect_contains(output_of(run_on("a 5 2\n", "-f json")),
                    "{\"name\":\"a\",\"value\":2,\"before\":5,\"delta\":-3,");
}

Test(writers, dot_has_a_node_for_each_function_and_weighted_edges) {
    const char *graph = output_of(run_on(STACKS, "-f dot"));
    expect_contains(graph, "n2 [label=\"walk\\ntotal 70.00%\\nself 10.00%\"");
    expect_contains(graph, "n1 -> n2 [label=\" 70.00%\"");
    expect_contains(graph, "n2 -> n2 [label=\" 60.00%\"");
    expect_contains(graph, "Left out: 1 function");
    expect_lacks(graph, "tiny");
    expect_contains(output_of(run_on("a;b;a;b;a 1\n", "-f dot")), "n0 -> n1 [label=\" 100.00%\"");
    expect_contains(output_of(run_on("x\"];\\N&lt; 1\n", "-f dot")), "[label=\"x\\\"]\\ntotal");
    expect_contains(output_of(run("flamec -f dot input")), "[label=\"\\\\N&amp;lt\\ntotal");
}

Test(writers, graphviz_reads_the_call_graph) {
    write_file("input", SPAN("main;\"q\\N&lt -> {x} 3\nmain;計算 1\n"));
    struct result drawn = run("flamec -f dot --title 'a\"b' input | dot -Tsvg");
    cr_expect_str_empty(drawn.err);
    cr_expect_str_eq(xpath(drawn, "//s:g[s:title='n1']/s:text[1]"), "\"q\\N&lt -> {x}");
    cr_expect_str_eq(xpath(drawn, "normalize-space(//s:g[s:title='n0->n2']/s:text)"), "25.00%");
    cr_expect_str_eq(xpath(drawn, "count(//s:g[@class='node'])"), "3");
}

Test(writers, term_aligns_wide_characters) {
    write_file("input", SPAN("main;計算 10\nmain;parse_header 9\nmain;x 1\n"));
    cr_expect_str_eq(output_of(run("COLUMNS=20 flamec -f term input")), "[計算    ][parse_…]|\n"
                                                                        "[main              ]\n"
                                                                        "[all               ]\n"
                                                                        "Flame Graph (20 samples)\n");
    expect_contains(output_of(run("COLUMNS=20 flamec -f term --inverted input")),
                    "samples)\n[all               ]\n[main ");
}

Test(writers, term_marks_changes_without_colour) {
    write_file("input", SPAN("grew 1 5\nshrank 9 5\n"));
    expect_contains(output_of(run("COLUMNS=20 flamec -f term input")), "[+grew   ][-shrank ]\n[all ");
}

Test(writers, names_send_no_escape_codes) {
    static const char *const formats[] = {"term", "top", "tree", "folded", "dot", "json", "csv"};
    write_file("\033[2J", SPAN("main;\033]0;x\001\007\xc2\x9b"
                               "2J 1\nbad\033[0m\n"));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct result result = run("flamec -f %s --title \"$(printf 't\\033c')\" ./*2J 2>&1", formats[i]);
        expect_contains(result.out, "\xef\xbf\xbd]0");
        cr_expect(!strpbrk(result.out, "\033\007") && !strstr(result.out, "\xc2\x9b"), "%s", formats[i]);
    }
}

Test(writers, info) {
    cr_expect_str_eq(output_of(run_on(STACKS, "-f info")),
                     "input:      input\n"
                     "format:     folded (folded stacks: root;child;leaf WEIGHT)\n"
                     "total:      100 samples\n"
                     "stacks:     4\n"
                     "frames:     7\n"
                     "functions:  6\n"
                     "depth:      5\n");
}

Test(writers, html_holds_the_same_svg) {
    const char *svg = strstr(output_of(run_on(STACKS, "--title '</title>&'")), "<svg");
    const char *page = output_of(run("flamec -f html --title '</title>&' input"));
    expect_contains(page, "<title>&lt;/title&gt;&amp;</title>");
    cr_expect(strstr(page, svg));
}

#define TIMED                                                                                                \
    "app 1 10.2: 1 cycles:\n\t1 a (/app)\n\napp 1 10.9: 2 cycles:\n\t1 a (/app)\n\napp 1 12.0: 4 "           \
    "cycles:\n\t2 b (/app)\n"

Test(writers, intervals) {
    const char *slices = output_of(run_on(TIMED, "-f json --interval 1s"));
    cr_expect(span_starts(span_of(slices), "{\"10\":{\"name\":\"all\",\"value\":3,"));
    expect_contains(slices, ",\"12\":{\"name\":\"all\",\"value\":4,");
    cr_expect_str_eq(output_of(run("flamec --interval 500ms -o out.svg input; for f in out*; do echo $f; "
                                   "flamec -f folded $f; done")),
                     "out-001.svg\napp;a 1\nout-002.svg\napp;a 2\nout-003.svg\napp;b 4\n");
    expect_failure(run("flamec --interval 1s input"), 1, "name the files with -o");
}
