// The text of --help.
#ifndef FLAMEC_CLI_HELP_H
#define FLAMEC_CLI_HELP_H

#include <stdio.h>

void print_help(FILE *out);

// What help and the man page both say.
#define USAGE_ARGUMENTS "[OPTION]... [FILE]..."
#define DESCRIPTION                                                                                          \
    "Draws profiles as one interactive SVG flame graph. Reads the files, or standard input, tells each "     \
    "one's format and compression from its content, and adds them up."
#define OPTION_SYNTAX "Options parse as in flamegraph.pl: one dash or two, any case, any unique prefix."
#define EXIT_STATUS                                                                                          \
    "The exit status is 0, or 2 if there are no stacks, 3 for --fail-above, or 1 for any other failure."

// The commands that help and the man page show first.
struct example {
    const char *command, *purpose;
};

// Ends with a row of NULLs.
extern const struct example examples[];

#endif
