#include "read/gaps.h"

#include "base/text.h"
#include "read/lines.h"

enum { MOST_TITLE_LINES = 4 };

uint32_t truncated_frame(struct reading *reading) {
    return reading_name(reading, SPAN("[truncated]"), KIND_UNKNOWN);
}

void report_truncation(struct reading *reading, const char *sign) {
    reading_warn(reading, "%s, so the file is truncated", sign);
    reading_note(reading, "Part of %s is missing.", span_basename(span_of(reading->name)).at);
}

void warn_of_open_last_line(struct reading *reading) {
    reading_warn(reading,
                 "the last line has no newline; if the input was cut there, its last stack is wrong");
}

bool next_line_or_warn(struct reading *reading, struct span *line) {
    if (!reading_next_line(reading, line))
        return false;
    if (line->length && reading_line_is_cut(reading))
        warn_of_open_last_line(reading);
    return true;
}

void report_text_after(struct reading *reading, struct span rest) {
    for (rest = span_trim(rest); span_starts(rest, "</"); rest = span_trim(rest))
        span_cut(&rest, '>');
    bool starts_document = span_starts(rest, "<?xml") || span_has(rest, "<html") || span_has(rest, "<HTML");
    if (starts_document || (rest.length && !span_starts(rest, "<"))) {
        reading_warn(reading, "there is more after the graph, and it is not read; give each file on its own");
        reading_note(reading, "The end of %s could not be read.", span_basename(span_of(reading->name)).at);
    }
}

bool leave_packed_part(struct reading *reading) {
    struct source *decoder = reading->source;
    if (source_error(decoder))
        return reading_fail(reading, "%s", source_error(decoder));
    reading->source = decoder->inner;
    decoder->inner = NULL;
    source_free(decoder);
    return true;
}

void report_unread_rest(struct reading *reading, const char *what) {
    struct span rest = source_peek(reading->source, sizeof(struct excerpt));
    if (span_trim(rest).length == 0 && rest.length < sizeof(struct excerpt))
        return;
    reading_warn(reading, "skipped the data in another format that follows the %s: '%s'", what,
                 text_excerpt(span_cut(&rest, '\n')).text);
    reading_note(reading, "The end of %s could not be read.", span_basename(span_of(reading->name)).at);
}

void reading_skip_earlier_line(struct reading *reading, struct place place, struct span line,
                               const char *fault) {
    struct place here = reading->place;
    reading->place = place;
    reading_skip_line(reading, line, fault);
    reading->place = here;
}

static bool is_between_cells(char c) {
    return c == ',' || c == ';' || c == '|' || c == '"' || is_space(c);
}

bool is_empty_row(struct span line) {
    span_take_last(&line, is_between_cells);
    return line.length == 0;
}

static bool is_folded_stack(struct span line) {
    return span_take_last(&line, is_digit).length && span_ends(line, " ") && span_has(line, ";");
}

void pass_over_title(struct reading *reading, struct span line, size_t *title_lines) {
    if (!is_empty_row(line) && (is_folded_stack(line) || ++*title_lines > MOST_TITLE_LINES))
        reading_skip_line(reading, line, "it stands above the table's header");
}
