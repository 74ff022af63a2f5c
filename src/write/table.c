#include "write/table.h"

enum { SHARE_WIDTH = sizeof "+100.00%" - 1, LEAST_WEIGHT_WIDTH = sizeof "self before" - 1, FACTOR_WIDTH = 4 };

double table_total(const struct writing *writing) {
    const uint64_t *totals = writing->selection.totals;
    return (double)(totals[AFTER] ? totals[AFTER] : totals[BEFORE]);
}

struct table table_for(struct writing *writing) {
    uint64_t largest = selection_size(&writing->selection);
    size_t start = writing->out->length;
    // An odd weight has all its decimals.
    writing_add_weight(writing, writing->out, largest | 1);
    size_t width = writing->out->length - start + 1 + (writing->options->factor != 0 ? FACTOR_WIDTH : 0);
    writing->out->length = start;
    size_t least = writing->selection.differential ? LEAST_WEIGHT_WIDTH : strlen("total");
    return (struct table){writing, width > least ? width : least, table_total(writing)};
}

static void end_cell(const struct table *table, size_t start, size_t width) {
    align_right(table->writing->out, start, width);
    buffer_add_string(table->writing->out, "  ");
}

static void add_heading(const struct table *table, const char *heading, size_t width) {
    size_t start = table->writing->out->length;
    buffer_add_string(table->writing->out, heading);
    end_cell(table, start, width);
}

void table_weight_heading(const struct table *table, const char *heading) {
    add_heading(table, heading, table->weight_width);
}

void table_share_heading(const struct table *table, const char *heading) {
    add_heading(table, heading, SHARE_WIDTH);
}

void table_weight(const struct table *table, uint64_t weight) {
    size_t start = table->writing->out->length;
    writing_add_weight(table->writing, table->writing->out, weight);
    end_cell(table, start, table->weight_width);
}

void table_share(const struct table *table, uint64_t weight) {
    size_t start = table->writing->out->length;
    buffer_add_percent(table->writing->out, (double)weight, table->total);
    end_cell(table, start, SHARE_WIDTH);
}

void table_change(const struct table *table, uint64_t before, uint64_t after) {
    size_t start = table->writing->out->length;
    writing_add_change(table->writing, table->writing->out, before, after);
    end_cell(table, start, table->weight_width);
}

void table_change_share(const struct table *table, uint64_t before, uint64_t after) {
    size_t start = table->writing->out->length;
    add_change_percent(table->writing->out, before, after, table->total);
    end_cell(table, start, SHARE_WIDTH);
}

void table_add_left_out(const struct table *table, struct buffer *out, size_t count, const char *things,
                        double least, double weight) {
    if (count == 0)
        return;
    buffer_add_string(out, "Left out: ");
    buffer_add_grouped(out, count, 0);
    struct span several = span_of(things), one = span_cut(&several, '|');
    buffer_printf(out, " %.*s under ", SPAN_ARG(count == 1 ? one : several));
    buffer_add_percent(out, least, table->total);
    buffer_add_string(out, ", holding ");
    buffer_add_percent(out, weight, table->total);
    buffer_add_string(out, " of the weight. --minwidth 0% shows all.\n");
}
