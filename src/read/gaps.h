// What readers say and draw when a part of their input is missing or cannot be used.
#ifndef FLAMEC_READ_GAPS_H
#define FLAMEC_READ_GAPS_H

#include "read/reader.h"

// The frame that stands for the unknown callers of a stack whose root end is missing.
uint32_t truncated_frame(struct reading *reading);

// For input that is drawn although its end is missing. `sign` says how that shows: "the table has no end".
void report_truncation(struct reading *reading, const char *sign);

// reading_next_line for a format in which a line that was cut short may look whole: warns of a last line that
// has no newline. Not for use on other threads.
bool next_line_or_warn(struct reading *reading, struct span *line);
void warn_of_open_last_line(struct reading *reading);

// Warns of text after the end of a document, unless it is markup that a page may have around one.
void report_text_after(struct reading *reading, struct span rest);

// Goes back from the decoder that a reader has put on its input, and has read to the end, to what follows.
bool leave_packed_part(struct reading *reading);

// Warns if more than white space follows the end of a binary format's `what`, such as "snapshot".
void report_unread_rest(struct reading *reading, const char *what);

// reading_skip_line for a line whose fault shows only later.
void reading_skip_earlier_line(struct reading *reading, struct place place, struct span line,
                               const char *fault);

// Whether a line of a table has nothing but separators, as a spreadsheet saves an empty row.
bool is_empty_row(struct span line);

// For a line above a table's header. The first few may be a title, and others are counted as skipped.
void pass_over_title(struct reading *reading, struct span line, size_t *title_lines);

#endif
