// What changes when the output is a terminal.
#include "support.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

// Returns what the command shows on a terminal 30 columns wide. It must fit the terminal's buffer.
static const char *shown_by(const char *command) {
    write_file("input", SPAN("main;parse 3\nmain;draw 1\n"));
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = 30}) == 0);
    output_of(run("unset NO_COLOR COLORTERM; export TERM=xterm; (%s; printf END) >%s 2>&1", command,
                  ptsname(screen)));
    struct buffer shown = {0};
    for (char byte; !span_ends(buffer_span(&shown), "END") && read(screen, &byte, 1) == 1;)
        if (byte != '\r')
            buffer_add_byte(&shown, byte);
    close(terminal);
    close(screen);
    return keep(&shown);
}

Test(terminal, gets_a_graph_as_wide_as_it_is_and_a_hint) {
    cr_expect_str_eq(shown_by("NO_COLOR=1 flamec input"),
                     "[parse                ][draw ]\n"
                     "[main                        ]\n"
                     "[all                         ]\n"
                     "Flame Graph (4 samples)\n"
                     "To explore it here, add -f tui; for the interactive SVG, -o graph.svg\nEND");
    expect_contains(shown_by("flamec input"), "\033[48;5;");
    expect_contains(shown_by("COLORTERM=truecolor flamec input"), "\033[48;2;");
    expect_lacks(shown_by("flamec -q input"), "-o graph.svg");
}

Test(terminal, reports_go_through_the_pager) {
    expect_contains(shown_by("PAGER='sed s/^/paged:/' flamec -f tree input"), "paged:Call tree");
    expect_contains(shown_by("PAGER=no-such-pager flamec -f top input"), "Hot functions");
    expect_lacks(output_of(run("PAGER='sed s/^/paged:/' flamec -f tree input")), "paged:");
}

// More than a pipe holds is written before the pause, so flamec is running by then.
Test(terminal, a_long_read_shows_progress_only_there) {
    const char *slow = "(yes 'a;b 1' | head -n 500000; sleep 1; cat input) | flamec -o graph.svg";
    expect_contains(shown_by(slow), "Reading: 3 MB\033[KEND");
    cr_expect_str_empty(run("%s", slow).err);
}
