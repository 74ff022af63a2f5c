// Takes the sections of an embedded profile out of an SVG or HTML file.
#ifndef FLAMEC_READ_SVG_SECTIONS_H
#define FLAMEC_READ_SVG_SECTIONS_H

#include "profile/stored.h"
#include "read/reader.h"

// Reads the whole input, and unpacks the sections that hold the profile. The caller destroys the buffers.
bool read_sections(struct reading *reading, struct buffer sections[SECTION_COUNT]);

#endif
