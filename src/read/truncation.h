// What readers say and draw when a part of their input is missing or cannot be used.
#ifndef FLAMEC_READ_TRUNCATION_H
#define FLAMEC_READ_TRUNCATION_H

#include "read/reader.h"

// The frame that stands for the unknown callers of a stack whose root end is missing.
static inline uint32_t truncated_frame(struct reading *reading) {
    return reading_name(reading, SPAN("[truncated]"), KIND_UNKNOWN);
}

// For input that is drawn although its end is missing. `sign` says how that shows: "the table has no end".
static inline void report_truncation(struct reading *reading, const char *sign) {
    reading_warn(reading, "%s, so the file is truncated", sign);
    reading_note(reading, "Part of %s is missing.", span_basename(span_of(reading->name)).at);
}

// reading_skip_line for a line whose fault shows only later.
static inline void reading_skip_earlier_line(struct reading *reading, struct place place, struct span line,
                                             const char *fault) {
    struct place here = reading->place;
    reading->place = place;
    reading_skip_line(reading, line, fault);
    reading->place = here;
}

#endif
