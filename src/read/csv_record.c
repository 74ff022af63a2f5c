#include "read/csv_record.h"

#include "read/indent.h"

// libcsv grows its buffer by steps of this size.
enum { CELL_STEP_BYTES = 64 << 10 };

void record_init(struct record *record) {
    *record = (struct record){0};
    csv_init(&record->parser, CSV_STRICT);
    csv_set_blk_size(&record->parser, CELL_STEP_BYTES);
}

void record_destroy(struct record *record) {
    csv_free(&record->parser);
    buffer_destroy(&record->text);
}

static int is_never_padding(unsigned char c) {
    (void)c;
    return 0;
}

void record_set_dialect(struct record *record, char separator, bool keep_spaces) {
    csv_set_delim(&record->parser, (unsigned char)separator);
    csv_set_space_func(&record->parser, keep_spaces ? is_never_padding : NULL);
}

static void clear(struct record *record) {
    buffer_clear(&record->text);
    record->count = record->indent = 0;
}

static void add_cell(struct record *record, struct span text) {
    if (record->count < MAX_CELLS) {
        buffer_add(&record->text, text);
        record->ends[record->count++] = record->text.length;
    }
}

static void on_cell(void *text, size_t length, void *record) {
    add_cell(record, (struct span){text, length});
}

static bool feed(struct record *record, struct span text) {
    return csv_parse(&record->parser, text.at, text.length, on_cell, NULL, record) == text.length;
}

static size_t take_indent(struct span *text, char separator) {
    size_t spaces = take_spaces(text), length = 0;
    while (length < text->length && is_space(text->at[length]) && text->at[length] != separator)
        length++;
    *text = span_from(*text, length);
    return spaces + length;
}

bool record_split(struct record *record, struct span line) {
    clear(record);
    // In a deep tree the indent is much of the file, and libcsv would take it a byte at a time.
    char separator = (char)csv_get_delim(&record->parser);
    record->indent = take_indent(&line, separator);
    struct span quote = span_head(line, span_starts(line, "\""));
    line = span_from(line, quote.length);
    record->indent += take_indent(&line, separator);

    bool valid = feed(record, quote) && feed(record, line);
    // Inside an open quote, a line end ends no cell.
    size_t finished = record->count;
    valid = valid && feed(record, SPAN("\n")) &&
            (record->count > finished || finished == MAX_CELLS || !line.length);
    record->text.failed |= csv_error(&record->parser) > CSV_EPARSE;
    csv_fini(&record->parser, NULL, NULL, NULL);
    while (record->count && span_trim(record_cell(record, record->count - 1)).length == 0)
        record->count--;
    return valid;
}

static bool is_not_quote(char c) {
    return c != '"';
}

// Each takes a quoted cell off one end of the line, with the separator between it and the rest.
static struct span take_first_quoted(struct span *line) {
    span_skip(line, "\"");
    struct span cell = span_cut(line, '"');
    span_take(line, is_not_quote);
    return cell;
}

static struct span take_last_quoted(struct span *line) {
    span_skip_last(line, "\"");
    struct span cell = span_take_last(line, is_not_quote);
    span_skip_last(line, "\"");
    span_take_last(line, is_not_quote);
    return cell;
}

bool record_split_undoubled(struct record *record, struct span line, size_t count, size_t free_place) {
    if (!span_starts(line, "\"") || !span_ends(line, "\""))
        return false;
    struct span cells[MAX_CELLS];
    for (size_t place = 0; place < free_place; place++)
        cells[place] = take_first_quoted(&line);
    for (size_t place = count - 1; place > free_place; place--)
        cells[place] = take_last_quoted(&line);
    if (!span_skip(&line, "\"") || !span_skip_last(&line, "\""))
        return false;
    cells[free_place] = line;
    for (size_t place = 0; place < count; place++)
        if (place != free_place && !(cells[place].length && is_digit(cells[place].at[0])))
            return false;
    clear(record);
    for (size_t place = 0; place < count; place++)
        add_cell(record, cells[place]);
    return true;
}

bool starts_in_any_case(struct span text, const char *words) {
    size_t at = 0;
    while (words[at] && at < text.length && words[at] == (text.at[at] | (is_letter(text.at[at]) ? 0x20 : 0)))
        at++;
    return !words[at];
}
