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
