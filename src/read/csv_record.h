// Splits one line of CSV into cells, through libcsv.
#ifndef FLAMEC_READ_CSV_RECORD_H
#define FLAMEC_READ_CSV_RECORD_H

#include "base/buffer.h"

#include <csv.h>

// Cells past this many are dropped. The exports that flamec reads have far fewer.
enum { MAX_CELLS = 64 };

struct record {
    struct csv_parser parser;
    struct buffer text; // of all cells; `failed` also says that libcsv ran out of memory
    size_t ends[MAX_CELLS];
    size_t count;
    size_t indent; // the white space at the start of the first cell, which its text lacks
};

void record_init(struct record *record);
void record_destroy(struct record *record);

// Without `keep_spaces`, those outside quotes are padding, as in `"a", "b"`.
void record_set_dialect(struct record *record, char separator, bool keep_spaces);

// Returns false if the line's quotes break the rules of CSV. Empty cells at its end are not counted.
bool record_split(struct record *record, struct span line);

// Splits a line of `count` quoted cells whose quotes are not doubled, as VisualVM writes them. Only the cell
// at `free_place` may hold quotes: the others are taken from both ends, and it is what they leave.
bool record_split_undoubled(struct record *record, struct span line, size_t count, size_t free_place);

// Is empty past the last cell.
static inline struct span record_cell(const struct record *record, size_t place) {
    if (place >= record->count)
        return SPAN("");
    return span_from(span_head(buffer_span(&record->text), record->ends[place]),
                     place ? record->ends[place - 1] : 0);
}

// For headings. Whether the text starts with these lower-case words, in any case.
bool starts_in_any_case(struct span text, const char *words);

static inline bool is_in_any_case(struct span text, const char *words) {
    return text.length == strlen(words) && starts_in_any_case(text, words);
}

#endif
