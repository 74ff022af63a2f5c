// The text of --help.
#ifndef FLAMEC_CLI_HELP_H
#define FLAMEC_CLI_HELP_H

#include <stdio.h>

void print_help(FILE *out);

// The commands that help and the man page show first.
struct example {
    const char *command, *purpose;
};

// Ends with a row of NULLs.
extern const struct example examples[];

#endif
