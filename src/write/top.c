// Functions by self weight or, for a differential, by how much that changed.
#include "write/table.h"

// A differential's names get at least this much of a terminal, at the cost of its columns for the two sides.
enum { GOOD_NAME_ROOM = 32 };

struct top {
    struct table table;
    bool shows_sides;
    size_t name_room;
};

static struct top top_for(struct writing *writing) {
    struct top top = {.table = table_for(writing)};
    top.shows_sides = writing->selection.differential && table_room(&top.table, 4, 2) >= GOOD_NAME_ROOM;
    top.name_room = table_room(&top.table, top.shows_sides ? 4 : 2, 2);
    return top;
}

static void add_headings(const struct top *top) {
    const struct table *table = &top->table;
    bool differential = table->writing->selection.differential;
    table_weight_heading(table, differential ? "self change" : "self");
    table_share_heading(table, differential ? "%" : "self%");
    if (top->shows_sides) {
        table_weight_heading(table, "self before");
        table_weight_heading(table, "self after");
    }
    table_weight_heading(table, differential ? "total chg." : "total");
    table_share_heading(table, differential ? "%" : "total%");
    buffer_add_string(table->writing->out, "function\n");
}

static void add_weight_and_share(const struct table *table, const uint64_t weights[SIDES]) {
    struct sides sides = writing_sides(table->writing);
    if (table->writing->selection.differential) {
        table_change(table, weights[sides.before], weights[sides.after]);
        table_change_share(table, weights[sides.before], weights[sides.after]);
    } else {
        table_weight(table, weights[AFTER]);
        table_share(table, weights[AFTER]);
    }
}

static void add_row(const struct top *top, const struct function *function) {
    const struct table *table = &top->table;
    add_weight_and_share(table, function->self);
    if (top->shows_sides) {
        table_weight(table, function->self[writing_sides(table->writing).before]);
        table_weight(table, function->self[writing_sides(table->writing).after]);
    }
    add_weight_and_share(table, function->total);
    table_add_name(table, function->text, top->name_room);
    buffer_add_byte(table->writing->out, '\n');
}

static void add_report(struct writing *writing, struct functions *functions) {
    struct top top = top_for(writing);
    double least = writing_least_weight(writing, top.table.total, DEFAULT_LEAST_PERCENT), left_out = 0;
    size_t shown = rank_functions(functions, least);
    for (size_t i = shown; i < functions->count; i++)
        left_out += (double)functions->items[i].self[AFTER];

    bool differential = writing->selection.differential;
    table_start(&top.table, differential ? "Biggest movers" : "Hot functions");
    add_headings(&top);
    for (size_t i = 0; i < shown && sink_drain(writing->sink); i++)
        add_row(&top, &functions->items[i]);
    table_end(&top.table, functions->count - shown,
              differential ? "function that moved|functions that moved"
                           : "function with a total|functions with a total",
              least, left_out);
}

static bool write_top(struct writing *writing) {
    struct functions functions;
    bool summed = functions_sum(&functions, &writing->outline);
    if (summed)
        add_report(writing, &functions);
    functions_destroy(&functions);
    return summed || writing_fail(writing, OUT_OF_MEMORY);
}

const struct writer top_writer = {
    .format = {"top", "functions by self weight; for a differential, the biggest movers"},
    .write = write_top,
    .order = ORDER_WIDTH,
    .needs_no_width = true,
};
