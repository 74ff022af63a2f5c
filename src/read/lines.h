// Streams text input by lines. read/blocks.h does it on all threads.
#ifndef FLAMEC_READ_LINES_H
#define FLAMEC_READ_LINES_H

#include "read/reader.h"

// The longest line, or group of lines that belong together, such as a perf sample.
enum { MAX_RECORD_BYTES = 64 << 20 };

// The slow path of reading_next_line.
bool reading_refill(struct reading *reading);

// Takes the next line, less the white space at its end. It is valid until the next call or, under
// read_in_parallel, for the whole block. Returns false at the end, and once reading has failed.
static inline bool reading_next_line(struct reading *reading, struct span *line) {
    if (reading->failed || (reading->unread.length == 0 && !reading_refill(reading)))
        return false;
    reading->place.line++;
    return span_next_line(&reading->unread, line);
}

// Whether the line in hand ends the input without a newline, so that it may have been cut short. Every block
// but the last ends in a newline.
static inline bool reading_line_is_cut(const struct reading *reading) {
    return reading->unread.length == 0 && reading->unread.at[-1] != '\n';
}

// The line in hand and those after it in its block. Empty for a reader that does not take lines from here.
struct span reading_text_from_line(const struct reading *reading);

// Turns a place in one of read_in_parallel's blocks into one that counts lines from the start of the input.
struct place reading_place_from_start(const struct reading *reading, struct place place);

// The place of the line in hand as one number, for a sample's `place`.
static inline uint64_t reading_sequence(const struct reading *reading) {
    return reading->place.block << 32 | reading->place.line;
}

// A block fits in a core's second-level cache.
enum { BLOCK_BYTES = 512 << 10 };

typedef bool record_test(struct span previous_line, struct span line);

// Returns the last place where a record starts, or 0. The text may begin and end in mid-line.
size_t last_boundary(struct span text, record_test *starts_record);

// Adds input to what is in the block until it holds whole records, and returns their length. What is
// left over is the start of the next record.
size_t fill_block(struct reading *reading, struct source *source, record_test *starts_record);

// Makes that many bytes of the block the lines to be read, less any colour codes. Fails on UTF-16 text.
void reading_start_block(struct reading *reading, size_t length);

// Returns where text that is UTF-16 shows itself, or NOT_FOUND.
size_t find_utf16(struct span text);

// Fails the reading, and returns true, if memory or a limit has run out.
bool stop_on_fault(struct reading *reading);

#endif
