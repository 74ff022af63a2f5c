// Keeps clean text as text in each output language.
#ifndef FLAMEC_WRITE_ESCAPE_H
#define FLAMEC_WRITE_ESCAPE_H

#include "base/buffer.h"

// For XML or HTML content, and for attribute values in double quotes.
void add_xml(struct buffer *out, struct span text);

// A JSON string, quotes included.
void add_json_string(struct buffer *out, struct span text);

// For the inside of a quoted Graphviz label, where a line feed starts a new line.
void add_dot(struct buffer *out, struct span text);

#endif
