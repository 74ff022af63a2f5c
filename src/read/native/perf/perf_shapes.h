// Sorts the lines at the start of an input by their shape, before anything is known of perf's fields. Both
// detection and the choice of a layout go by these counts, so that a stray line sways neither.
#ifndef FLAMEC_READ_NATIVE_PERF_SHAPES_H
#define FLAMEC_READ_NATIVE_PERF_SHAPES_H

#include "base/span.h"

// A line, and the one after it. Starts zeroed.
struct line_pair {
    struct span line, next;
    bool opens_paragraph;
};

// Steps to the next line that is not blank, a comment, or one that a field adds to frames.
bool perf_next_pair(struct span *text, struct line_pair *pair);

// Whether a line without a time is a header that frames follow, and not already the first frame.
bool perf_is_untimed_header(const struct line_pair *pair);

// Returns the frame that ends the line, if fields stand before it, as they do without call chains.
struct span perf_frame_after_fields(struct span line);

struct perf_shapes {
    size_t timed, hotspot, untimed; // headers of each kind
    size_t side_records;            // among the timed
    size_t whole_samples;           // untimed samples of one line
    size_t padded_samples;          // those whose address fills its column
    size_t headless;                // paragraphs that start with a frame

    size_t frames, indented_frames, tabbed_frames, padded_frames;
    size_t telling_frames;  // not padded, but with a symbol after what can hardly be a word or a number
    size_t wordless_frames; // with neither a tab nor a symbol
    size_t counts;          // indented numbers, with which other profilers close a stack
    size_t closed_chains;   // those that end in a blank line
    size_t unclosed_chains; // those that the next header follows at once

    size_t others;
    size_t margin; // the indent that the first padded frame has gained
};

struct perf_shapes perf_count_shapes(struct span head);

static inline bool is_most(size_t part, size_t whole) {
    return part * 2 > whole;
}

#endif
