#include "support.h"

static void write_sides(void) {
    write_file("before", SPAN("app;db;read 50\napp;db;write 50\napp;cache;get 40\napp;idle 60\n"));
    write_file("after", SPAN("app;db;read 150\napp;db;write 25\napp;idle 60\napp;new 15\n"));
}

Test(diff, lists_both_sides_of_every_stack) {
    write_sides();
    cr_expect_str_eq(
        output_of(run("flamec --diff before after -f diff")),
        "app;cache;get 40 0\napp;db;read 50 150\napp;db;write 50 25\napp;idle 60 60\napp;new 0 15\n");
    cr_expect_str_eq(output_of(run("flamec --diff before after -f diff | flamec")),
                     output_of(run("flamec --diff before after")));
    expect_failure(run("flamec -f diff after"), 1, "needs two sides");
}

Test(diff, fills_and_titles_follow_own_change) {
    write_sides();
    struct result result = run("flamec --diff before after");
    cr_expect_str_eq(rect_attribute(result, "read (150 samples, 60.00%; +40.00%)", "fill"), "rgb(255,0,0)");
    cr_expect_str_eq(rect_attribute(result, "write (25 samples, 10.00%; -10.00%)", "fill"),
                     "rgb(157,157,255)");
    cr_expect_str_eq(rect_attribute(result, "db (175 samples, 70.00%; 0.00%)", "fill"), "rgb(255,255,255)");
    struct result negated = run("flamec --diff before after --negate --factor 0.001");
    cr_expect_str_eq(rect_attribute(negated, "read (0.15 samples, 60.00%; -40.00%)", "fill"), "rgb(0,0,255)");
}

Test(diff, reversed_only_the_first_row_has_a_change_of_its_own) {
    const char *stacks = "main;a;hot 10 60\nmain;b;hot 10 40\n";
    struct result result = run_on(stacks, "--reverse");
    cr_expect_str_eq(rect_attribute(result, "hot (100 samples, 100.00%; +80.00%)", "fill"), "rgb(255,0,0)");
    cr_expect_str_eq(rect_attribute(result, "main (60 samples, 60.00%; 0.00%)", "fill"), "rgb(255,255,255)");
    const char *json = output_of(run_on(stacks, "--reverse -f json"));
    cr_expect(strstr(json, "\"hot\",\"value\":100,\"before\":20,\"delta\":80,"));
    cr_expect(strstr(json, "\"main\",\"value\":60,\"before\":10,\"delta\":0,"));
}

// The root, 1,000 px wide, went from 100 to 200: half of it is new. `b` went from 80 to 40.
Test(diff, bars_show_the_change_in_totals) {
    struct result result = run_on("a 20 160\nb 80 40\n", "--width 1020 --inverted");
    cr_expect_str_eq(xpath(result, "//s:path[@stroke='#b2182b']/@d"), "m100 0h5000m-5000 1h7000");
    cr_expect_str_eq(xpath(result, "//s:path[@stroke='#2166ac']/@d"), "m8100 1h1000");
}

Test(diff, the_picture_says_what_was_removed) {
    write_sides();
    struct result result = run("flamec --diff before after");
    cr_expect_str_eq(xpath(result, "//*[@class='caption'][1]"),
                     "Before: 200 samples. After: 250 samples (+25.00%).");
    cr_expect_str_eq(xpath(result, "//*[@class='caption'][2]"),
                     "Removed, so without width here: 40 samples, 20.00% of before, in app > cache (40).");
    cr_expect_str_eq(xpath(result, "normalize-space(//*[@class='legend'])"),
                     "self grew self shrank total grew total shrank");
}

Test(diff, normalize_uses_the_unfiltered_totals_and_loses_no_stack) {
    write_sides();
    cr_expect_str_eq(output_of(run("flamec --diff before after --normalize --include db -f diff")),
                     "app;db;read 62.5 150\napp;db;write 62.5 25\n");
    cr_expect_str_eq(output_of(run_on("a 1 0\nb 2 1\n", "--normalize -f diff")), "a 0.333 0\nb 0.667 1\n");
    expect_contains(output_of(run_on("a 1 1\nb 1 0\nc 1 0\n", "--normalize -f top")),
                    "Before: 1 samples. After: 1 samples");
    cr_expect_str_eq(output_of(run_on("a 1000000 0\nb 2000000 1000000\n", "--normalize -f diff")),
                     "a 333333 0\nb 666667 1000000\n");
}

Test(diff, sides_may_have_different_formats_but_not_units) {
    write_sides();
    write_file("perf", SPAN("app 1 1.0: 7 cpu-clock:\n\t1 idle (/app)\n"));
    expect_failure(run("flamec --diff before perf"), 1, "different units");
    cr_expect_str_eq(output_of(run("flamec before > old.svg; flamec --weight count perf > new.svg\n"
                                   "flamec --diff old.svg new.svg --include idle -f diff")),
                     "app;idle 60 1\n");
    expect_failure(run("flamec --diff missing after"), 1, "missing");
    expect_failure(run("flamec --diff before after --flamechart"), 1, "flame chart");
}

Test(diff, top_lists_the_biggest_movers) {
    write_sides();
    const char *rows = output_of(
        run("flamec --diff before after -f top | sed '1,/function$/d' | awk 'NF == 7 {print $1, $5, $7}'"));
    cr_expect_str_eq(
        rows, "+100 +100 read\n-40 -40 get\n-25 -25 write\n+15 +15 new\n0 +75 db\n0 +50 app\n0 -40 cache\n");
}

// The share and the name of each cause.
static const char *causes_of(const char *stacks) {
    write_file("input", span_of(stacks));
    return output_of(run(
        "flamec -f top input | sed -n '/cause$/,/^$/p' | awk 'NF > 3 && NR > 1 {$2 = $3 = \"\"; print}'"));
}

Test(diff, the_cause_is_neither_an_ancestor_nor_a_scattered_leaf) {
    cr_expect_str_eq(
        causes_of("main;serve;find;memcmp 200 5\nmain;serve;find;next 120 0\nmain;serve;find 80 15\n"
                  "main;serve;draw 500 500\nmain;load;memcmp 100 100\n"),
        "-38.00%   find (in serve)\n");
    cr_expect_str_eq(causes_of("main;a;b;c;leaf 100 200\nmain;a;b;other 100 100\nmain;rest 800 800\n"),
                     "+10.00%   leaf (in c)\n");
}

Test(diff, a_library_that_only_passes_a_change_on_is_not_its_cause) {
    cr_expect_str_eq(
        causes_of("main;lookup;std::find;std::equal;memcmp 300 0\nmain;lookup;std::find;std::equal 150 0\n"
                  "main;lookup 5 20\nmain;rest 545 545\n"),
        "-43.50%   lookup (in main)\n");
    cr_expect_str_eq(causes_of("main;parse;std::copy;memcpy 100 300\nmain;rest 900 900\n"),
                     "+20.00%   memcpy (in parse)\n");
}

Test(diff, a_function_with_many_callers_is_one_cause) {
    cr_expect_str_eq(causes_of("main;a;log 10 60\nmain;b;log 10 60\nmain;c;log 10 60\nmain;a 300 300\nmain;b "
                               "300 300\nmain;c 370 370\n"),
                     "+15.00%   log\n");
}

Test(diff, separate_causes_are_each_named_though_they_cancel) {
    cr_expect_str_eq(causes_of("main;a 400 700\nmain;b 400 650\nmain;c 200 200\n"),
                     "+30.00%   a (in main)\n+25.00%   b (in main)\n");
    cr_expect_str_eq(causes_of("main;a;copy 100 300\nmain;b;copy 300 100\nmain;c 600 600\n"),
                     "+20.00%   a (in main)\n-20.00%   b (in main)\n");
}

Test(diff, rank_orders_by_self_or_total) {
    const char *stacks = "main;a;x 1 5\nmain;a;y 1 4\nmain;b 9 3\n";
    write_file("input", span_of(stacks));
    cr_expect_str_eq(output_of(run("flamec input -f csv | cut -d, -f1 | sed -n 2p")), "\"b\"\n");
    cr_expect_str_eq(output_of(run("flamec input -f csv --rank total | cut -d, -f1 | sed -n 2p")), "\"a\"\n");
    expect_failure(run("flamec input --rank name"), 1, "self or total");
}

Test(diff, per_divides_each_side_by_its_work) {
    cr_expect_str_eq(output_of(run_on("a 100 300\nb 1 0\n", "--per 1000,1500 -f diff")),
                     "a 0.1 0.2\nb 0.001 0\n");
    cr_expect_str_eq(output_of(run_on("a 100 300\n", "--per 0.5,2.5 -f diff")), "a 200 120\n");
    expect_failure(run_on("a 1 2\n", "--per 10"), 1, "two numbers");
    expect_failure(run_on("a 1 2\n", "--per 1,2 --normalize"), 1, "give one");
    expect_failure(run_on("a 1\n", "--per 1,2"), 1, "--per needs two sides");
}

Test(diff, fail_above_writes_and_then_names_what_grew) {
    write_sides();
    struct result result = run("flamec --diff before after --fail-above 30%% -o out.svg");
    expect_failure(result, 3, "more than 30% of the whole before: read +50.00%; db +37.50%.");
    expect_contains(read_file("out.svg").at, "</svg>");
    expect_failure(run("flamec --diff before after --fail-above 20%% -f diff"), 3, "the whole +25.00%; read");
    cr_expect_eq(run("flamec --diff before after --fail-above 50%%").status, 0);
    cr_expect_eq(run("flamec --diff before after --fail-above 30%% --negate --reverse").status, 0);
    expect_failure(run("flamec after --fail-above 1%%"), 1, "needs two sides");
    expect_failure(run("flamec --diff before after --fail-above 0.05"), 1, "such as 2%");
}

Test(diff, markdown_is_short_and_keeps_names_as_text) {
    struct result result =
        run_on("m;a|`b`<i> 10 30\nm;same 90 90\n", "-f markdown --fail-above 5% --title '@all *x*'");
    cr_expect_eq(result.status, 3);
    expect_contains(
        result.out,
        "### `@all` `*x*` (120 samples)\n\n**Failed.** What grew by more than 5% of the whole before: "
        "the whole +20.00%; `` a|`b`<i> `` +20.00%; `m` +20.00%.\n");
    expect_contains(result.out, "| `` a\\|`b`<i> `` in `m` | 10 | 30 | +20.00% |\n");
    expect_lacks(result.out, "same");
    write_file("plain", SPAN("m;a 3\nm;b 1\n"));
    cr_expect_str_eq(
        output_of(run("flamec plain -o out.md && cat out.md")),
        "### Hot functions (4 samples)\n\n| Function | Self | % | Total | % |\n|---|--:|--:|--:|--:|\n"
        "| `a` | 3 | 75.00% | 3 | 75.00% |\n| `b` | 1 | 25.00% | 1 | 25.00% |\n| `m` | 0 | 0.00% | 4 | "
        "100.00% |\n");
}
