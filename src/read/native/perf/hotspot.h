// The imitation of `perf script` that hotspot's perfparser prints. Tabs part its fields:
//
//     COMM  PID  TID  TIME
//           EVENT: PERIOD
//
//           HEX  [FILE:LINE:COLUMN]  [SYMBOL MODULE PATH [kernel]]
#ifndef FLAMEC_READ_NATIVE_PERF_HOTSPOT_H
#define FLAMEC_READ_NATIVE_PERF_HOTSPOT_H

#include "read/native/native_frame.h"
#include "read/native/perf/perf_header.h"

bool hotspot_parse_header(struct span line, struct perf_header *header);

// Adds the event of a line such as `cycles:u: 1000` to the header.
bool hotspot_parse_event(struct span line, struct perf_header *header);

// Returns false for a line without a symbol, which is a place in the function on the next line.
bool hotspot_parse_frame(struct span line, struct native_frame *frame);

#endif
