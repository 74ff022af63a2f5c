// Lines that can be judged only once the rest of the input is known.
#ifndef FLAMEC_READ_FOLDED_HELD_H
#define FLAMEC_READ_FOLDED_HELD_H

#include "read/reader.h"

struct held_line {
    struct place place;
    bool is_cut;
    struct span text;
};

// Appends a copy of the line in hand to a buffer that holds only such lines.
void held_add(struct buffer *held, const struct reading *reading, struct span line);

// Takes the next line from the bytes of such a buffer. Returns false when there is none.
bool held_next(struct span *held, struct held_line *line);

#endif
