#include "support.h"

#define CLEAN "app;load 70\napp;save 30\n"

Test(folded, equal_stacks_add_up_in_any_order) {
    expect_folded("app;save 30\napp;load 30\napp;load 40\n", "", CLEAN);
}

Test(folded, white_space_and_comments_make_no_difference) {
    static const char *const variants[] = {
        "app;load 70\r\napp;save 30\r\n",
        "app;load 70\napp;save 30",
        "\357\273\277app;load 70\n\357\273\277app;save 30\n",
        "\n\n  app;load\t70 \n \n\tapp;save    30\t\n",
        "# interval: 100\napp;load 70\n#\napp;save 30\n",
        "app;;load; 70\n;app;save 30\n",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        expect_folded(variants[i], "", CLEAN);
}

Test(folded, lines_come_out_sorted_bytewise) {
    expect_folded("a;run;step 4\na;run2 3\na;run 2\na;run x 1\n", "",
                  "a;run 2\na;run x 1\na;run2 3\na;run;step 4\n");
}

Test(folded, whole_weights_are_exact_up_to_the_limit) {
    expect_folded("a 9007199254740993\na 2\n", "", "a 9007199254740995\n");
    expect_folded("a 9223372036854775807\na 1\n", "", "a 9223372036854775808\n");
    expect_failure(run_on("a 9223372036854775807\nb 2\n", ""), 1, "too large");
    expect_failure(run_on("a 18446744073709551615\na 2\n", ""), 1, "too large");
    expect_failure(run_on("a 1e30\n", ""), 1, "too large");
}

Test(folded, fractions_and_exponents) {
    expect_folded("a 0.4\na 0.125\nb 2e3\nc 1.5E-3\nd .5\ne 3.\n", "",
                  "a 0.525\nb 2000\nc 0.0015\nd 0.5\ne 3\n");
    expect_folded("a 0.30000000000000004\nb 1e-9\n", "", "a 0.3\nb 0.000000001\n");
    expect_failure(run_on("a 1\nb 1e-12\n", ""), 1, "line 2");
}

Test(folded, a_large_total_gives_up_decimals_past_the_sixth) {
    expect_folded("a 1000000000000.123456789\n", "", "a 1000000000000.123457\n");
}

Test(folded, a_comma_in_a_weight_is_refused) {
    expect_failure(run_on("a;b 5\na;c 1,252\n", ""), 1, "line 2: the weight '1,252' has a comma");
    expect_failure(run_on("a;b 5 6\na;c 1,252 7\n", ""), 1, "'1,252' has a comma");
}

Test(folded, skipped_lines_get_one_warning_and_a_note) {
    struct result result = run_on("a;b 5\nTuesday's run\na;c -3\n", "");
    expect_contains(result.err, "skipped 2 lines; the first is line 2, 'Tuesday's run'");
    cr_expect_str_eq(xpath(result, "//s:text[@class='caption']"), "2 lines of input could not be read.");
    cr_expect_str_empty(run("flamec -q input").err);
}

Test(folded, prose_around_the_stacks_is_no_stack) {
    struct result result =
        run_on("Checkout service, March 2026\n" CLEAN "command terminated with exit code 137\n", "-f folded");
    cr_expect_str_eq(result.out, CLEAN);
    expect_contains(result.err, "skipped 2 lines; the first is line 1");
    cr_expect_str_eq(run_on("Before and after, March 2026\na;b 1 2\n", "-f diff").out, "a;b 1 2\n");
    result = run("(yes 'a;b 1' | head -n 200000; echo '14:05:00 WARN queue is at 90'; echo 'a;b 1') | flamec "
                 "-f folded");
    cr_expect_str_eq(result.out, "a;b 200001\n");
    expect_contains(result.err, "line 200001");
}

Test(folded, a_name_of_many_words_is_a_stack) {
    static const char *const inputs[] = {
        "VM Periodic Task Thread 5\nVM Periodic Task Thread;run 7\n",
        "a;b 1\nidle in the kernel 5\nz;b 1\n",
        "a;b 1\nnon-virtual thunk to Shop::add() 5\n",
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect_folded(inputs[i], "", inputs[i]);
    cr_expect_str_eq(output_of(run_on("VM Thread 5 7\na;b 1 2\n", "-f diff")), "VM Thread 5 7\na;b 1 2\n");
}

Test(folded, a_lone_frame_with_its_place_is_no_prose) {
    expect_folded("main (at a.c:5);add (at a.c:1) 3\nmain (at a.c:6) 1\n", "",
                  "main (at a.c:5);add (at a.c:1) 3\nmain (at a.c:6) 1\n");
}

Test(folded, the_last_newline_does_not_decide_what_is_prose) {
    cr_expect_str_eq(run_on("The run of March 2026\na;b 1", "-f folded").out, "a;b 1\n");
    expect_folded("a;b 1\nidle in the kernel 5\nz;b 1", "", "a;b 1\nidle in the kernel 5\nz;b 1\n");
    expect_folded("a b c 5\na b c;d 7", "", "a b c 5\na b c;d 7\n");
}

Test(folded, no_break_spaces) {
    expect_folded("app;load\302\24070\napp;save\302\24030\n", "", CLEAN);
    expect_folded("a;b\302\240c 1\n", "", "a;b\302\240c 1\n");
    expect_contains(run_on(CLEAN "app;sort\302\2405\n", "").err, "a no-break space stands before its weight");
}

Test(folded, a_cut_last_line_does_not_end_a_differential) {
    struct result result = run_on("a;b 10 20\na;c 7", "-f diff");
    cr_expect_str_eq(result.out, "a;b 10 20\n");
    expect_contains(result.err, "line 2, 'a;c 7': it has one weight of two");
    cr_expect_str_eq(output_of(run_on("a;b 10 20\na;c 7 8", "-f diff")), "a;b 10 20\na;c 7 8\n");
}

Test(folded, two_weights_need_every_line_to_have_them) {
    cr_expect_str_eq(output_of(run_on("a;b 1 2\na;b\t3\t4.5\n 5 6\n", "-f diff")),
                     "[no stack] 5 6\na;b 4 6.5\n");
    expect_folded("a;b 1 2\na;b 3 4\n", "", "a;b 6\n");
    expect_folded("pool;worker 7 60\npool;idle 40\n", "", "pool;idle 40\npool;worker 7 60\n");
    expect_folded("pool;worker 7 60\n", "--from folded", "pool;worker 7 60\n");
    expect_folded("2024 60\n", "", "2024 60\n");
    expect_contains(run_on("a 1 2\nb 3\n", "--from diff -f diff").err,
                    "line 2, 'b 3': it does not end in two");
}

Test(folded, the_last_line_of_a_long_pipe_can_settle_it) {
    const char *folded =
        output_of(run("(yes 'pool;worker 7 1' | head -n 300000; echo 'pool 5') | flamec -f folded"));
    cr_expect_str_eq(folded, "pool 5\npool;worker 7 300000\n");
}

Test(folded, a_semicolon_in_brackets_belongs_to_the_name) {
    expect_folded("a;f<[u8; 4]>;g 1\nb;x[;y 1\nb;x[; y] 1\n", "", "a;f<[u8: 4]>;g 1\nb;x[: y] 1\nb;x[;y 1\n");
    cr_expect_str_eq(rect_attribute(run("flamec input"), "f<[u8; 4]> (", "width"), "393.3");
}

Test(folded, names_are_repaired) {
    expect_folded("a;\033x\xc2\x9b 1\n", "", "a;\xef\xbf\xbdx\xef\xbf\xbd 1\n");
    struct result latin1 = run_on("a;caf\xe9 1\n", "-f folded");
    cr_expect_str_eq(latin1.out, "a;caf\xef\xbf\xbd 1\n");
    expect_contains(latin1.err, "--encoding");
    expect_folded("a;caf\xe9 1\n", "--encoding ISO-8859-1", "a;café 1\n");
}

Test(folded, a_weight_without_a_stack_is_kept) {
    expect_folded(" 60\na;b 40\n", "", "[no stack] 60\na;b 40\n");
}

Test(folded, no_stacks_is_status_2_and_a_picture_that_says_so) {
    static const char *const inputs[] = {"", "a;b 0\n", "nothing to see\n"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        struct result result = run_on(inputs[i], "");
        expect_failure(result, 2, "No stack counts found");
        expect_contains(xpath(result, "//s:text"), "No stack counts found");
    }
}
