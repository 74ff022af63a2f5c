#include "support.h"

#define STACKS "app;load 70\napp;save 30\n"

Test(cli, options_parse_as_in_perl) {
    static const char *const spellings[] = {"--width 500", "-width=500", "-w 500",
                                            "--WiDtH 500", "--wid=500",  "--width 900 --width 500"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        cr_expect_str_eq(xpath(run_on(STACKS, spellings[i]), "/s:svg/@width"), "500", "%s", spellings[i]);
    cr_expect_str_eq(xpath(run("flamec input --title --fast"), "//*[@id='title']"), "--fast");
    cr_expect_str_eq(output_of(run("mv input ./-w; flamec -f folded -j2 -- -w")), STACKS);
}

Test(cli, the_options_of_flamegraph_pl_get_the_first_try_at_a_prefix) {
    cr_expect_str_eq(xpath(run_on(STACKS, "--s two"), "//*[@id='subtitle']"), "two");
    cr_expect_str_eq(xpath(run_on(STACKS, "--i"), "//*[@id='title']"), "Icicle Graph");
    expect_folded(STACKS, "--exc save", "app;load 70\n");
    expect_failure(run_on(STACKS, "--font 3"), 1, "ambiguous: --fonttype, --fontsize, --fontwidth");
}

Test(cli, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"--nope", "unknown option --nope"},       {"--hash=1", "takes no value"},
        {"--width wide", "a whole number"},        {"--width 5", "from 21"},
        {"--minwidth 3px", "pixels, or a share"},  {"--factor 0", "above 0"},
        {"--sort size", "width or name"},          {"--start soon", "a time such as"},
        {"--bgcolors pink", "--bgcolors must be"}, {"-f png", "there is no format 'png'"},
        {"-o graph.png", "rsvg-convert"},          {"--normalize", "needs two sides"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(run_on(STACKS, cases[i][0]), 1, cases[i][1]);
    expect_failure(run("flamec --title"), 1, "needs a value");
}

Test(cli, a_bad_pattern_is_reported_before_any_input_is_read) {
    expect_failure(run("flamec --focus 'open(' missing"), 1, "--focus 'open(': missing closing parenthesis");
}

Test(cli, help_and_version) {
    const char *help = output_of(run("flamec --help"));
    expect_contains(help, "--fold-recursion");
    expect_contains(help, "cpuprofile");
    cr_expect(span_starts(span_of(output_of(run("flamec --version"))), "flamec 0."));
}

Test(cli, works_under_the_name_of_flamegraph_pl) {
    const char *expected = output_of(run_on(STACKS, "--color=java"));
    cr_expect_str_eq(
        output_of(run("ln -s \"$(command -v flamec)\" flamegraph.pl; ./flamegraph.pl --color=java < input")),
        expected);
}

Test(output, the_extension_picks_the_format) {
    write_file("input", SPAN(STACKS));
    static const char *const cases[][2] = {{"a.svg", "<?xml"},       {"a.HTML", "<!DOCTYPE html>"},
                                           {"a.folded", "app;load"}, {"a.json", "{\"name\":\"all\""},
                                           {"a.dot", "digraph"},     {"a", "<?xml"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_str_empty(output_of(run("flamec input -o %s", cases[i][0])));
        cr_expect(span_starts(read_file(cases[i][0]), cases[i][1]), "%s", cases[i][0]);
    }
    cr_expect_str_eq(output_of(run("flamec input -o a.svgz && gzip -dc < a.svgz")), read_file("a.svg").at);
    cr_expect_str_eq(output_of(run("flamec input -o a.folded.gz && gzip -dc < a.folded.gz")), STACKS);
}

static void expect_old_file_and_nothing_else(void) {
    cr_expect_str_eq(read_file("out/graph").at, "old");
    cr_expect_str_eq(output_of(run("ls -A out")), "graph\n");
}

Test(output, a_failure_leaves_the_old_file) {
    write_file("input", SPAN(STACKS));
    run("mkdir out; printf old > out/graph");
    expect_failure(run("flamec missing -o out/graph"), 1, "missing");
    expect_failure(run("flamec /dev/null -o out/graph"), 2, "No stack counts found");
    expect_failure(run("flamec input --nameattr missing -o out/graph"), 1, "missing");
    expect_failure(run("ulimit -f 4; flamec input -o out/graph"), 1, "cannot write");
    expect_old_file_and_nothing_else();
}

// The run waits on a named pipe with its unfinished file open, so the signal cannot come too early or late.
Test(output, an_interrupt_leaves_the_old_file) {
    write_file("input", SPAN(STACKS));
    struct result result = run("mkdir out; printf old > out/graph; mkfifo wait\n"
                               "flamec input --nameattr wait -o out/graph & exec 3> wait\n"
                               "ls -A out | wc -l | tr -d ' '; kill -TERM $!; exec 3>&-; wait $!; echo $?");
    cr_expect_str_eq(result.out, "2\n143\n");
    expect_old_file_and_nothing_else();
}

Test(output, never_overwrites_an_input) {
    write_file("input", SPAN(STACKS));
    run("ln -s input link; cp input other");
    expect_failure(run("flamec input -o link"), 1, "refusing to overwrite");
    expect_failure(run("flamec -o input < input"), 1, "refusing to overwrite");
    expect_failure(run("flamec --diff input other -o ./input"), 1, "refusing to overwrite");
    cr_expect_str_eq(read_file("input").at, STACKS);
}

Test(output, follows_a_link_to_a_file_that_is_not_there_yet) {
    write_file("input", SPAN(STACKS));
    cr_expect_str_eq(output_of(run("mkdir d; ln -s d/next link; ln -s ../real d/next\n"
                                   "flamec input -f folded -o link && test -L link && cat real")),
                     STACKS);
    expect_failure(run("ln -s loop loop; flamec input -o loop"), 1, "loop: cannot write");
}

Test(output, an_unknown_extension_gets_a_warning) {
    expect_contains(run_on(STACKS, "-o out.txt").err, "out.txt: no format has that extension");
    cr_expect_str_empty(
        output_of(run("flamec input -o plain; flamec input -o v1.2.svgz; flamec input -f top -o a.txt")));
}

Test(output, keeps_links_and_permissions) {
    write_file("input", SPAN(STACKS));
    const char *listing =
        output_of(run("touch real; chmod 640 real; ln -s real link; flamec input -f folded -o link\n"
                      "test -L link && cat real && ls -l real | cut -c1-10"));
    cr_expect_str_eq(listing, STACKS "-rw-r-----\n");
}

Test(output, standard_output_by_name) {
    write_file("input", SPAN(STACKS));
    cr_expect_str_eq(output_of(run("echo first; flamec input -f folded -o /dev/stdout; echo last")),
                     "first\n" STACKS "last\n");
    cr_expect_str_eq(output_of(run("flamec input -f folded -o /dev/stdout | cat")), STACKS);
}

Test(output, a_failed_write_is_a_failure) {
    write_file("input", SPAN(STACKS));
    expect_failure(run("if [ -e /dev/full ]; then flamec input > /dev/full; else flamec input 1< input; fi"),
                   1, "cannot write");
}

Test(output, a_closed_pipe_ends_the_run_quietly) {
    const char *first = output_of(run("trap '' PIPE; seq 200000 | sed 's/.*/a;f& 1/' > many\n"
                                      "flamec -f folded many | head -n 1"));
    cr_expect_str_eq(first, "a;f1 1\n");
}
