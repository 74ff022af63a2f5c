// Keeps text as text in a pattern and on a shell's command line.
#ifndef FLAMEC_BASE_QUOTING_H
#define FLAMEC_BASE_QUOTING_H

#include "base/buffer.h"

// Appends what matches exactly that text, in PCRE2 and in JavaScript.
void text_add_as_pattern(struct buffer *out, struct span text);

// Appends one word for a POSIX shell, in quotes if it needs them.
void text_add_as_word(struct buffer *out, struct span text);

#endif
