#include "read/lines.h"

#include "io/escapes.h"

// Returns where the line that ends at `end` starts, or 0 if its start is not in sight.
static size_t line_start(struct span text, size_t end) {
    return span_find_last_byte(span_head(text, end - 1), '\n') + 1;
}

static struct span line_between(struct span text, size_t start, size_t end) {
    return span_trim_end(span_from(span_head(text, end), start));
}

size_t last_boundary(struct span text, record_test *starts_record) {
    size_t end = span_find_last_byte(text, '\n') + 1;
    if (!starts_record || end == 0)
        return end;
    for (size_t start = line_start(text, end), previous; start > 0; end = start, start = previous) {
        previous = line_start(text, start);
        if (previous > 0 &&
            starts_record(line_between(text, previous, start), line_between(text, start, end)))
            return start;
    }
    return 0;
}

size_t fill_block(struct reading *reading, struct source *source, record_test *starts_record) {
    struct buffer *block = &reading->block;
    for (size_t step = BLOCK_BYTES;; step = block->length) {
        if (source_append(source, block, step) < step)
            return source_error(source) ? 0 : block->length;
        size_t boundary = last_boundary(buffer_span(block), starts_record);
        if (boundary)
            return boundary;
        if (block->length >= MAX_RECORD_BYTES)
            return reading_fail(reading, "a line or sample is longer than the limit of %d MiB",
                                MAX_RECORD_BYTES >> 20);
    }
}

// Latin text in UTF-16 has a NUL in every other byte.
size_t find_utf16(struct span text) {
    enum { TELLING_BYTES = 12 };
    size_t run = 0;
    for (size_t i = 1; i < text.length; i++) {
        run = (text.at[i] == '\0') != (text.at[i - 1] == '\0') ? run + 1 : 0;
        if (run == TELLING_BYTES)
            return i - run / 2;
    }
    return NOT_FOUND;
}

static void refuse_utf16(struct reading *reading, struct span text) {
    size_t found = find_utf16(text);
    if (found == NOT_FOUND)
        return;
    for (struct span before = span_head(text, found), line; span_next_line(&before, &line);)
        reading->place.line++;
    reading_fail_at_line(reading, "the encoding changes to UTF-16 here, as it does after >> in Windows "
                                  "PowerShell; save each part as a file of its own");
}

void reading_start_block(struct reading *reading, size_t length) {
    struct buffer *block = &reading->block;
    reading->unread = span_head(buffer_span(block), length);
    if (length == 0)
        return;
    // One pass finds both an escape and a NUL: with an escape put at the end, strchr fails only at a NUL.
    char next = block->data[length];
    block->data[length] = ESCAPE;
    const char *escape = strchr(block->data, ESCAPE);
    block->data[length] = next;
    if (escape == block->data + length)
        return;
    // Text with a NUL never was on a terminal.
    if (span_find_byte(reading->unread, '\0') != NOT_FOUND) {
        refuse_utf16(reading, reading->unread);
        return;
    }
    reading->unread.length = escapes_remove(block->data, length);
    memmove(block->data + reading->unread.length, block->data + length, block->length - length);
    block->length -= length - reading->unread.length;
}

struct span reading_text_from_line(const struct reading *reading) {
    struct span block = buffer_span(&reading->block);
    if (!reading->unread.at || reading->unread.at == block.at || block.length == 0)
        return SPAN("");
    return span_from(block, line_start(block, (size_t)(reading->unread.at - block.at)));
}

struct place reading_place_from_start(const struct reading *reading, struct place place) {
    for (; place.block > 0 && place.line > 0; place.block--)
        place.line += reading->block_lines.ids[place.block - 1];
    return place;
}

bool stop_on_fault(struct reading *reading) {
    return reading_fault(reading) && !reading_fail(reading, "%s", reading_fault(reading));
}

bool reading_refill(struct reading *reading) {
    if (reading->in_block || stop_on_fault(reading))
        return false;
    struct buffer *block = &reading->block;
    if (block->length) {
        block->length -= (size_t)(reading->unread.at - block->data);
        memmove(block->data, reading->unread.at, block->length);
    }
    reading_start_block(reading, fill_block(reading, reading->source, NULL));
    return reading->unread.length > 0 && !reading->failed;
}
