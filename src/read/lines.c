#include "read/lines.h"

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
    size_t length = fill_block(reading, reading->source, NULL);
    reading->unread = span_head(buffer_span(block), length);
    return length > 0;
}
