// Reads a perf.data whose byte order is this machine's. It exists only in a build with elfutils.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_RECORDING_H
#define FLAMEC_READ_NATIVE_PERFDATA_RECORDING_H

#include "read/reader.h"

bool perfdata_read_recording(struct reading *reading);

// Fails the reading with the reason, and the command by which perf itself turns the input into text.
bool perfdata_refuse(struct reading *reading, const char *reason, const char *script_options);

#endif
