// VisualVM's Forward Calls view, exported as text. csv.c and markup.c take the layouts apart, columns.c and
// cells.c understand the header and the numbers, and rows.c makes stacks of the rows.
#include "read/java/visualvm/layouts.h"

enum { SNIFFED_BYTES = 8 << 10 };

static enum bid bid_text(struct span head) {
    return is_markup_export(head) ? BID_CERTAIN : is_csv_export(head) ? BID_LIKELY : BID_NONE;
}

static bool read_text(struct reading *reading) {
    struct span head = source_peek(reading->source, SNIFFED_BYTES);
    bool is_markup = is_markup_export(head) || (span_starts(span_trim(head), "<") && !is_csv_export(head));
    struct rows rows;
    rows_init(&rows, reading);
    bool read = (is_markup ? read_markup_export : read_csv_export)(&rows) && rows_finish(&rows);
    rows_destroy(&rows);
    return read;
}

const struct reader visualvm_reader = {
    .format = {"visualvm", "VisualVM's Forward Calls as CSV, XML or HTML"},
    .bid = bid_text,
    .read = read_text,
    .honours = HONOURS_LINES | HONOURS_SIGNATURES,
    .why_no_threads = "the threads were merged before the export",
};
