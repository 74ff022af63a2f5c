#include "read/gaps.h"

#include "base/text.h"

enum { MOST_TITLE_LINES = 4 };

uint32_t truncated_frame(struct reading *reading) {
    return reading_name(reading, SPAN("[truncated]"), KIND_UNKNOWN);
}

void report_truncation(struct reading *reading, const char *sign) {
    reading_warn(reading, "%s, so the file is truncated", sign);
    reading_note(reading, "Part of %s is missing.", span_basename(span_of(reading->name)).at);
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
