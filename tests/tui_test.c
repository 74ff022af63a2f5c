// What the keys of `flamec -f tui` do, and that its figures are those of the reports.
#include "screen.h"

#define STACKS                                                                                               \
    "main;parse;lex 40\nmain;parse;alloc 20\nmain;draw;alloc 25\nmain;draw 5\nmain;walk;walk;alloc 10\n"
#define SHOP "samples/jfr/shop.jfr"

static void explore(const char *arguments) {
    screen_start("exec flamec -q -f tui %s", arguments);
    screen_wait_for("q quit");
}

static void explore_stacks(const char *stacks, const char *arguments) {
    write_file("input", span_of(stacks));
    screen_start("exec flamec -f tui input %s", arguments);
    screen_wait_for("q quit");
}

static const char *with_single_spaces(struct span text) {
    struct buffer out = {0};
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] != ' ' || !span_ends(buffer_span(&out), " "))
            buffer_add_byte(&out, text.at[i]);
    return keep(&out);
}

// The open list of functions must come to hold the first rows of `flamec -f top ARGUMENTS`, in their order.
static void expect_rows_of_top(const char *arguments) {
    enum { MOST_ROWS = 40 };
    struct span rest = span_of(output_of(run("flamec -q -f top --minwidth 0%% %s", arguments))), line;
    rest = span_from(rest, span_find(rest, "function\n") + strlen("function\n"));
    struct buffer rows = {0};
    for (size_t count = 0; count < MOST_ROWS && span_next_line(&rest, &line) && line.length; count++)
        buffer_printf(&rows, " %s\n", with_single_spaces(span_trim(line)));
    cr_assert_gt(rows.length, 0);
    screen_wait_for("function\n%s", keep(&rows));
}

static void open_functions(void) {
    screen_resize(60, 400);
    screen_after("f", "total");
}

Test(tui, arrows_walk_enter_zooms_and_escape_goes_back) {
    explore_stacks(STACKS, "");
    screen_wait_for("\nall\nTotal 100 samples, 100.00%% of all\n");
    screen_after(UP UP, "\nparse\nTotal 60 samples, 60.00% of all · Self 0, 0.00%\n");
    screen_after(RIGHT, "\ndraw\nTotal 30 samples, 30.00% of all · Self 5, 5.00%\n");
    screen_after(ENTER UP, "\nalloc\nTotal 25 samples, 25.00% of all, 83.33% of zoom · Self 25, 25.00%\n");
    screen_wait_until_gone("parse");
    screen_after(ESCAPE, "\ndraw\nTotal 30 samples, 30.00% of all · Self");
    screen_wait_for("parse");
    // The way back up is the way that came down, not the widest.
    screen_after(RIGHT UP, "\nwalk\nTotal 10");
    screen_after(DOWN DOWN, "\nmain\nTotal");
    screen_after(UP, "\nwalk\nTotal 10");
    screen_after(LEFT LEFT END, "\nlex\nTotal 40");
    screen_quit();
}

Test(tui, a_frame_thinner_than_a_cell_can_be_reached) {
    explore_stacks("main;wide 100000\nmain;thin;inner 1\n", "");
    screen_after(UP UP "\t", "\nthin\nTotal 1 samples");
    screen_after(ENTER, "inner ▉");
    screen_quit();
}

Test(tui, a_deep_stack_scrolls) {
    struct buffer stack = {0};
    for (int depth = 1; depth <= 3000; depth++)
        buffer_printf(&stack, "f%d%s", depth, depth < 3000 ? ";" : " 1\n");
    explore_stacks(keep(&stack), "");
    screen_wait_for("2981 more ↑");
    screen_after(END, "f3000 ◂\nf2999 ▉");
    screen_quit();
}

Test(tui, the_mouse_selects_zooms_and_drags_a_range) {
    explore_stacks(STACKS, "--inverted");
    screen_drag(3, 50, 50);
    screen_wait_for("\ndraw\nTotal 30 samples");
    screen_drag(3, 50, 50);
    screen_wait_for("100.00%% of zoom");
    screen_quit();
    explore(SHOP);
    screen_drag(1, 14, 27);
    screen_wait_for("1.785–3.57 of 7.142 s");
    open_functions();
    expect_rows_of_top("--start 1.785 --end 3.57 " SHOP);
    screen_quit();
}

Test(tui, a_search_counts_each_stack_once_and_steps) {
    explore_stacks(STACKS, "");
    screen_after("/WALK", "2 matches: 10 samples, 10.00% of all");
    screen_after("\t", "no match");
    screen_after("\t\025^(walk|alloc)$" ENTER, "5 matches: 55 samples, 55.00% of all");
    screen_after("n", "1 of 5: 55");
    screen_wait_for("\nalloc\nTotal 20 samples");
    screen_after("nn", "3 of 5");
    screen_wait_for("\nwalk\nTotal 10 samples");
    screen_after("NNN", "5 of 5");
    screen_after("NNN" DOWN ENTER, "55.00% of all, 83.33% of zoom");
    screen_after("/(" ENTER, "missing closing parenthesis");
    screen_quit();
}

Test(tui, a_query_that_a_name_holds_is_text) {
    explore_stacks("a;operator[](int) 3\na;b 1\n", "");
    screen_after("/r[](x" BACKSPACE ENTER, "1 match: 3 samples, 75.00% of all");
    screen_quit();
}

Test(tui, functions_are_those_of_top_for_every_kind_of_input) {
    static const char *const inputs[] = {"samples/folded/go-cpu.folded",
                                         SHOP,
                                         "--event alloc samples/jfr/shop.jfr",
                                         "samples/native/perf.txt",
                                         "samples/other/go-cpu.pprof",
                                         "samples/other/node20.cpuprofile",
                                         "samples/other/node20.svg",
                                         "samples/visualvm/shop.nps",
                                         "samples/jstack/jdk17.txt",
                                         "--reverse samples/folded/go-cpu.folded",
                                         "--factor 2.5 --countname ticks samples/folded/go-cpu.folded"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        explore(inputs[i]);
        open_functions();
        expect_rows_of_top(inputs[i]);
        screen_quit();
    }
}

Test(tui, functions_follow_the_zoom_the_search_and_the_order) {
    explore_stacks(STACKS, "");
    screen_after(
        "f\t", "function\n 0 0.00% 100 100.00% main\n 0 0.00% 60 60.00% parse\n 55 55.00% 55 55.00% alloc\n");
    screen_after("/wa" ENTER, "function\n 0 0.00% 10 10.00% walk\n\n");
    screen_after(
        "/" ENTER "f" UP UP ENTER "f\t",
        "in the zoom\n 40 40.00% 40 40.00% lex\n 20 20.00% 20 20.00% alloc\n 0 0.00% 60 60.00% parse\n\n");
    screen_quit();
}

Test(tui, a_differential_shows_both_sides_and_the_movers) {
    const char *stacks = "main;grew 10 50\nmain;shrank 50 40\nmain;gone 20 0\n";
    explore_stacks(stacks, "");
    screen_after(UP UP, "\ngrew\nTotal 10 → 50 samples, +50.00% of before · Self 10 → 50, +50.00%\n");
    screen_after("\t\t" ENTER, "\ngone\nTotal 20 → 0 samples, -25.00% of before");
    screen_type("f");
    expect_rows_of_top("--width 80 input");
    screen_quit();
    explore_stacks(stacks, "--negate");
    screen_type("f");
    expect_rows_of_top("--width 80 --negate input");
    screen_quit();
}

Test(tui, a_change_within_noise_is_shown_as_such) {
#define RUNS "--runs --diff b1 --diff b2 --diff b3 a1 a2 a3"
    output_of(run("for run in 1 2 3; do printf 'main;grew 100%%d\\nmain;steady 50%%d\\n' $run $run >b$run; "
                  "printf 'main;grew 200%%d\\nmain;steady 50%%d\\n' $run $((run + 1)) >a$run; done"));
    explore(RUNS);
    screen_after(UP UP, "Total 1,002 → 2,002");
    screen_wait_for("+66.49%% ±");
    screen_after(RIGHT, "Total 502 → 503 samples, within noise · Self 502 → 503, ~\n");
    screen_resize(24, 100);
    screen_type("f");
    expect_rows_of_top("--width 100 " RUNS);
    screen_wait_for("+1 ~ ±");
    screen_quit();
}

Test(tui, a_function_is_taken_from_both_sides_whatever_they_call_it) {
    write_file("before", SPAN("main;java/lang/S.hash;lambda$run$1 10\nmain;other 5\n"));
    explore_stacks("main;java.lang.S.hash;lambda$run$2 12\nmain;other 5\n", "--diff before");
    screen_after(UP UP "k", "only java.lang.S.hash");
    screen_after(DOWN, "\nmain\nTotal 10 → 12 samples");
    screen_after("u" END "c", "↓ callers");
    screen_after(DOWN, "\njava.lang.S.hash\nTotal 10 → 12 samples");
    screen_quit();
}

Test(tui, callers_and_callees_merge_all_calls) {
    explore_stacks(STACKS, "");
    screen_after("f" ENTER, "↓ callers");
    screen_wait_for("\nalloc\nTotal 55 samples, 55.00%% of all");
    screen_after(DOWN, "\ndraw\nTotal 25 samples, 25.00% of all, 45.45% of function\n");
    screen_after("c", "\ndraw\nTotal 30 samples");
    screen_after(UP, "\nalloc\nTotal 25 samples");
    screen_after(ESCAPE, "self%");
    screen_quit();
}

Test(tui, filters_are_those_of_the_options_and_can_be_undone) {
    explore_stacks(STACKS, "");
    screen_after(UP UP UP RIGHT "k", "(55 samples) · only alloc");
    screen_after(DOWN "h", "hide parse");
    screen_after("f" DOWN DOWN "dx", "recursion folded");
    expect_rows_of_top("--include alloc --hide parse --exclude draw --fold-recursion input");
    screen_type("uuu");
    expect_rows_of_top("--include alloc input");
    screen_after("uu", "nothing to undo");
    expect_rows_of_top("input");
    // One that would leave nothing is refused.
    screen_after("f"
                 "0" UP "d",
                 "dropped them all");
    screen_wait_for("(100 samples) ?");
    screen_after("r" UP, "\nalloc\nTotal 55 samples, 55.00% of all · Self 55, 55.00%");
    screen_quit();
}

Test(tui, metrics_threads_ranges_and_my_code_are_those_of_the_options) {
    explore(SHOP);
    open_functions();
    screen_type("e" DOWN ENTER "f");
    expect_rows_of_top("--event alloc " SHOP);
    screen_type("o");
    expect_rows_of_top("--event alloc --hide-libraries " SHOP);
    screen_after("0p", "clerk-2");
    screen_type(" g"
                "f");
    const char *values = output_of(run("flamec -q -f folded --threads --focus '^clerk-.$' " SHOP " | "
                                       "flamec -f csv | grep -m1 -o 'clerk-.' | tr -d '\\n'"));
    struct buffer arguments = {0};
    buffer_printf(&arguments, "--where thread=%s --threads " SHOP, values);
    expect_rows_of_top(keep(&arguments));
    screen_type("0f]]");
    expect_rows_of_top("--start 0.892 --end 1.784 " SHOP);
    screen_type("+");
    expect_rows_of_top("--start 1.115 --end 1.561 " SHOP);
    screen_after("v", "self change");
    screen_wait_for("Before: from 0.669 s to 1.115 s");
    screen_after("0m", "Flame Chart");
    screen_quit();
}

Test(tui, a_range_can_pass_over_a_time_without_samples) {
    explore_stacks(
        "app 1 1.000000: 1 cycles:\n\t1 early (/app)\n\napp 1 9.000000: 1 cycles:\n\t1 late (/app)\n\n",
        "-q");
    screen_after("]]", "No sample is in this view");
    screen_after(UP ENTER "nhcSfp"
                          "p/x" ENTER "]]]]]]]",
                 "late");
    screen_quit();
}

// Runs the command that `l` gives. It must write the same stacks as `S`.
static void expect_command_to_give_the_view(const char *expected_folded) {
    screen_after("S\025saved.svg" ENTER, "Wrote saved.svg");
    screen_after("l", "The command line");
    screen_quit();
    struct span printed = span_of(screen_bytes());
    printed = span_from(printed, span_find_last(printed, "\nflamec ") + 1);
    struct span command = span_cut(&printed, '\r');
    output_of(run("%.*s", SPAN_ARG(command)));
    cr_expect_str_eq(output_of(run("flamec -f folded graph.svg | sort")), expected_folded);
    cr_expect_str_eq(output_of(run("flamec -f folded saved.svg | sort; rm saved.svg")), expected_folded);
}

Test(tui, the_svg_and_the_command_line_give_the_view) {
    explore_stacks("main;it's (a) $x;leaf 3\nmain;b 1\nmain;c 1\n", "--exclude '^c$' --title 'A B'");
    screen_after(UP UP "h", "hide it's");
    expect_command_to_give_the_view("main;b 1\nmain;leaf 3\n");
    // The key's filter goes by the new name, which the same option beside --rename would not see.
    explore_stacks(STACKS, "--rename s/draw/paint/");
    screen_after(UP UP RIGHT "k", "only paint");
    expect_command_to_give_the_view("main;paint 5\nmain;paint;alloc 25\n");
    explore_stacks(STACKS, "");
    screen_after(UP UP "c", "↓ callers");
    expect_command_to_give_the_view("parse;alloc 20\nparse;lex 40\n");
}

Test(tui, saving_links_to_the_zoom_and_asks_before_it_replaces) {
    explore_stacks(STACKS, "");
    screen_after(UP UP ENTER "/a b" ENTER "S" ENTER, "Wrote flamec-1.svg#zoom=main/parse&search=a%20b");
    screen_after("S", "flamec-2.svg");
    screen_after("\025input" ENTER, "It exists");
    screen_type(ENTER);
    screen_wait_until_gone("Save as");
    expect_contains(screen_quit(), "Wrote flamec-1.svg");
    cr_expect(span_is(read_file("input"), STACKS));
}

// Under the sanitizers, this finds what the keys do to each other.
Test(tui, any_keys_leave_it_able_to_start_again) {
    static const char *const keys[] = {
        UP,          UP,           UP,          DOWN, LEFT, RIGHT, END, ENTER, BACKSPACE, "\t", "\033[Z",
        "\033[5~",   "\033[6~",    "/a\r",      "n",  "N",  "f",   "c", "h",   "k",       "d",  "u",
        "r",         "i",          "x",         "w",  "a",  "m",   "o", "j",   "e",       "p",  "g",
        " ",         "#",          "[",         "]",  "+",  "-",   "v", "l",   "!",       "?",  "0",
        "\033[M *2", "\033[M#H\"", "\033[M )\""};
    static const char *const inputs[] = {SHOP, "samples/folded/before-and-after.folded",
                                         "--threads samples/native/perf.txt"};
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        explore(inputs[i]);
        for (int round = 0; round < 10; round++) {
            screen_resize(8 + (int)random_below(&state, 40), 20 + (int)random_below(&state, 120));
            for (int count = 0; count < 60; count++)
                screen_type(keys[random_below(&state, COUNT_OF(keys))]);
            screen_after("0/fresh", "/fresh");
            screen_type("\025" ENTER);
            screen_wait_until_gone("/fresh");
        }
        screen_after("f", "self");
        screen_quit();
    }
}
