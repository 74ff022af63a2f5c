// The two kinds of line in `perf script` output.
#ifndef FLAMEC_READ_NATIVE_PERF_LINE_H
#define FLAMEC_READ_NATIVE_PERF_LINE_H

#include "read/reader.h"

struct perf_header {
    struct span comm, pid, tid, event, rest; // any may be empty
    bool has_time, has_period;
    int64_t time;
    uint64_t period;
    bool is_side_record; // PERF_RECORD_MMAP and the like, which are not samples
};

// Parses `COMM [PID/]TID [[CPU]] TIME: [PERIOD] EVENT: [rest]`, where all but the time may be missing, or
// `COMM TID [PERIOD] EVENT:`.
bool perf_parse_header(struct span line, struct perf_header *header);

// Parses `COMM TID [PERIOD]`, which only the frame in the text after it shows to be a header.
bool perf_parse_bare_header(struct span line, struct span following, struct perf_header *header);

// Whether the line has the shape `HEX [SYMBOL[+0xOFF]] [(MODULE)]`.
bool perf_is_frame(struct span line);

// Adds such a line's names to the reading's `frames`.
void perf_push_frame(struct reading *reading, struct span line);

#endif
