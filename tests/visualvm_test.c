#include "support.h"

#define HEADER "\"Name\",\"Total Time\",\"Total Time (CPU)\",\"Hits\"\n"

// The children of main exceed it, as they may.
#define SHOP                                                                                                 \
    HEADER "\"main\",\"1,500 ms (-0%)\",\"700 ms (-0%)\",\"1\"\n"                                            \
           "\" a.Shop.main ()\",\"1,500 ms (-0%)\",\"700 ms (-0%)\",\"1\"\n"                                 \
           "\"  a.Shop.nap ()\",\"1,200 ms (-0%)\",\"0.0 ms (0%)\",\"1,058\"\n"                              \
           "\"  Self time\",\"20.5 ms (-0%)\",\"10.5 ms (-0%)\",\"1\"\n"                                     \
           "\"  a.Shop.<init> ()\",\"290 ms (-0%)\",\"280 ms (-0%)\",\"7\"\n"
#define SHOP_WALL                                                                                            \
    "main;a.Shop.main 20.5\nmain;a.Shop.main;a.Shop.<init> 290\nmain;a.Shop.main;a.Shop.nap 1200\n"
#define SHOP_CPU "main;a.Shop.main 10.5\nmain;a.Shop.main;a.Shop.<init> 280\n"

static const char *folded(const char *arguments) {
    return output_of(run("flamec -f folded %s", arguments));
}

static const char *one_row(const char *time) {
    struct buffer text = {0};
    buffer_printf(&text, "\"Name\",\"Total Time\"\n\"a.B.c ()\",\"%s\"\n", time);
    return keep(&text);
}

Test(visualvm, a_method_weighs_its_self_time_and_a_leaf_its_total) {
    expect_folded(SHOP, "", SHOP_WALL);
    expect_folded(SHOP, "--weight cpu", SHOP_CPU);
    expect_folded(SHOP, "--event cpu", SHOP_CPU);
    expect_folded(SHOP, "--event wall --threads", SHOP_WALL);
}

Test(visualvm, counts_are_each_rows_own) {
    expect_folded(SHOP, "--weight count",
                  "main;a.Shop.main 1\nmain;a.Shop.main;a.Shop.<init> 7\nmain;a.Shop.main;a.Shop.nap 1058\n");
}

Test(visualvm, the_graph_says_what_it_measures) {
    const char *svg = output_of(run_on(SHOP, ""));
    expect_contains(svg, "Flame Graph: wall time");
    expect_contains(svg, "all (1,510.5 ms, 100%)");
    expect_contains(output_of(run_on(SHOP, "--weight cpu")), "Flame Graph: CPU time");
    expect_contains(output_of(run_on(SHOP, "--weight count")), "all (1,066 hits, 100%)");
    expect_contains(output_of(run_on("Name,Total Time,Invocations\na.B.c (),1 ms,4\n", "--weight count")),
                    "all (4 calls, 100%)");
}

Test(visualvm, times_read_the_same_in_every_locale) {
    static const struct {
        const char *cell, *expected;
    } cases[] = {
        {"22,016 ms (-0%)", "a.B.c 22016\n"},
        {"22.016 ms (-0\u00a0%)", "a.B.c 22016\n"},
        {"22\u202f016 ms (-0\u202f%)", "a.B.c 22016\n"},
        {"22\u00a0016\u00a0ms (\u22120\u00a0%)", "a.B.c 22016\n"},
        {"22\u2019016 ms", "a.B.c 22016\n"},
        {"22'016 ms", "a.B.c 22016\n"},
        {"22 016ms", "a.B.c 22016\n"},
        {"22016 ms", "a.B.c 22016\n"},
        {"1,22,016 ms", "a.B.c 122016\n"},
        {"1.234.567 ms", "a.B.c 1234567\n"},
        {"1,234.567 ms", "a.B.c 1234.567\n"},
        {"97.8 ms", "a.B.c 97.8\n"},
        {"97,8 ms", "a.B.c 97.8\n"},
        {"1.236 ms", "a.B.c 1236\n"},
        {"0.180 ms", "a.B.c 0.18\n"},
        {"0,022 ms", "a.B.c 0.022\n"},
        {"1,90 ms", "a.B.c 1.9\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_folded(one_row(cases[i].cell), "", cases[i].expected);
}

Test(visualvm, a_lone_decimal_between_1_and_10_ms_is_hundredths) {
    expect_folded(one_row("1.6 ms"), "", "a.B.c 1.06\n");
    expect_folded(one_row("1.60 ms"), "", "a.B.c 1.6\n");
    expect_folded(one_row("10.6 ms"), "", "a.B.c 10.6\n");
    expect_folded(one_row("0.6 ms"), "", "a.B.c 0.6\n");
}

Test(visualvm, a_doubtful_number_is_refused) {
    static const char *const cells[] = {"1.236",    "12 s",    "1,2,3 ms", "1,234,5 ms",
                                        "12 34 ms", "2.2E+07", "n/a"};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        expect_failure(run_on(one_row(cells[i]), ""), 1, "line 2: '");
    expect_failure(run_on(one_row("99999999999999999999999 ms"), ""), 1, "too large");
    expect_failure(run_on("Name;Total Time;Hits\na;1 ms;1,15\n", "--weight count"), 1,
                   "'1,15' is not a whole number");
}

Test(visualvm, spreadsheets_and_column_order_make_no_difference) {
    static const char *const files[] = {
        "Name,Total Time\nt,\"1,005 ms\"\n a.B.c (),\"1,005 ms\"\n",
        "\xef\xbb\xbfMy run;;\r\n;;\r\nName;Total Time;\r\nt;1.005 ms;\r\n;;\r\n a.B.c ();1.005 ms;\r\n",
        "sep=\t\nNAME\ttotal time\nt\t1,005 ms\n a.B.c ()\t1,005 ms",
        "Hits,Name,Total Time\n1,t,1005 ms\n1, a.B.c (),1005 ms\n",
        "\"Total Time\", \"Name\"\n\"1,005 ms\", \"t\"\n\"1,005 ms\", \"    a.B.c ()\"\n",
        "Name,Note,Total Time\nt,,1005 ms\n a.B.c (),\"slow, \"\"very\"\"\",1005 ms\n",
        "\"t\", \"1,005 ms (100.0%)\"\n\"  a.B.c(B.java:3)\", \"1,005 ms (100.0%)\"\n",
        "Name,Total Time\nt,5 ms\n a.B.c (),1000 ms\n\xef\xbb\xbfTotal Time;Name\n5 ms;t\n5 ms; a.B.c ()\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_folded(files[i], "", "t;a.B.c 1005\n");
}

Test(visualvm, quotes_in_names_are_doubled_or_not) {
    static const char *const names[][2] = {
        {"say \"hi\" now", "say \"hi\" now"},
        {"say \"hi\"", "say \"hi\""},
        {"\"hi\" there", "\"hi\" there"},
        {"a\",\"b", "a\",\"b"},
        {"5\" disk", "5\" disk"},
        {"say \"\"hi\"\"", "say \"hi\""},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer text = {0}, expected = {0};
        buffer_printf(&text,
                      "\"Hits\",\"Name\",\"Total Time\"\n\"1\",\"%s\",\"2 ms\"\n\"1\",\" f ()\",\"2 ms\"\n",
                      names[i][0]);
        buffer_printf(&expected, "%s;f 2\n", names[i][1]);
        expect_folded(keep(&text), "", keep(&expected));
    }
}

Test(visualvm, a_thread_keeps_its_brackets_and_a_top_method_does_not) {
    expect_folded("Name,Total Time\nRMI; x (0),5 ms\n a.B.c (),4 ms\n", "", "RMI: x(0);a.B.c 4\n");
    const char *merged = "Name,Total Time\na.B.run (),5 ms\n a.B.c (),4 ms\n Self time,1 ms\n";
    expect_folded(merged, "", "a.B.run 1\na.B.run;a.B.c 4\n");
    expect_contains(run_on(merged, "--threads").err, "threads were merged");
}

Test(visualvm, lambdas_lose_their_numbers_and_add_up) {
    expect_folded("Name,Total Time\nt,9 ms\n a.B$$Lambda$2.0x00007f82bc000c28.run (),4 ms\n"
                  " a.B$$Lambda$7/1234.run (),3 ms\n a.B$$Lambda$2.0x00007f82bc000c28,2 ms\n",
                  "", "t;a.B$$Lambda 2\nt;a.B$$Lambda.run 7\n");
}

Test(visualvm, filtered_rows_are_their_total_less_their_callees) {
    expect_folded("Name,Total Time\nt,90 ms\n Filtered out,90 ms\n  a.B.c (),30 ms\n   Filtered out,31 ms\n"
                  "  Self time,1 ms\n",
                  "", "t;Filtered out 60\nt;Filtered out;a.B.c;Filtered out 31\n");
}

Test(visualvm, lines_and_signatures_where_the_file_has_them) {
    const char *typed = "Name,Total Time\na.B.c(B.java:12),4 ms\n";
    expect_folded(typed, "--lines", "a.B.c:12 4\n");
    expect_contains(run_on(typed, "--signatures").err, "--signatures has no effect");
    const char *overloads =
        "Name,Total Time,Invocations\n\"a.B.c (int, String[])\",4 ms,1\na.B.c (),3 ms,1\n";
    expect_folded(overloads, "", "a.B.c 7\n");
    expect_folded(overloads, "--signatures", "a.B.c() 3\na.B.c(int, String[]) 4\n");
    struct result sampled = run_on(SHOP, "-f folded --signatures --lines");
    cr_expect_str_eq(sampled.out, SHOP_WALL);
    expect_contains(sampled.err, "--lines has no effect");
}

Test(visualvm, the_old_layout_is_in_microseconds_under_a_dummy_root) {
    expect_folded("\"Call Tree - Method\";\"Time [%]\";\"Time\";\"Samples\";\r\n"
                  "\"  All threads\";\"0.0\";\"0\";\"0\"\r\n"
                  "\"   pool (1)\";\"100.0\";\"1068\";\"1\"\r\n"
                  "\"    a.B.c()\";\"100.0\";\"1068\";\"1\"\r\n",
                  "", "pool (1);a.B.c 1.068\n");
}

#define XML_START "<?xml version=\"1.0\"?>\n<dataview name=\"Forward Calls\" type=\"tree\">\n<tree>\n"
#define NODE(name, time)                                                                                     \
    "<node>\r\n <property name=\"Total Time\" value=\"" time                                                 \
    "\" />\r\n <property name=\"Name\" value=\"" name "\" />\r\n"

Test(visualvm, xml_is_read_although_nothing_is_escaped) {
    expect_folded(XML_START NODE("a&b \" /> </node>", "9 ms")
                      NODE("a.B.<init> ()", "8 ms") "</node></node>\n"
                                                    "</tree></dataview>",
                  "", "a&b \" /> </node>;a.B.<init> 8\n");
}

Test(visualvm, appended_exports_add_up_whatever_their_columns) {
    const char *stacks = output_of(
        run("cd samples/visualvm; cat shop-forward.xml shop-legacy.xml shop-legacy.xml | flamec -f folded"));
    expect_contains(stacks, "\nmain;demo.shop.Shop.main 14853.324\n"); // 4951 and twice 4951.162
}

Test(visualvm, html_has_a_dot_for_each_level) {
    expect_folded("<html><table><tr><th>Name</th><th>Total Time</th></tr>"
                  "<tr><td><pre>a&amp;b</pre></td><td><pre>9 ms</pre></td></tr>"
                  "<tr><td><pre>.a.B.&lt;init&gt; ()</pre></td><td><pre>8 ms</pre></td></tr></table></html>",
                  "", "a&b;a.B.<init> 8\n");
}

Test(visualvm, all_exports_of_one_snapshot_agree) {
    static const char *const groups[][2] = {{"shop-forward.csv", "shop-forward.xml"},
                                            {"shop-forward.csv", "shop-forward.html"},
                                            {"shop-forward.csv", "shop-forward-fr.csv"},
                                            {"shop-forward.csv", "shop-spreadsheet-de.csv"},
                                            {"shop.nps", "shop-legacy.csv"},
                                            {"shop.nps", "shop-legacy.xml"},
                                            {"shop.nps", "shop-legacy.html"}};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        output_of(run("cd samples/visualvm; for weight in '' --weight=cpu --weight=count; do "
                      "a=$(flamec -f folded $weight %s) && b=$(cat %s | flamec -f folded $weight) && "
                      "test \"$a\" = \"$b\" || exit 1; done",
                      groups[i][0], groups[i][1]));
    expect_contains(folded("samples/visualvm/shop-forward.csv"), "\nmain;demo.shop.Shop.main 4951\n");
}

Test(visualvm, views_without_stacks_are_refused_by_name) {
    static const char *const files[][2] = {
        {"\"Name\",\"Self Time\",\"Total Time\"\n\"a ()\",\"1 ms\",\"1 ms\"\n", "Hot Spots"},
        {"\"Hot Spots - Method\",\"Self time [%]\",\"Self time\",\n", "Hot Spots"},
        {"<dataview name=\"Hot Spots\" type=\"table\">\n", "Hot Spots"},
        {"Name,Total Time\nt,2 ms\n a (),2 ms\n  b (),2 ms\n", "Reverse Calls"},
        {"\"Back Traces - Method\",\"Time\"\n", "Reverse Calls"},
        {"<html><title>Reverse Calls</title><th>Name</th><th>Total Time</th>", "Reverse Calls"},
        {"Name,Total Time\nt,+0.0 ms\n", "comparison"},
        {"Name,Total Time\nt,\u22125 ms\n", "comparison"},
        {"\"Name\",\"Live Bytes\",\"Live Objects\"\n", "memory"},
        {"<dataview name=\"Heap\"><thead><th><![CDATA[Name]]></th><th><![CDATA[Live Bytes]]></th></thead>",
         "memory"},
        {"Total Time,Total Time (CPU)\n1 ms,1 ms\n", "without the columns Name"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct result result = run_on(files[i][0], "");
        expect_failure(result, 1, files[i][1]);
        expect_contains(result.err, "Forward Calls");
    }
}

Test(visualvm, a_missing_column_or_unknown_event_is_an_error) {
    expect_failure(run_on(one_row("1 ms"), "--weight cpu"), 1, "no CPU times");
    expect_failure(run_on(one_row("1 ms"), "--weight count"), 1, "no event counts");
    expect_failure(run_on("Name,Total Time (CPU)\na,1 ms\n", ""), 1, "give --weight cpu");
    expect_failure(run_on(SHOP, "--event alloc"), 1, "no event 'alloc'");
    expect_failure(run_on(SHOP, "--event wall --weight cpu"), 1, "cannot go with --event wall");
    expect_failure(run_on(SHOP, "--flamechart"), 1, "time order");
    expect_failure(run_on(HEADER, ""), 2, "no rows");
}

Test(visualvm, damage_that_would_bend_the_tree_is_an_error) {
    expect_failure(run_on(SHOP "\"  a.Shop.x ()\",\"1,2", ""), 1, "line 7: a quote is not closed");
    expect_failure(run_on("Name,Total Time\nt,1,005 ms\n", ""), 1, "line 2: the cells do not fit");
    expect_failure(run_on("Name,Total Time\na (),2 ms\nSelf time,2 ms\n", ""), 1, "trimmed");
    expect_failure(run_on("Name,Total Time\n t,2 ms\nu,2 ms\n", ""), 1, "line 3: 'u' is indented less");
    expect_failure(run_on("t,2 ms (9%),1 ms (9%)\n", ""), 1, "no header");
    expect_failure(run_on(XML_START NODE("t", "9 ms") "</node>", ""), 1, "truncated");
    expect_failure(run_on(XML_START NODE("t", "9 ms") NODE("f", "x") "</node>", ""), 1, "line 10: 'x'");
    expect_failure(run("head -c 9000 samples/visualvm/shop-legacy.html | flamec"), 1, "truncated");
}

Test(visualvm, sums_notes_and_lost_rows_get_a_warning) {
    struct result summed = run_on(SHOP "Total,\"3,010 ms\"\nChecked by Kim\n", "-f folded");
    cr_expect_str_eq(summed.out, SHOP_WALL);
    expect_contains(summed.err, "skipped 2 lines");
    expect_contains(run("head -n 9 samples/visualvm/shop-forward.csv | flamec").err, "missing or moved");
}

Test(visualvm, folded_stacks_are_not_taken_for_an_export) {
    static const char *const files[] = {"Name;Total Time;x 5\n",
                                        "\"Name\",\"Total Time\",x;y 5\n",
                                        "<html>;<th>Name</th> 5\n",
                                        "<dataview;node 5\n",
                                        "NPSS;x 5\n",
                                        "nBpRoFiLeR;x 5\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_folded(files[i], "", files[i]);
}

Test(visualvm, depth_takes_no_stack_and_cells_cross_reads) {
    struct buffer xml = {0};
    buffer_add_string(&xml, XML_START);
    buffer_repeat(&xml, NODE("f ()", "2 ms"), 100000);
    buffer_repeat(&xml, "</node>", 100000);
    buffer_add_string(&xml, "</tree></dataview>");
    const char *info = output_of(run_on(keep(&xml), "-f info"));
    expect_contains(info, " 100,000\n");
    expect_contains(info, " 2 ms\n");
}

Test(visualvm, lines_outside_the_cells_are_reported) {
    expect_contains(run("sed '40a warning: low memory' samples/visualvm/shop-forward.xml | flamec").err,
                    "skipped 1 line; the first is line 41");
    expect_contains(run("(cat samples/visualvm/shop-forward.html; echo; echo 'a;b 1') | flamec").err,
                    "skipped 1 line");
    expect_contains(run("(echo 'a;b 1'; cat samples/visualvm/shop-forward.csv) | flamec").err,
                    "skipped 1 line");
}

Test(visualvm, a_row_that_is_cut_and_data_after_the_last_tag_are_reported) {
    expect_contains(run("head -c 10413 samples/visualvm/shop-spreadsheet-de.csv | flamec").err,
                    "in the middle");
    expect_contains(run("(cat samples/visualvm/shop-legacy.xml; printf '{}') | flamec").err,
                    "skipped 1 line");
}
