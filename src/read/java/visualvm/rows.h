// The rows of a Forward Calls view, whichever text layout they came in, and the stacks that they stand for.
#ifndef FLAMEC_READ_VISUALVM_ROWS_H
#define FLAMEC_READ_VISUALVM_ROWS_H

#include "read/java/java_frames.h"
#include "read/java/visualvm/columns.h"

struct rows {
    struct reading *reading;
    struct measures measures;
    enum measure main_measure; // the one without which a row cannot be used
    struct columns columns;
    enum view view;
    struct java_frames frames;
    size_t first_indent_plus_one; // of the first row under the latest header

    // The top row in hand and the rows below it, with the path from it to the latest row.
    struct buffer top_name;
    struct place top_place;
    struct call *calls;
    size_t call_count, call_capacity;
    struct open_call *path;
    size_t depth, path_capacity;

    uint64_t row_count, thread_count;
    uint64_t irregular_count; // methods with callees and not exactly one Self time
    bool has_self_times, is_filtered, has_three_levels;
};

void rows_init(struct rows *rows, struct reading *reading);

// Each of the others returns false once reading has failed.

// Refuses a view that holds no stacks.
bool rows_set_view(struct rows *rows, enum view view);

// Takes a header, which must come before the first row. It may come again where exports were appended.
bool rows_set_columns(struct rows *rows, const struct columns *columns);

// The place in a row of the cell that tells a row of figures from any other line.
static inline size_t rows_figure_place(const struct rows *rows) {
    return column_place(&rows->columns, (enum role)rows->main_measure);
}

// Adds a row below the nearest earlier one that has less indent. There is a cell for each measure.
bool rows_add(struct rows *rows, size_t indent, struct span name, const struct span *cells);

bool rows_finish(struct rows *rows);
void rows_destroy(struct rows *rows);

#endif
