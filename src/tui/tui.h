// The full-screen viewer of `flamec -f tui`: a client of libflamec. docs/terminal.md is its manual.
//
//   tui.c       the loop                       terminal.c      ncurses, and giving the terminal back
//   keys.c      what each key does             screen.c        what goes where, and the bars
//   choices.c   the view and filters chosen    scene.c         makes the graphs for them, and undoes
//   pane.c      moving about in one graph      boxes.c         drawing one
//   lists.c     lists in place of the graph    function_list.c, choice_lists.c and pages.c fill them
//   search.c    searching                      timeline.c      the timeline and its range
//   prompt.c    typing a line                  command_line.c  the command and the SVG that give the view
#ifndef FLAMEC_TUI_TUI_H
#define FLAMEC_TUI_TUI_H

#include "base/report.h"
#include "flamec.h"

// An option as the user gave it, under its full name.
struct given_option {
    const char *name;
    const char *value; // NULL for a flag
    bool is_for_writing;
};

struct tui_request {
    const flamec_write_options *write;
    flamec_strings inputs;
    const struct given_option *options;
    size_t option_count;
};

// Checks that there is a terminal to open, so that its lack does not wait for a long read.
bool tui_check(struct report *report);

// Shows the profile until the user quits. Changes the profile's view and its receiver of warnings.
flamec_status tui_run(flamec_profile *profile, const struct tui_request *request, struct report *report);

#endif
