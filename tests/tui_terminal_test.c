// How `flamec -f tui` treats the terminal: what it sends there, and that it always gives it back.
#include "screen.h"

#include <signal.h>
#include <sys/wait.h>

static void explore(const char *stacks, const char *setting) {
    write_file("input", span_of(stacks));
    screen_start("%s; exec flamec -q -f tui input", setting);
    screen_wait_for("q quit");
    cr_assert(!screen_is_given_back());
}

Test(tui_terminal, is_given_back_on_each_signal_that_ends_it) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGALRM, SIGPIPE, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        explore("a;b 1\n", ":");
        if (signals[i] == SIGINT)
            screen_type("\003");
        else
            screen_signal(signals[i]);
        int status = screen_wait_for_job();
        cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == signals[i], "signal %d", signals[i]);
        cr_expect(screen_is_given_back(), "signal %d", signals[i]);
    }
}

Test(tui_terminal, is_given_back_while_suspended) {
    explore("a;b 1\n", ":");
    for (int round = 0; round < 2; round++) {
        screen_type("\032");
        cr_assert(WIFSTOPPED(screen_wait_for_job()));
        cr_expect(screen_is_given_back());
        screen_signal(SIGCONT);
        screen_wait_for("q quit");
        screen_after(UP, round ? "\nb\nTotal" : "\na\nTotal");
        cr_expect(!screen_is_given_back());
    }
    screen_quit();
}

Test(tui_terminal, a_hangup_ends_it_even_if_its_signal_is_ignored) {
    explore("a;b 1\n", "trap '' HUP");
    screen_hang_up();
    cr_expect(WIFEXITED(screen_wait_for_job()));
}

Test(tui_terminal, takes_stacks_from_a_pipe_and_keys_from_the_terminal) {
    screen_start("echo 'main;piped 7' | flamec -f tui");
    screen_wait_for("q quit");
    screen_after(UP UP, "\npiped\nTotal 7 samples");
    screen_quit();
}

Test(tui_terminal, follows_resizes) {
    explore("a;b 1\n", "export NO_COLOR=1");
    screen_resize(40, 132);
    screen_wait_for("q quit");
    screen_after(UP, "\na\nTotal");
    // The key may have come before the resize was seen.
    screen_resize(5, 19);
    screen_wait_for("Too small");
    screen_resize(12, 33);
    screen_wait_for("[a ]\n[all ]\na\nTotal");
    cr_expect_eq(screen_cell(8, 32), ']');
    screen_quit();
}

Test(tui_terminal, wide_characters_take_two_cells_whatever_the_locale) {
    explore("日本語 1\nz😀 1\n", "export NO_COLOR=1 LC_ALL=C");
    screen_wait_for("[z😀 ][日本語 ]");
    cr_expect_eq(screen_cell(19, 39), ']');
    cr_expect_eq(screen_cell(19, 45), 0x8a9e);
    cr_expect_eq(screen_cell(19, 79), ']');
    screen_after("/本" ENTER, "1 match");
    screen_quit();
}

Test(tui_terminal, has_colors_unless_they_are_refused) {
    explore("a;grew 1 5\na;shrank 9 5\n", ":");
    screen_quit();
    expect_contains(screen_bytes(), "\033[48;5;");
    explore("a;grew 1 5\na;shrank 9 5\n", "export NO_COLOR=1");
    screen_wait_for("[+grew ][-shrank ]");
    screen_quit();
    expect_lacks(screen_bytes(), "8;5;");
}

Test(tui_terminal, gets_no_control_byte_from_a_name_or_an_argument) {
    write_file("in\033]0;x\007", SPAN("a\033]0;x\007;b\xc2\x9b"
                                      "2Jc\b\x7f 1\n"));
    screen_start("exec flamec -q -f tui in?]0* --title \"$(printf 't\\033]0;x')\"");
    screen_wait_for("q quit");
    screen_after(UP UP, "2Jc");
    screen_after("hf", "self%");
    screen_after("l", "The command line");
    screen_quit();
    expect_lacks(screen_bytes(), "\033]0;");
    expect_lacks(screen_bytes(), "x\007");
    expect_lacks(screen_bytes(), "\xc2\x9b");
    expect_lacks(screen_bytes(), "\x7f");
}

static void expect_refusal(const char *command, int exit_status, const char *words) {
    screen_start("%s", command);
    int status = screen_wait_for_job();
    cr_expect(WIFEXITED(status) && WEXITSTATUS(status) == exit_status, "%s", command);
    expect_contains(screen_bytes(), words);
    expect_lacks(screen_bytes(), "<svg");
    cr_expect(screen_is_given_back());
}

Test(tui_terminal, is_left_alone_when_there_is_nothing_to_show) {
    write_file("input", SPAN("a;b 1\n"));
    expect_refusal("flamec -f tui /dev/null", 2, "No stack counts found");
    expect_refusal("flamec -f tui --where a=b input", 1, "no label 'a'");
    expect_refusal("flamec -f tui -o out.svg input", 1, "-o cannot apply");
    expect_refusal("TERM=dumb flamec -f tui input", 1, "of the kind 'dumb'");
    expect_refusal("TERM=no-such flamec -f tui input", 1, "of the kind 'no-such'");
}
