// The words around a graph: its title, and what a reader must know to trust its numbers.
#ifndef FLAMEC_WRITE_CAPTIONS_H
#define FLAMEC_WRITE_CAPTIONS_H

#include "write/writer.h"

// Appends --title, or else `kind` with what was measured: "Flame Graph: wall time".
void captions_add_title(const struct writing *writing, struct buffer *out, const char *kind);

// The same for a flame graph, whose kind follows from the options.
void captions_add_graph_title(const struct writing *writing, struct buffer *out);

// Appends the caveats, the share that is shown, and what a differential gained and lost, a line each. Writers
// find these in the writing's `captions`. One that lists functions has the causes, and what was removed,
// among those.
void captions_add(const struct writing *writing, struct buffer *out, bool lists_functions);

// Appends the lines that a text report starts with: title and total, subtitle, captions.
// With no `kind`, the title is a flame graph's.
void captions_add_heading(const struct writing *writing, struct buffer *out, const char *kind);

#endif
