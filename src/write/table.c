#include "write/table.h"

#include "base/text.h"
#include "layout/label.h"
#include "write/captions.h"
#include "write/human.h"

enum { SHARE_WIDTH = sizeof "+100.00%" - 1, LEAST_WEIGHT_WIDTH = sizeof "self before" - 1, FACTOR_WIDTH = 4 };
enum { CELL_GAP = 2, LEAST_NAME_ROOM = 16 };

double table_total(const struct writing *writing) {
    const uint64_t *totals = writing->selection.totals;
    return (double)(totals[AFTER] ? totals[AFTER] : totals[BEFORE]);
}

double table_basis(const struct writing *writing) {
    return writing->selection.differential ? whole_before(writing) : table_total(writing);
}

// With room for a sign.
static size_t widest_weight(struct writing *writing) {
    uint64_t largest = selection_size(&writing->selection);
    size_t start = writing->out->length;
    // An odd weight has all its decimals.
    writing_add_brief(writing, writing->out, largest | 1);
    size_t width = text_width(span_from(buffer_span(writing->out), start));
    writing->out->length = start;
    // Once weights are rounded, a smaller one can be the longer.
    size_t smaller = 0;
    if (writing_has_larger_unit(writing, largest))
        smaller = strlen(strcmp(writing_unit(writing), "bytes") == 0 ? "1,023.99 MiB" : "999.99 ms");
    else if (writing_amount(writing, largest) >= LONG_COUNT)
        smaller = strlen("999.99M");
    return (width > smaller ? width : smaller) + 1 + (writing->options->factor != 0 ? FACTOR_WIDTH : 0);
}

struct table table_for(struct writing *writing) {
    size_t width = widest_weight(writing);
    size_t least = writing->selection.differential ? LEAST_WEIGHT_WIDTH : strlen("total");
    return (struct table){writing, width > least ? width : least, table_total(writing)};
}

size_t table_room(const struct table *table, size_t weights, size_t shares) {
    size_t columns = table->writing->options->columns;
    size_t used = weights * (table->weight_width + CELL_GAP) + shares * (SHARE_WIDTH + CELL_GAP);
    if (columns == 0)
        return UNLIMITED_ROOM;
    return columns > used + LEAST_NAME_ROOM ? columns - used : LEAST_NAME_ROOM;
}

size_t table_add_name(const struct table *table, struct span name, size_t room) {
    if (table->writing->options->columns)
        return label_fit(table->writing->out, name, room);
    buffer_add(table->writing->out, name);
    return 0;
}

// Breaks the lines that the output has gained since `start` at spaces, since a pager may cut them.
static void wrap(const struct table *table, size_t start) {
    struct buffer *out = table->writing->out;
    size_t columns = table->writing->options->columns;
    for (struct span rest = span_from(buffer_span(out), start); columns && rest.length;) {
        struct span line = span_head(rest, span_find_byte(rest, '\n'));
        size_t fitting = text_prefix(line, columns).length;
        size_t space = span_find_last_byte(span_head(line, fitting + 1), ' ');
        if (fitting < line.length && space != NOT_FOUND)
            out->data[line.at + space - out->data] = '\n';
        span_cut(&rest, '\n');
    }
}

void table_start(const struct table *table, const char *kind) {
    size_t start = table->writing->out->length;
    captions_add_heading(table->writing, table->writing->out, kind);
    wrap(table, start);
    buffer_add_byte(table->writing->out, '\n');
}

static void end_cell(const struct table *table, size_t start, size_t width) {
    align_right(table->writing->out, start, width);
    buffer_repeat(table->writing->out, " ", CELL_GAP);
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
    writing_add_brief(table->writing, table->writing->out, weight);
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

size_t table_change_cells(const struct table *table) {
    return writing_knows_noise(table->writing) ? 2 : 1;
}

void table_change_headings(const struct table *table, const char *heading) {
    table_share_heading(table, heading);
    if (writing_knows_noise(table->writing))
        table_share_heading(table, "noise");
}

void table_change_share(const struct table *table, struct change change) {
    size_t start = table->writing->out->length;
    add_change_share(table->writing, table->writing->out, change);
    end_cell(table, start, SHARE_WIDTH);
    if (!writing_knows_noise(table->writing))
        return;
    start = table->writing->out->length;
    add_change_margin(table->writing, table->writing->out, change);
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

void table_end(const struct table *table, size_t count, const char *things, double least, double weight) {
    size_t start = table->writing->out->length;
    buffer_add_string(table->writing->out, count ? "\n" : "");
    table_add_left_out(table, table->writing->out, count, things, least, weight);
    wrap(table, start);
}

size_t rank_functions(struct functions *functions, struct ranking ranking) {
    struct function *items = functions->items;
    size_t shown = 0;
    for (size_t i = 0; i < functions->count; i++) {
        // In a plain profile there is nothing before, so the change is the weight.
        struct function function = items[i];
        struct margins margins = ranking.margins ? ranking.margins[function.id] : (struct margins){0};
        struct change self = {function.self[BEFORE], function.self[AFTER], margins.self};
        struct change total = {function.total[BEFORE], function.total[AFTER], margins.total};
        struct change first = ranking.by_total ? total : self, second = ranking.by_total ? self : total;
        uint64_t first_size = change_size(first.before, first.after);
        uint64_t second_size = change_size(second.before, second.after);
        if ((double)first_size < ranking.least && (double)second_size < ranking.least)
            continue;
        // No weight is above MAX_WEIGHT, so any change that stands goes ahead of one that does not.
        function.rank = change_stands(first) ? first_size : 0;
        function.tie_rank = change_stands(second) ? saturating_add(second_size, MAX_WEIGHT) : first_size;
        items[i] = items[shown];
        items[shown++] = function;
    }
    functions_sort(items, shown);
    return shown;
}

size_t rank_for_report(struct writing *writing, double least) {
    struct comparison *comparison = &writing->comparison;
    return rank_functions(&comparison->functions,
                          (struct ranking){least, writing->options->rank_by_total, comparison->of_functions});
}
