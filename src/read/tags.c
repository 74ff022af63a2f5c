#include "read/tags.h"

#include "read/lines.h"

#define RAW_TAG "property "

enum { WINDOW_BYTES = 256 << 10, NEARBY_BYTES = 6 };

// Brings more input into view. Returns false if there is none.
static bool refill(struct tag_scanner *scanner) {
    struct reading *reading = scanner->reading;
    size_t kept = scanner->rest.length;
    if (kept > MAX_RECORD_BYTES)
        return reading_fail_at_line(reading, "a tag or cell is longer than the limit of %d MiB",
                                    MAX_RECORD_BYTES >> 20);
    if (reading_fault(reading))
        return reading_fail(reading, "%s", reading_fault(reading));
    source_skip(reading->source, scanner->peeked - kept);
    scanner->rest = source_peek(reading->source, 2 * kept + WINDOW_BYTES);
    scanner->peeked = scanner->rest.length;
    return scanner->peeked > kept;
}

// Most tags, and the gaps between them, are shorter than a call of memchr is worth.
static inline size_t find_nearby(struct span text, char byte) {
    for (size_t at = 0; at < NEARBY_BYTES && at < text.length; at++)
        if (text.at[at] == byte)
            return at;
    return span_find_byte(text, byte);
}

static inline bool scan_until(struct tag_scanner *scanner, char end, struct span *piece) {
    size_t length;
    while ((length = find_nearby(scanner->rest, end)) == NOT_FOUND)
        if (!refill(scanner))
            return false;
    *piece = span_head(scanner->rest, length);
    // A line end stays, to be counted with the text that follows.
    scanner->rest = span_from(scanner->rest, length + (end != '\n'));
    return true;
}

bool scan_text(struct tag_scanner *scanner, struct span *text) {
    if (scanner->reading->failed)
        return false;
    if (!scan_until(scanner, '<', text)) {
        *text = scanner->rest;
        scanner->rest = span_from(*text, text->length);
    }
    struct span rest = *text;
    for (size_t at; (at = span_find_byte(rest, '\n')) != NOT_FOUND; rest = span_from(rest, at + 1))
        scanner->reading->place.line++;
    return true;
}

bool scan_tag(struct tag_scanner *scanner, struct span *tag) {
    if (scanner->rest.length < strlen(RAW_TAG))
        refill(scanner);
    return scan_until(scanner, span_starts(scanner->rest, RAW_TAG) ? '\n' : '>', tag);
}
