// Which fields `perf script` was asked to print. One line does not tell: `worker 12` may be a name, a name
// and a thread id, or a name and a period. So the samples at the start of the input vote.
#ifndef FLAMEC_READ_NATIVE_PERF_LAYOUT_H
#define FLAMEC_READ_NATIVE_PERF_LAYOUT_H

#include "read/reader.h"

struct perf_layout {
    bool has_samples; // false if the text that was surveyed settles nothing
    bool is_hotspot;
    bool has_chains;  // frames have lines of their own
    bool has_headers; // false for call chains under `-F ip,sym`
    bool has_time, has_tid;
    bool has_period, has_event; // settled only without a time, which otherwise shows where they are

    size_t margin; // the indent that a copy has gained
    bool has_indented_frames;
    bool has_padded_frames;  // addresses fill 16 columns, so the text is as perf printed it
    bool closes_chains;      // as perf does, with a blank line after each
    bool tid_may_be_period;  // the padding that would tell is lost
    bool name_may_be_number; // likewise: a period or a data address
};

struct perf_layout perf_survey(struct span head);

struct span perf_without_margin(struct span line, const struct perf_layout *layout);

#endif
