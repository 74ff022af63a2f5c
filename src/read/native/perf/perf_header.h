// The line that opens a sample in `perf script` output. Any of its fields may be missing:
//
//     COMM PID/TID [CPU] MISC DATE TIME: PERIOD EVENT: REST
//
// REST is a tracepoint's data, a data address, and, without call chains, the sample's one frame.
#ifndef FLAMEC_READ_NATIVE_PERF_HEADER_H
#define FLAMEC_READ_NATIVE_PERF_HEADER_H

#include "read/native/perf/perf_layout.h"

// Any span may be empty.
struct perf_header {
    struct span lead; // all before the time, or else before the event or REST; perf_read_lead parses it
    struct span comm, pid, tid;
    struct span event, rest; // `rest` keeps the padding in front of it
    bool has_time, has_period;
    int64_t time;
    uint64_t period;
    bool is_padded;      // the time and the period fill their columns
    bool is_side_record; // PERF_RECORD_MMAP and the like, which are not samples
};

// Splits a line at its time. Returns false if it has none, or is no header.
bool perf_split_timed(struct span line, struct perf_header *header);

// Splits a line without a time at its event or first address. Any line can be split so.
void perf_split_untimed(struct span line, bool may_have_event, struct perf_header *header);

// Fills in the fields that the lead holds. Returns false if it lacks one that the layout has.
bool perf_read_lead(struct perf_header *header, const struct perf_layout *layout);

// Whether the lead of an untimed header ends in a number that can only be a period.
bool perf_ends_in_period(struct span lead);

// Removes the CPU and the other fields that follow the ids.
struct span perf_lead_up_to_ids(struct span lead);

// Whether the word is TID or PID/TID.
bool perf_is_ids(struct span word);

// Whether the word is [CPU].
bool perf_is_cpu(struct span word);

// Returns the frame that a sample without a call chain has on its header's line, or an empty span.
struct span perf_frame_in_header(const struct perf_header *header, const struct perf_layout *layout);

#endif
