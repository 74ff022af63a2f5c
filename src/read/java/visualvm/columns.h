// What the header of a VisualVM text export says: which view it is, and where each figure stands.
#ifndef FLAMEC_READ_VISUALVM_COLUMNS_H
#define FLAMEC_READ_VISUALVM_COLUMNS_H

#include "read/csv_record.h"
#include "read/java/visualvm/measure.h"

// A measure is also the role of the column that holds it.
enum role {
    ROLE_WALL = MEASURE_WALL,
    ROLE_CPU = MEASURE_CPU,
    ROLE_COUNT = MEASURE_COUNT,
    ROLE_NAME,
    ROLE_OTHER
};

enum view {
    VIEW_UNSTATED, // Forward Calls or Reverse Calls, which have the same header
    VIEW_FORWARD,
    VIEW_REVERSE,
    VIEW_HOT_SPOTS,
    VIEW_MEMORY
};

// Starts zeroed.
struct columns {
    size_t count;
    size_t place_plus_one[ROLE_OTHER];
    enum view view;
    bool is_old; // the layout of VisualVM 1.3
    bool instrumented;
};

// Adds the next column, by its heading.
void columns_add(struct columns *columns, struct span heading);

// Whether they are those of a VisualVM export, usable or not.
bool columns_are_known(const struct columns *columns);

// Returns the place of the column in a row, or NOT_FOUND.
static inline size_t column_place(const struct columns *columns, enum role role) {
    return columns->place_plus_one[role] - 1;
}

// The view that an XML or HTML export names in its title.
enum view view_named(struct span title);

#endif
