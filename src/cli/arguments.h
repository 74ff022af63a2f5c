// Parses the command line as Perl's Getopt::Long does, so that scripts written for flamegraph.pl work.
#ifndef FLAMEC_CLI_ARGUMENTS_H
#define FLAMEC_CLI_ARGUMENTS_H

#include "base/report.h"
#include "cli/options.h"

// Fills a zeroed request, which borrows from `arguments`. With no file named, the input is "-". Either way,
// call request_destroy.
bool request_parse(struct request *request, char *const *arguments, struct report *report);
void request_destroy(struct request *request);

#endif
