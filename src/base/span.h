// A borrowed run of bytes, and the small steps that parsers take on one.
#ifndef FLAMEC_BASE_SPAN_H
#define FLAMEC_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    size_t length;
};

// The span of a string literal, and the two arguments that print a span with "%.*s".
#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
#define SPAN_ARG(span) (int)(span).length, (span).at
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// What the searches return when there is no match.
#define NOT_FOUND SIZE_MAX

// These three do not depend on the locale, unlike those in <ctype.h>.
static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_plain_space(char c) {
    return c == ' ';
}

static inline bool is_not_space(char c) {
    return !is_space(c);
}

static inline bool is_hex(char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

static inline bool is_word(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline struct span span_of(const char *string) {
    return (struct span){string, strlen(string)};
}

static inline const char *span_end(struct span text) {
    return text.at + text.length;
}

// The first `length` bytes, or all if there are fewer. So span_head(text, span_find(...)) is always safe.
static inline struct span span_head(struct span text, size_t length) {
    return (struct span){text.at, length < text.length ? length : text.length};
}

// The bytes from `offset` on; empty if that is past the end.
static inline struct span span_from(struct span text, size_t offset) {
    offset = offset < text.length ? offset : text.length;
    return (struct span){text.at + offset, text.length - offset};
}

static inline bool span_equal(struct span a, struct span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool span_is(struct span text, const char *string) {
    return span_equal(text, span_of(string));
}

// Orders bytewise, as strcmp does.
static inline int span_compare(struct span a, struct span b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.at, b.at, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static inline bool span_starts(struct span text, const char *prefix) {
    return span_is(span_head(text, strlen(prefix)), prefix);
}

static inline bool span_ends(struct span text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && span_is(span_from(text, text.length - length), suffix);
}

static inline size_t span_find_byte(struct span text, char byte) {
    const char *found = text.length ? memchr(text.at, byte, text.length) : NULL;
    return found ? (size_t)(found - text.at) : NOT_FOUND;
}

static inline size_t span_find_last_byte(struct span text, char byte) {
    for (size_t at = text.length; at-- > 0;)
        if (text.at[at] == byte)
            return at;
    return NOT_FOUND;
}

static inline size_t span_find(struct span text, const char *needle) {
    const char *found = text.length ? memmem(text.at, text.length, needle, strlen(needle)) : NULL;
    return found ? (size_t)(found - text.at) : NOT_FOUND;
}

static inline size_t span_find_last(struct span text, const char *needle) {
    for (size_t at = text.length; at-- > 0;)
        if (text.at[at] == needle[0] && span_starts(span_from(text, at), needle))
            return at;
    return NOT_FOUND;
}

static inline bool span_has(struct span text, const char *needle) {
    return span_find(text, needle) != NOT_FOUND;
}

// The functions below shorten the span that they are given.

// Removes the prefix, if it is there.
static inline bool span_skip(struct span *text, const char *prefix) {
    if (!span_starts(*text, prefix))
        return false;
    *text = span_from(*text, strlen(prefix));
    return true;
}

// Removes the suffix, if it is there.
static inline bool span_skip_last(struct span *text, const char *suffix) {
    if (!span_ends(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

// Removes and returns the leading bytes that pass the test.
static inline struct span span_take(struct span *text, bool (*test)(char)) {
    struct span taken = {text->at, 0};
    while (taken.length < text->length && test(text->at[taken.length]))
        taken.length++;
    *text = span_from(*text, taken.length);
    return taken;
}

// Removes and returns the trailing bytes that pass the test.
static inline struct span span_take_last(struct span *text, bool (*test)(char)) {
    struct span whole = *text;
    while (text->length && test(text->at[text->length - 1]))
        text->length--;
    return span_from(whole, text->length);
}

// Returns what comes before the first separator, or everything, and leaves what comes after it.
static inline struct span span_cut(struct span *text, char separator) {
    struct span piece = span_head(*text, span_find_byte(*text, separator));
    *text = span_from(*text, piece.length + 1);
    return piece;
}

static inline struct span span_trim_end(struct span text) {
    span_take_last(&text, is_space);
    return text;
}

static inline struct span span_trim(struct span text) {
    span_take(&text, is_space);
    return span_trim_end(text);
}

// Takes the next line, less the white space at its end. Returns false when there is none.
static inline bool span_next_line(struct span *text, struct span *line) {
    if (text->length == 0)
        return false;
    *line = span_trim_end(span_cut(text, '\n'));
    return true;
}

static inline bool span_is_digits(struct span text) {
    return span_take(&text, is_digit).length > 0 && text.length == 0;
}

// The line number at the end of `file.c:12`, or an empty span if there is none above 0.
static inline struct span span_line_number(struct span location) {
    struct span digits = span_take_last(&location, is_digit);
    while (span_skip(&digits, "0"))
        continue;
    return span_ends(location, ":") ? digits : SPAN("");
}

// The part of a path after its last slash.
static inline struct span span_basename(struct span path) {
    size_t slash = span_find_last_byte(path, '/');
    return slash == NOT_FOUND ? path : span_from(path, slash + 1);
}

#endif
