// What a graph's reader must be told of its samples, put into sentences. Each function appends whole lines.
#ifndef FLAMEC_WRITE_CAVEATS_H
#define FLAMEC_WRITE_CAVEATS_H

#include "view/selection.h"

// The profile's notes, and the lines that could not be read.
void add_input_notes(const struct profile *profile, struct buffer *out);

// The range of time and the conditions on labels by which samples were chosen.
void add_choice_notes(const struct selection *selection, struct buffer *out);

// The notes of the metric's series, and how the before side was scaled. An SVG stores these as they are.
void add_series_notes(const struct selection *selection, struct buffer *out);

// What the metric's own members say: estimates, throttling, lost samples, waiting threads, the period.
void add_metric_caveats(const struct selection *selection, struct buffer *out);

#endif
