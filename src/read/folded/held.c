#include "read/folded/held.h"

#include "read/lines.h"

// Each line is stored as its struct, and then its text.
void held_add(struct buffer *held, const struct reading *reading, struct span line) {
    struct held_line header = {reading->place, reading_line_is_cut(reading), line};
    if (!buffer_reserve(held, sizeof header + line.length))
        return;
    buffer_add(held, (struct span){(const char *)&header, sizeof header});
    buffer_add(held, line);
}

bool held_next(struct span *held, struct held_line *line) {
    if (held->length == 0)
        return false;
    memcpy(line, held->at, sizeof *line);
    line->text.at = held->at + sizeof *line;
    *held = span_from(*held, sizeof *line + line->text.length);
    return true;
}
