#include "layout/cells.h"

#include "base/text.h"
#include "layout/label.h"

size_t cell_at(uint64_t weight, uint64_t total, size_t columns) {
    return (size_t)(multiply_divide(weight, 2 * columns, total) + 1) / 2;
}

size_t label_fit_cells(struct buffer *out, struct span name, size_t columns) {
    bool fits = columns >= LABEL_MIN_COLUMNS || text_width(name) <= columns;
    return fits ? label_fit(out, name, columns) : 0;
}

// The colour cube has the levels 0, 95, 135, 175, 215 and 255, and starts at number 16.
unsigned color_in_256(color value) {
    unsigned number = 0;
    for (unsigned channel = 0; channel < 3; channel++) {
        unsigned level = color_channel(value, channel);
        number = number * 6 + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    return 16 + number;
}
