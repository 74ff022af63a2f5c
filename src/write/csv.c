// Every function with its exact weights, for scripts and spreadsheets, in the order of `top`.
#include "write/table.h"

#include <csv.h>

enum { SHARE_PLACES = 4 };

struct sheet {
    struct writing *writing;
    struct buffer text; // of one cell
};

// A spreadsheet runs a cell that starts like this, quoted or not.
static bool looks_like_formula(struct span text) {
    span_take(&text, is_space);
    return text.length && strchr("=+-@", text.at[0]);
}

static void add_text(struct sheet *sheet, struct span text) {
    struct buffer *cell = buffer_clear(&sheet->text), *out = sheet->writing->out;
    buffer_add_string(cell, looks_like_formula(text) ? "'" : "");
    buffer_add(cell, text);
    size_t longest = 2 * cell->length + strlen("\"\"");
    char *room = buffer_reserve(out, longest);
    if (room)
        out->length += csv_write(room, longest, buffer_span(cell).at, cell->length);
}

static void add_weight(const struct sheet *sheet, const char *sign, uint64_t weight) {
    buffer_printf(sheet->writing->out, ",%s", sign);
    buffer_add_decimal(sheet->writing->out, weight, sheet->writing->selection.decimals);
}

static void add_share(const struct sheet *sheet, const char *sign, uint64_t weight) {
    double percent = 100 * (double)weight / table_basis(sheet->writing);
    unsigned places =
        percent < BILLION ? SHARE_PLACES : 0; // a change can be any multiple of the whole before
    uint64_t share = round_scaled(percent, places);
    buffer_printf(sheet->writing->out, ",%s", share ? sign : "");
    buffer_add_decimal(sheet->writing->out, share, places);
}

static void add_weights(const struct sheet *sheet, const uint64_t weights[SIDES]) {
    if (!sheet->writing->selection.differential) {
        add_weight(sheet, "", weights[AFTER]);
        add_share(sheet, "", weights[AFTER]);
        return;
    }
    struct sides sides = writing_sides(sheet->writing);
    uint64_t before = weights[sides.before], after = weights[sides.after];
    const char *sign = after < before ? "-" : "";
    add_weight(sheet, "", before);
    add_weight(sheet, "", after);
    add_weight(sheet, sign, change_size(before, after));
    add_share(sheet, sign, change_size(before, after));
}

// Both cells are empty where noise is not known.
static void add_noise(const struct sheet *sheet, struct change change) {
    struct buffer *out = sheet->writing->out;
    if (!writing_knows_noise(sheet->writing)) {
        buffer_add_string(out, ",,");
        return;
    }
    add_weight(sheet, "",
               round_scaled(change.margin < (double)MAX_WEIGHT ? change.margin : (double)MAX_WEIGHT, 0));
    buffer_printf(out, ",%s",
                  !change_stands(change)         ? WITHIN_NOISE
                  : change.after > change.before ? "grew"
                                                 : "shrank");
}

static void add_rows(struct sheet *sheet, const struct function *functions, size_t count) {
    struct writing *writing = sheet->writing;
    buffer_add_string(writing->out, writing->selection.differential
                                        ? "function,self_before,self_after,self_change,self_change_percent,"
                                          "total_before,total_after,total_change,total_change_percent,unit,"
                                          "self_noise,self_verdict,total_noise,total_verdict\n"
                                        : "function,self,self_percent,total,total_percent,unit\n");
    for (size_t i = 0; i < count && sink_drain(writing->sink); i++) {
        add_text(sheet, functions[i].text);
        add_weights(sheet, functions[i].self);
        add_weights(sheet, functions[i].total);
        buffer_add_byte(writing->out, ',');
        add_text(sheet, span_of(writing->selection.unit));
        if (writing->selection.differential) {
            add_noise(sheet, function_self_change(writing, &functions[i]));
            add_noise(sheet, function_total_change(writing, &functions[i]));
        }
        buffer_add_byte(writing->out, '\n');
    }
}

static bool write_csv(struct writing *writing) {
    struct sheet sheet = {.writing = writing};
    size_t count = rank_for_report(writing, writing_least_weight(writing, table_basis(writing), 0));
    add_rows(&sheet, writing->comparison.functions.items, count);
    bool written = !sheet.text.failed;
    buffer_destroy(&sheet.text);
    return written || writing_fail(writing, OUT_OF_MEMORY);
}

const struct writer csv_writer = {
    .format = {"csv", "every function with its exact self and total weight, for scripts"},
    .write = write_csv,
    .order = ORDER_ANY,
    .lists_functions = true,
    .writes_raw_weights = true,
    .needs_no_width = true,
};
