// Where the output goes, and in which format: a file, a terminal, a pager or a pipe.
#ifndef FLAMEC_CLI_OUTPUT_H
#define FLAMEC_CLI_OUTPUT_H

#include "base/report.h"
#include "cli/options.h"

// Settles the format and the terminal's properties.
bool output_choose(struct request *request, struct report *report);

flamec_status output_write(flamec_profile *profile, struct request *request);

#endif
