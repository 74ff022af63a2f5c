// Other tools' graphs, and async-profiler's text.
#include "support.h"

#define SVG(boxes) "<svg onload=\"init(evt)\" xmlns=\"http://www.w3.org/2000/svg\">\n" boxes "</svg>\n"
#define RECT(x, y, width) "<rect x=\"" #x "\" y=\"" #y "\" width=\"" #width "\""
#define BOX(caption, x, y, width) "<g><title>" caption "</title>" RECT(x, y, width) "/></g>\n"
#define ALL BOX("all (1,000 ms, 100%)", 0, 48, 100)
#define PAGE(script)                                                                                         \
    "<!DOCTYPE html>async-profiler<canvas id='canvas'></canvas><script>\n" script "</script></html>\n"

Test(graphs, three_tools_drawings_give_the_stacks_back) {
    static const char *const names[] = {"flamegraph-pl.svg", "inferno-icicle.svg", "async-profiler.html"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_str_eq(output_of(run("flamec -f folded samples/graphs/%s", names[i])),
                         "idle 5\nmain;draw<T>;a&b 20\nmain;drè;x 3\nmain;dré;it's 3\nmain;parse 5\n"
                         "main;parse;read 70\n");
        expect_contains(output_of(run("flamec samples/graphs/%s", names[i])), "self weight");
    }
}

Test(graphs, an_old_graph_is_a_side_of_a_differential) {
    write_file("old.svg",
               SPAN(SVG(BOX("all (9 samples, 100%)", 0, 48, 90) BOX("a (9 samples, 100%)", 0, 32, 90))));
    cr_expect_str_eq(output_of(run_on("a 4\n", "-f diff --diff old.svg")), "a 9 4\n");
}

Test(graphs, captions_give_the_name_and_the_unit) {
    const char *svg = SVG(ALL BOX("f (a.py:1) (2 ms, 3%) (600 ms, 60.00%)", 0, 32, 60)
                              BOX(" (400 ms, 40.00%)", 60, 32, 40));
    expect_folded(svg, "", "[unknown] 400\nf (a.py:1) (2 ms, 3%) 600\n");
    expect_contains(output_of(run_on(svg, "-f info")), "1,000 ms");
}

Test(graphs, the_oldest_have_captions_in_handlers) {
    expect_folded(
        SVG(RECT(0, 48, 90) " onmouseover=\"s('all samples (9 samples, 100%)')\"/>\n"
                            "<g onmouseover=\"s('a<b> (9 samples, 100.00%)')\">" RECT(0, 32, 90) "/></g>"),
        "", "a<b> 9\n");
}

Test(graphs, a_differential_gives_its_widths_and_says_so) {
    struct result result = run_on(SVG(ALL BOX("a (1,000 ms, 100.00%; -2.50%)", 0, 32, 100)), "-f folded");
    cr_expect_str_eq(result.out, "a 1000\n");
    expect_contains(result.err, "give both profiles with --diff");
}

Test(graphs, a_box_without_width_goes_where_only_it_fits_or_counts_as_self) {
#define TWO                                                                                                  \
    ALL BOX("a (500 ms, 50%)", 0, 32, 50) BOX("b (500 ms, 50%)", 50, 32, 50)                                 \
        BOX("thin (1 ms, 0.1%)", 50, 16, 0)
    expect_folded(SVG(TWO), "", "a 500\nb 500\n");
    expect_folded(SVG(TWO BOX("c (500 ms, 50%)", 0, 16, 50)), "", "a;c 500\nb 499\nb;thin 1\n");
}

Test(graphs, rounded_children_never_outweigh_the_root) {
    expect_folded(SVG(ALL BOX("a (501 ms, 50%)", 0, 32, 50) BOX("b (500 ms, 50%)", 50, 32, 50)), "",
                  "a 501\nb 499\n");
}

Test(graphs, what_cannot_be_read_is_reported) {
    expect_contains(run_on(SVG(ALL BOX("a title of the user's", 0, 32, 50)), "-f folded").err, "line 3");
    expect_contains(run_on(SVG(ALL BOX("a (5 ms, 1%)", 200, 32, 50)), "-f folded").err, "stand on no other");
    expect_failure(run_on(SVG(ALL) SVG(ALL), ""), 1, "more than one graph");
    expect_failure(run("head -n -3 samples/graphs/flamegraph-pl.svg | flamec"), 1, "truncated");
}

Test(graphs, flamecs_static_picture_is_not_taken_for_one) {
    output_of(run("flamec --static samples/folded/go-cpu.folded -o static.svg"));
    expect_failure(run("flamec static.svg"), 1, "--static");
    expect_failure(run("flamec --from flamegraph static.svg"), 1, "flamec's own graph");
}

Test(async_html, version_2_spells_each_name_out) {
    const char *page =
        PAGE("<h1>Allocation profile (bytes)</h1>\nf(0,0,9,3,'all')\nf(1,0,9,0,'it\\'s',0,1,0)\n"
             "f(2,5,4,0,'b')\nrender();\n");
    expect_folded(page, "", "it's 5\nit's;b 4\n");
    expect_contains(output_of(run_on(page, "-f info")), "9 bytes");
}

Test(async_html, damage_is_refused) {
    expect_failure(run_on(PAGE("const cpool = [\n'all',\n'~a'\n];\n"), ""), 1, "names is damaged");
    expect_failure(run_on(PAGE("const cpool = [\n'all'\n];\nn(3,5)\nu(8)\n"), ""), 1, "line 6");
    expect_failure(run_on(PAGE("f(0,0,9,3,'all')\nf(2,0,9,3,'a')\n"), ""), 1, "line 3");
}

#define STACK "--- 30 ns (75.00%), 3 samples\n  [ 0] add\n  [ 1] main\n  [ 2] [worker 1 tid=42]\n\n"

Test(async_text, has_weights_counts_and_threads) {
    expect_folded(STACK, "", "worker 1;main;add 30\n");
    expect_folded(STACK, "--weight count --where tid=42", "worker 1;main;add 3\n");
}

Test(async_text, says_how_many_samples_it_does_not_list) {
    expect_contains(run_on("--- Execution profile ---\nTotal samples       : 4\n\n" STACK, "").out,
                    "only 3 of 4 samples");
    expect_failure(run_on(STACK "--- 8 bytes (1.00%), 1 sample\n  [ 0] add\n", ""), 1, "the unit changes");
}
