// The codes that colour a terminal's text or move its cursor, which get into files through `script`, CI logs
// and --color=always.
#ifndef FLAMEC_IO_ESCAPES_H
#define FLAMEC_IO_ESCAPES_H

#include "base/span.h"

#define ESCAPE '\033'

// Removes the codes from text in place, and returns its new length.
size_t escapes_remove(char *text, size_t length);

#endif
