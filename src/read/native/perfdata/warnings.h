// Tells the user what a recording's graph lacks, and what to do about it.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_WARNINGS_H
#define FLAMEC_READ_NATIVE_PERFDATA_WARNINGS_H

#include "read/native/perfdata/replay.h"

// Of the records and stacks that could not be used, and of the modules that lacked symbols.
void warn_of_shortfalls(const struct replay *replay);

#endif
