// The frames of formats that give a function, its file and a line.
#ifndef FLAMEC_READ_WEB_SOURCE_FRAME_H
#define FLAMEC_READ_WEB_SOURCE_FRAME_H

#include "read/reader.h"

#include <inttypes.h>

static inline uint32_t line_or_zero(int64_t line) {
    return line > 0 && line <= INT32_MAX ? (uint32_t)line : 0;
}

// The origin's `line`, at which the frame was sampled, counts only under --lines. Uses the reading's scratch.
static inline uint32_t source_frame_name(struct reading *reading, struct span function, enum kind kind,
                                         struct origin origin) {
    if (!reading->options->lines)
        origin.line = 0;
    if (origin.line) {
        buffer_printf(buffer_clear(&reading->scratch), "%.*s:%" PRIu32, SPAN_ARG(function), origin.line);
        function = buffer_span(&reading->scratch);
    }
    return builder_name_at(reading->builder, function, kind, &origin);
}

#endif
