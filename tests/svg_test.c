// The static picture, and the options that flamegraph.pl has for it.
#include "support.h"

#define STACKS "app;save 30\napp;load;parse 50\napp;load 20\napp;audit 30\n"

static double number(const char *text) {
    return strtod(text, NULL);
}

static const char *frame_count(struct result result) {
    return xpath(result, "count(//*[@id='frames']/*)");
}

Test(svg, boxes_are_widest_first_with_ties_by_name) {
    struct result result = run_on(STACKS, "--width 1320");
    cr_expect_str_eq(xpath(result, "//*[@id='frames']/*[1]/s:title"), "all (130 samples, 100%)");
    cr_expect_str_eq(rect_attribute(result, "load (70 samples, 53.85%)", "x"), "10");
    cr_expect_str_eq(rect_attribute(result, "load", "width"), "700");
    cr_expect_str_eq(rect_attribute(result, "audit", "x"), "710");
    cr_expect_str_eq(rect_attribute(result, "save", "x"), "1010");
    cr_expect_eq(number(rect_attribute(result, "load", "y")) - number(rect_attribute(result, "parse", "y")),
                 16);
    cr_expect_str_eq(rect_attribute(run_on(STACKS, "--width 1320 --sort name"), "load", "x"), "310");
}

Test(svg, inverted_hangs_below_the_headings) {
    struct result result = run_on(STACKS, "--inverted --subtitle Two --height 24");
    cr_expect_gt(number(rect_attribute(result, "all", "y")),
                 number(xpath(result, "//*[@id='subtitle']/@y")) + 3);
    cr_expect_eq(number(rect_attribute(result, "app", "y")) - number(rect_attribute(result, "all", "y")), 24);
    cr_expect_lt(number(rect_attribute(result, "parse", "y")) + 24, number(xpath(result, "/s:svg/@height")));
}

Test(svg, a_chart_keeps_input_order_and_gaps) {
    struct result result = run_on("a;b 10\na 20\na;b 30\nc 40\n", "--flamechart --width 1020");
    cr_expect_str_eq(rect_attribute(result, "b (10 ", "x"), "10");
    cr_expect_str_eq(rect_attribute(result, "b (30 ", "x"), "310");
    cr_expect_str_eq(rect_attribute(result, "a (60 ", "width"), "600");
    cr_expect_str_eq(rect_attribute(result, "c (", "x"), "610");
}

Test(svg, total_and_factor) {
    cr_expect_str_eq(rect_attribute(run_on(STACKS, "--total 260"), "app (130 samples, 50.00%)", "width"),
                     "590");
    expect_contains(run_on(STACKS, "--total 5").err, "--total is less");
    struct result scaled = run_on("a;b 900\na;c 1\n", "--factor 0.001 --countname ms");
    cr_expect_str_eq(rect_attribute(scaled, "a (0.901 ms, 100.00%)", "width"), "1180");
    cr_expect_str_eq(rect_attribute(scaled, "c (0.001 ms, 0.11%)", "width"), "1.3");
    cr_expect_str_eq(
        rect_attribute(run_on("a;b 1234567\n", "--factor 2"), "b (2,469,134 samples, 100.00%)", "x"), "10");
}

#define MANY_THIN "(echo 'app;wide 3000'; seq 3000 | sed 's/.*/app;f& 1/') > input; "

Test(svg, thin_boxes_become_paths_unless_minwidth_is_given) {
    struct result merged = run(MANY_THIN "flamec input");
    cr_expect_str_eq(frame_count(merged), "3");
    size_t strokes = 0;
    for (const char *at = merged.out; (at = strstr(at, " d=\"")); at++)
        for (const char *command = at + 4; *command != '"'; command++)
            strokes += *command == 'h';
    cr_expect_eq(strokes, 3000);
    cr_expect_str_eq(frame_count(run("flamec --minwidth 0.1 input")), "3003");
    struct result pruned = run("flamec --minwidth 1%% input | tee pruned.svg");
    cr_expect_str_eq(frame_count(pruned), "3");
    cr_expect_str_eq(xpath(pruned, "count(//s:path)"), "0");
    cr_expect_str_eq(output_of(run("flamec -f folded pruned.svg | wc -l | tr -d ' '")), "3001\n");
}

Test(svg, a_very_deep_picture_is_cut_and_says_so) {
    struct result cut = run("(yes a | head -n 2500 | tr '\\n' ';'; echo 'leaf 1') | tee deep | flamec");
    cr_expect_str_eq(frame_count(cut), "2000");
    expect_contains(xpath(cut, "//*[@class='caption']"), "past the last row");
    cr_expect_str_eq(frame_count(run("flamec --minwidth 0 deep")), "2502");
}

Test(svg, static_has_no_script_and_no_profile) {
    cr_expect_str_eq(xpath(run_on(STACKS, "--static"), "count(//s:script | //s:metadata | //s:style)"), "0");
    cr_expect_str_eq(xpath(run_on(STACKS, ""), "count(//s:script)"), "2");
}

Test(svg, users_text_stays_text) {
    struct result result =
        run_on("a;<b>&\"]]></script> 1\n",
               "--title 'R&D <v2>' --subtitle 'café &amp; &#x41; &bad;' --notes 'ran with --fast <x>' "
               "--nametype 'a\"b' --countname '\"<u>' --fonttype 'My \"Font\"; x}, serif'");
    cr_expect_str_empty(result.err);
    cr_expect_str_eq(xpath(result, "//*[@id='title']"), "R&D <v2>");
    cr_expect_str_eq(xpath(result, "//*[@id='subtitle']"), "café & A &bad;");
    cr_expect_str_eq(xpath(result, "//s:desc"), "NOTES: ran with --fast <x>");
    cr_expect_str_eq(xpath(result, "//*[@id='frames']/*[3]/s:title"),
                     "<b>&\"]]></script> (1 \"<u>, 100.00%)");
    cr_expect_str_eq(xpath(result, "//@font-family"), "'My \"Font\"; x}', serif, sans-serif");
    expect_contains(xpath(result, "/s:svg/@data-settings"), "\"nameType\":\"a\\\"b\"");
}

Test(svg, annotations_pick_the_colour_and_are_not_shown) {
    struct result result = run_on("app;read_[k] 1\napp;run_[j] 1\n", "");
    cr_expect_str_eq(xpath(result, "normalize-space(//*[@class='legend'])"),
                     "JIT kernel other pale: libraries");
    cr_expect_str_neq(rect_attribute(result, "read (", "fill"),
                      rect_attribute(run_on("app;read 1\n", ""), "read (", "fill"));
}

Test(colors, a_name_has_the_same_colour_in_every_graph) {
    const char *fill = rect_attribute(run_on(STACKS, ""), "parse", "fill");
    cr_expect_str_eq(rect_attribute(run_on("x;parse;y 1\n", ""), "parse", "fill"), fill);
    cr_expect_str_neq(output_of(run_on(STACKS, "--random")), output_of(run_on(STACKS, "--random")));
}

// For "ab", the shades are 1 - (7/9 + 0.7 * 10/10) / 2.7 forwards and 1 - (8/9 + 0.7 * 9/10) / 2.7 backwards.
Test(colors, hash_follows_the_formula_of_flamegraph_pl) {
    static const char *const cases[][2] = {
        {"hot", "rgb(226,104,24)"},    {"mem", "rgb(0,211,95)"},      {"io", "rgb(107,107,214)"},
        {"wakeup", "rgb(77,189,189)"}, {"chain", "rgb(107,107,227)"}, {"java", "rgb(224,86,86)"},
        {"green", "rgb(77,224,77)"},   {"yellow", "rgb(199,199,59)"}, {"purple", "rgb(219,107,219)"},
        {"orange", "rgb(219,119,0)"},
    };
    write_file("input", SPAN("ab;-;-- 1\n"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct result result = run("flamec --hash --colors %s input", cases[i][0]);
        cr_expect_str_eq(rect_attribute(result, "ab", "fill"), cases[i][1], "%s", cases[i][0]);
        cr_expect_str_eq(rect_attribute(result, "-- (", "fill"), "rgb(160,160,160)");
    }
}

static bool is_green(const char *fill) {
    char *end;
    long red = strtol(fill + strlen("rgb("), &end, 10);
    return red <= 110 && strtol(end + 1, NULL, 10) >= 200;
}

Test(colors, the_java_palette_knows_dotted_names) {
    struct result result =
        run_on("java.lang.Thread.run;shop.cart.Cart.add;libc.so.6;Heap::grow 1\n", "--colors java");
    cr_expect(is_green(rect_attribute(result, "java.", "fill")) &&
              is_green(rect_attribute(result, "shop.", "fill")));
    cr_expect(!is_green(rect_attribute(result, "libc", "fill")) &&
              !is_green(rect_attribute(result, "Heap", "fill")));
}

Test(colors, chain_marks_the_frames_above_the_separator) {
    expect_folded("a;b;--;c;d 1\na;c 1\n", "--colors chain", "a;b;--;c_[w];d_[w] 1\na;c 1\n");
}

Test(colors, an_unknown_palette_warns_and_draws) {
    struct result result = run_on(STACKS, "--colors plaid");
    expect_contains(result.err, "no palette 'plaid'");
    cr_expect_str_eq(result.out, output_of(run("flamec input")));
}

Test(colors, backgrounds) {
    cr_expect_str_eq(xpath(run_on(STACKS, "--colors io"), "//s:stop[2]/@stop-color"), "#e0e0ff");
    struct result dark = run_on(STACKS, "--colors io --bgcolors '#102030'");
    cr_expect_str_eq(xpath(dark, "//s:rect[@width='100%%']/@fill"), "#102030");
    cr_expect_str_eq(xpath(dark, "//*[@id='title']/@fill"), "#ffffff");
}

Test(palette_map, keeps_colours_and_adds_new_names) {
    write_file("palette.map", SPAN("V::operator->->rgb(1,2,3)\r\nunused->#abc\r\n"));
    struct result first = run_on("V::operator->;x 1\n", "--cp --random");
    cr_expect_str_empty(first.err);
    cr_expect_str_eq(rect_attribute(first, "V::", "fill"), "rgb(1,2,3)");
    cr_expect_str_eq(xpath(first, "//*[@id='frames']/*[2]/s:text/@fill"), "#fff");
    cr_expect_str_eq(output_of(run("grep -v '^->' palette.map | sed 's/^x->.*/x/'")),
                     "V::operator->->rgb(1,2,3)\nunused->#abc\nx\n");
    cr_expect_str_eq(rect_attribute(run("flamec --cp --random input"), "x (", "fill"),
                     rect_attribute(first, "x (", "fill"));
}

Test(palette_map, lines_that_cannot_be_read_are_kept) {
    write_file("palette.map", SPAN("x->salmon\n"));
    expect_contains(run_on("a;b 1\n", "--cp").err, "palette.map, line 1");
    expect_contains(read_file("palette.map").at, "x->salmon\n");
}

Test(nameattr, links_titles_and_extra_attributes) {
    write_file("attributes",
               SPAN("load\thref=https://example.org/?a=1&b=2&amp;c\ta_extra=rel='no\"x'\r\n\r\n"
                    "save\ttitle=<own>\tid=s\tclass=hot\tg_extra=opacity=\"0.5\" class=\"cold\"\n"));
    struct result result = run_on(STACKS, "--nameattr attributes");
    cr_expect_str_eq(xpath(result, "//s:a/@xlink:href"), "https://example.org/?a=1&b=2&c");
    cr_expect_str_eq(xpath(result, "concat(//s:a/@target, //s:a/@rel)"), "_topno\"x");
    cr_expect_str_eq(
        xpath(result, "concat(//*[@id='s']/s:title, //*[@id='s']/@opacity, //*[@id='s']/@class)"),
        "<own>0.5cold");
}

Test(nameattr, cannot_bring_in_script) {
    static const char *const cases[][2] = {
        {"load\thref= JavaScript:alert(1)", "script link"},
        {"load\thref=&#106;avascript:alert(1)", "script link"},
        {"load\thref=java&#9;script:alert(1)", "control character"},
        {"load\thref=data:text/html,x", "script link"},
        {"load\ta_extra=xlink:href=\"javascript:1\"", "script link"},
        {"load\tg_extra=a=\"1\" OnClick=\"x()\"", "event handler"},
        {"load\tonclick=x()", "event handler"},
        {"load\tg_extra=><script>x()</script", "not a list"},
        {"load\tg_extra=xmlns=\"http://www.w3.org/1999/xhtml\"", "not an attribute"},
        {"load href=x", "not a name, a tab"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("attributes", span_of(cases[i][0]));
        expect_failure(run_on(STACKS, "--nameattr attributes"), 1, cases[i][1]);
    }
}
