// Functions by self weight or, for a differential, by how much that changed.
#include "layout/functions.h"
#include "write/captions.h"
#include "write/table.h"

static void add_headings(const struct table *table) {
    if (table->writing->selection.differential) {
        table_weight_heading(table, "self change");
        table_share_heading(table, "%");
        table_weight_heading(table, "self before");
        table_weight_heading(table, "self after");
        table_weight_heading(table, "total chg.");
        table_share_heading(table, "%");
    } else {
        table_weight_heading(table, "self");
        table_share_heading(table, "self%");
        table_weight_heading(table, "total");
        table_share_heading(table, "total%");
    }
    buffer_add_string(table->writing->out, "function\n");
}

static void add_row(const struct table *table, const struct function *function) {
    if (table->writing->selection.differential) {
        struct sides sides = writing_sides(table->writing);
        table_change(table, function->self[sides.before], function->self[sides.after]);
        table_change_share(table, function->self[sides.before], function->self[sides.after]);
        table_weight(table, function->self[sides.before]);
        table_weight(table, function->self[sides.after]);
        table_change(table, function->total[sides.before], function->total[sides.after]);
        table_change_share(table, function->total[sides.before], function->total[sides.after]);
    } else {
        table_weight(table, function->self[AFTER]);
        table_share(table, function->self[AFTER]);
        table_weight(table, function->total[AFTER]);
        table_share(table, function->total[AFTER]);
    }
    buffer_add(table->writing->out, function->text);
    buffer_add_byte(table->writing->out, '\n');
}

static bool write_top(struct writing *writing) {
    size_t count, shown = 0;
    struct function *functions = functions_sum(&writing->outline, &count);
    if (!functions)
        return writing_fail(writing, OUT_OF_MEMORY);
    struct table table = table_for(writing);
    double least = writing_least_weight(writing, table.total, DEFAULT_LEAST_PERCENT), left_out = 0;
    for (size_t i = 0; i < count; i++) {
        // In a plain profile there is nothing before, so the change is the weight.
        struct function function = functions[i];
        function.rank = change_size(function.self[BEFORE], function.self[AFTER]);
        function.tie_rank = change_size(function.total[BEFORE], function.total[AFTER]);
        if ((double)function.rank >= least || (double)function.tie_rank >= least)
            functions[shown++] = function;
        else
            left_out += (double)function.self[AFTER];
    }
    functions_sort(functions, shown);

    bool differential = writing->selection.differential;
    captions_add_heading(writing, writing->out, differential ? "Biggest movers" : "Hot functions");
    buffer_add_byte(writing->out, '\n');
    add_headings(&table);
    for (size_t i = 0; i < shown && sink_drain(writing->sink); i++)
        add_row(&table, &functions[i]);
    buffer_add_string(writing->out, shown < count ? "\n" : "");
    table_add_left_out(&table, writing->out, count - shown,
                       differential ? "function that moved|functions that moved"
                                    : "function with a total|functions with a total",
                       least, left_out);
    free(functions);
    return true;
}

const struct writer top_writer = {
    .format = {"top", "functions by self weight; for a differential, the biggest movers"},
    .write = write_top,
    .order = ORDER_WIDTH,
    .needs_no_width = true,
};
