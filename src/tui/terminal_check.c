// Apart from terminal.c, since term.h makes a macro of each capability's name, `columns` among them.
#include "tui/terminal.h"

#include "base/library.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#include <curses.h>
#include <term.h>

#define FUNCTIONS(ROW) ROW(setupterm) ROW(tigetstr) ROW(set_curterm) ROW(del_curterm)
DEFINE_LIBRARY(terminfo, CURSES_LIBRARY, FUNCTIONS)

static bool can_move_cursor(int fd) {
    int reason; // without a place for it, setupterm prints and exits
    bool can = terminfo.setupterm(NULL, fd, &reason) == OK && terminfo.tigetstr((char *)"cup");
    terminfo.del_curterm(terminfo.set_curterm(NULL));
    return can;
}

bool terminal_check(struct report *report) {
    const char *fault = terminfo_load();
    if (fault)
        return report_fail(report, "-f tui needs ncursesw: %s", fault);
    int fd = open(TERMINAL_PATH, O_RDWR);
    if (fd < 0)
        return report_fail(report, "-f tui needs a terminal: " TERMINAL_PATH ": %s. Over ssh, add -t",
                           strerror(errno));
    bool can_draw = can_move_cursor(fd);
    close(fd);
    const char *kind = getenv("TERM");
    return can_draw ||
           report_fail(report, "-f tui cannot draw on a terminal of the kind '%s'; try TERM=xterm-256color",
                       kind ? kind : "");
}
