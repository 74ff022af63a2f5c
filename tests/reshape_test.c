#include "support.h"

#define STACKS "main;parse;read 1\nmain;parse;parse;lex 2\nmain;draw;read_[k] 4\nmain 8\n"

Test(reshape, include_and_exclude_chain_like_greps) {
    expect_folded(STACKS, "--include read", "main;draw;read_[k] 4\nmain;parse;read 1\n");
    expect_folded(STACKS, "--include read --include parse", "main;parse;read 1\n");
    expect_folded(STACKS, "--exclude '^read$' --exclude '(?i)LEX'", "main 8\n");
    expect_folded(STACKS, "--include '_\\[k\\]'", "main;draw;read_[k] 4\n");
}

Test(reshape, a_pattern_matches_within_one_name) {
    expect_failure(run_on(STACKS, "--include 'main;parse'"), 1, "no stack matched --include 'main;parse'");
    expect_failure(run_on(STACKS, "--include '^all$'"), 1, "no stack matched");
    expect_failure(run_on(STACKS, "--exclude main"), 1, "dropped them all");
}

Test(reshape, focus_gives_callees_or_callers) {
    expect_folded(STACKS, "--focus parse", "parse;parse;lex 2\nparse;read 1\n");
    expect_folded(STACKS, "--focus parse --reverse", "parse;main 1\nparse;parse;main 2\n");
}

Test(reshape, hide_keeps_the_weight) {
    expect_folded(STACKS, "--hide 'main|parse'", "[no stack] 8\ndraw;read_[k] 4\nlex 2\nread 1\n");
}

Test(reshape, rename_merges_equal_frames) {
    expect_folded("a;f1 1\na;f22 2\n", "--rename 's/\\d+/N/'", "a;fN 3\n");
    expect_folded("aXaxa 1\n", "--rename 's,x,-,gi'", "a-a-a 1\n");
    expect_folded("a/b;c_[k] 1\n", "--rename 's/(.)\\/(.)/$2\\/\\1$/' --rename 's/c$/d/'", "b/a$;d_[k] 1\n");
    expect_folded("a;b_[j] 1\na;b 1\na;x;b 1\n", "--rename 's/_\\[j\\]//' --rename s/x//", "a;b 3\n");
    expect_failure(run_on(STACKS, "--rename s/a/b"), 1, "expected s/PATTERN/TEXT/");
    expect_failure(run_on(STACKS, "--rename 's/a/$3/'"), 1, "--rename 's/a/$3/'");
}

Test(reshape, java_packages) {
    const char *names = "java.lang.Thread.run;a.b.Cart$Line.add(int, java.lang.String[]);io/netty/Loop:.run;"
                        "libc.so.6;main.Run;lib/Tool.py2;ns::f 1\n";
    expect_folded(names, "--simple-names --hide py2",
                  "Thread.run;Cart$Line.add(int, String[]);Loop:.run;libc.so.6;main.Run;ns::f 1\n");
    expect_folded(
        names, "--short-packages --hide py2",
        "j.l.Thread.run;a.b.Cart$Line.add(int, j.l.String[]);i/n/Loop:.run;libc.so.6;main.Run;ns::f 1\n");
}

Test(reshape, fold_recursion_comes_after_hide_and_rename) {
    expect_folded("a;a;b;a;x;a;f1;f2 1\n", "--fold-recursion --hide x --rename 's/\\d//'", "a;b;a;f 1\n");
}

Test(reshape, no_idle_looks_at_the_leaf) {
    expect_folded("t;java.lang.Object.wait:502 1\nt;jdk.internal.misc.Unsafe.park(boolean, long) 1\n"
                  "swapper;intel_idle_[k] 1\nt;futex_wait;work 1\nt;read 1\nt;libsystem_kernel`read 1\n",
                  "--no-idle", "t;futex_wait;work 1\nt;read 1\n");
}

Test(reshape, a_chart_stays_in_order) {
    expect_folded("m;b 1\nm;x;a 2\nm;skip 3\nm;b 4\n", "--flamechart --hide x --exclude skip",
                  "m;b 1\nm;a 2\nm;b 4\n");
    struct result result = run("flamec --flamechart --exclude '^(a|skip)$' input");
    cr_expect_str_eq(rect_attribute(result, "b (5 samples", "width"), "1180");
}

Test(reshape, the_graph_says_what_share_it_shows_and_holds_only_that) {
    struct result result = run_on(STACKS, "--include parse");
    cr_expect_str_eq(xpath(result, "//*[@class='caption']"),
                     "Filtered: this shows 20.00% of the whole 15 samples.");
    cr_expect_str_eq(output_of(run("flamec --include parse input | flamec -f folded")),
                     "main;parse;parse;lex 2\nmain;parse;read 1\n");
    expect_contains(output_of(run("flamec --include parse input | flamec --include lex -f top")),
                    "13.33% of the whole 15");
}

Test(reshape, deep_recursion_goes_through_every_filter_and_writer) {
    static const char *const filters[] = {"--reverse",        "--focus b",    "--hide ^a",
                                          "--rename s/^a/c/", "--include b",  "--no-idle",
                                          "--fold-recursion", "--flamechart", "--diff deep"};
    static const char *const formats[] = {"folded", "json", "tree", "top", "term", "dot"};
    run("yes 'a;b' | head -n 50000 | tr '\\n' ';' | sed 's/$/leaf 7/' > deep");
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        expect_contains(
            output_of(run("flamec %s deep | flamec -f tree --reverse | grep -c leaf", filters[i])), "1\n");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        expect_contains(
            output_of(run("flamec -f %s deep | grep -c -e leaf -e 'past the last row'", formats[i])), "1\n");
}

#define THREADS                                                                                              \
    "acme-1 7/8 1.0: 1 cycles:\n\t1 acme_pay (/opt/shop)\n\t2 main (/opt/acme/libmain.so)\n\n"               \
    "other 7/9 2.0: 2 cycles:\n\t1 wait (/opt/shop)\n\t2 main (/opt/acme/libmain.so)\n\n"

Test(reshape, a_chart_does_not_bring_back_a_root_that_a_filter_took) {
    expect_folded(THREADS, "--flamechart --rename s/other/x/", "acme-1;main;acme_pay 1\nx;main;wait 2\n");
    expect_folded(THREADS, "--flamechart --hide other", "acme-1;main;acme_pay 1\nmain;wait 2\n");
    expect_folded(THREADS, "--flamechart --focus main", "main;acme_pay 1\nmain;wait 2\n");
}

// Returns what a graph that was made with the first options gives away to the second.
static const char *stored_then(const char *first, const char *second) {
    write_file("input", SPAN(THREADS));
    return output_of(run("flamec input %s | flamec -f folded %s", first, second));
}

Test(reshape, a_name_that_is_hidden_or_renamed_does_not_live_on_in_labels) {
    cr_expect_str_eq(stored_then("--hide acme", "--group-by thread"), "main 1\nother;other;main;wait 2\n");
    cr_expect_str_eq(stored_then("--group-by none --rename s/acme/x/", "--group-by thread,tid"),
                     "other;9;main;wait 2\nx-1;8;main;x_pay 1\n");
    cr_expect_str_eq(stored_then("--group-by none --hide acme-", "--group-by thread"),
                     "main;acme_pay 1\nother;main;wait 2\n");
}

Test(reshape, a_name_that_is_renamed_does_not_live_on_in_modules) {
    cr_expect_str_eq(stored_then("--group-by none --rename s/acme/x/", "--granularity module"),
                     "main;shop 2\nmain;x_pay 1\n");
}

Test(reshape, where_goes_by_the_labels_as_they_were_recorded) {
    expect_folded(THREADS, "--where thread=acme --rename s/acme/x/", "x-1;main;x_pay 1\n");
    const char *report = output_of(run_on(THREADS, "--where thread=^a --hide acme -f top"));
    expect_contains(report, "Only the samples where thread=^a.");
    expect_contains(report, "33.33%");
    expect_failure(run_on(THREADS, "--where thread=none --hide acme"), 1, "no sample matched --where");
}
