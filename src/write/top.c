// Functions by self or total weight. For a differential: the causes, and then functions by how much they
// changed.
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
    size_t shares = 2 * table_change_cells(&top.table);
    top.shows_sides = writing->selection.differential && table_room(&top.table, 4, shares) >= GOOD_NAME_ROOM;
    top.name_room = table_room(&top.table, top.shows_sides ? 4 : 2, shares);
    return top;
}

static void add_headings(const struct top *top) {
    const struct table *table = &top->table;
    bool differential = table->writing->selection.differential;
    table_weight_heading(table, differential ? "self change" : "self");
    table_change_headings(table, differential ? "%" : "self%");
    if (top->shows_sides) {
        table_weight_heading(table, "self before");
        table_weight_heading(table, "self after");
    }
    table_weight_heading(table, differential ? "total chg." : "total");
    table_change_headings(table, differential ? "%" : "total%");
    buffer_add_string(table->writing->out, "function\n");
}

static void add_weight_and_share(const struct table *table, uint64_t weight, struct change change) {
    if (table->writing->selection.differential) {
        table_change(table, change.before, change.after);
        table_change_share(table, change);
    } else {
        table_weight(table, weight);
        table_share(table, weight);
    }
}

static void add_row(const struct top *top, const struct function *function) {
    const struct table *table = &top->table;
    struct change self = function_self_change(table->writing, function);
    add_weight_and_share(table, function->self[AFTER], self);
    if (top->shows_sides) {
        table_weight(table, self.before);
        table_weight(table, self.after);
    }
    add_weight_and_share(table, function->total[AFTER], function_total_change(table->writing, function));
    table_add_name(table, function->text, top->name_room);
    buffer_add_byte(table->writing->out, '\n');
}

static void add_cause(const struct table *table, const struct cause *cause) {
    struct writing *writing = table->writing;
    struct change change = change_of(writing, cause->weights, cause->margin);
    table_change_share(table, change);
    table_weight(table, change.before);
    table_weight(table, change.after);
    size_t room = table_room(table, 2, table_change_cells(table));
    add_cause_name(writing, writing->out, cause,
                   cause->caller == ROOT_NAME ? room : (room - strlen(" (in )")) / 2);
    buffer_add_byte(writing->out, '\n');
}

static void add_causes(const struct table *table) {
    struct writing *writing = table->writing;
    const struct causes *causes = &writing->comparison.causes;
    if (causes->count == 0)
        return;
    table_change_headings(table, "change");
    table_weight_heading(table, "before");
    table_weight_heading(table, "after");
    buffer_add_string(writing->out, "cause\n");
    for (size_t i = 0; i < causes->count; i++)
        add_cause(table, &causes->items[i]);
    buffer_add_byte(writing->out, '\n');
}

static bool write_top(struct writing *writing) {
    const struct functions *functions = &writing->comparison.functions;
    struct top top = top_for(writing);
    top.table.total = table_basis(writing);
    double least = writing_least_weight(writing, top.table.total, DEFAULT_LEAST_PERCENT), left_out = 0;
    size_t shown = rank_for_report(writing, least);
    bool differential = writing->selection.differential;
    for (size_t i = shown; i < functions->count; i++) {
        struct change self = function_self_change(writing, &functions->items[i]);
        left_out += (double)(differential ? self.before : functions->items[i].self[AFTER]);
    }

    table_start(&top.table, differential ? "Biggest movers" : "Hot functions");
    add_causes(&top.table);
    if (shown || !differential)
        add_headings(&top);
    for (size_t i = 0; i < shown && sink_drain(writing->sink); i++)
        add_row(&top, &functions->items[i]);
    table_end(&top.table, functions->count - shown,
              differential ? "function that moved|functions that moved"
                           : "function with a total|functions with a total",
              least, left_out);
    return true;
}

const struct writer top_writer = {
    .format = {"top", "functions by self weight; for a differential, the causes and the biggest movers"},
    .write = write_top,
    .order = ORDER_ANY,
    .lists_functions = true,
    .needs_no_width = true,
};
