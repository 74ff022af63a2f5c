// Durations and points in time, as the command line gives them.
#ifndef FLAMEC_CLI_TIMES_H
#define FLAMEC_CLI_TIMES_H

#include "flamec.h"

// Reads a number with a unit of ns, us, ms, s, m or h. Seconds are the default.
bool parse_duration(const char *text, int64_t *nanoseconds);

// Reads a duration from the recording's start or, with a minus, from its end; a time of day; @SECONDS on its
// clock; or an ISO 8601 date and time, which is local time unless it ends in Z or an offset.
bool parse_time(const char *text, flamec_time *time);

#endif
