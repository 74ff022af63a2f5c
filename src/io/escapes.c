#include "io/escapes.h"

#include "io/decode.h"

enum { LONGEST_CODE = 1024 };

// The classes of bytes are those of ECMA-48, section 5.4.
static bool is_parameter(char c) {
    return c >= '0' && c <= '?';
}

static bool is_final(char c) {
    return c >= '@' && c <= '~';
}

static bool is_not_control(char c) {
    return (unsigned char)c >= ' ';
}

static bool skip_code(struct span *text) {
    if (span_skip(text, "\033[")) {
        span_take(text, is_parameter);
        bool is_complete = text->length && is_final(text->at[0]);
        *text = span_from(*text, 1);
        return is_complete;
    }
    // A window's title or a link.
    if (span_skip(text, "\033]")) {
        span_take(text, is_not_control);
        return span_skip(text, "\a") || span_skip(text, "\033\\");
    }
    // Part of what `tput sgr0` prints.
    return span_skip(text, "\033(B");
}

// Returns the length of the code that the text starts with, or 0.
static size_t code_length(struct span text) {
    struct span rest = span_head(text, LONGEST_CODE);
    return skip_code(&rest) ? (size_t)(rest.at - text.at) : 0;
}

size_t escapes_remove(char *text, size_t length) {
    size_t kept = 0;
    for (struct span rest = {text, length}; rest.length;) {
        size_t code = rest.at[0] == ESCAPE ? code_length(rest) : 0;
        if (!code)
            text[kept++] = rest.at[0];
        rest = span_from(rest, code ? code : 1);
    }
    return kept;
}

static size_t read_plain(struct source *source, char *into, size_t size) {
    size_t code;
    while (span_starts(source_peek_some(source->inner), "\033") &&
           (code = code_length(source_peek(source->inner, LONGEST_CODE))) > 0)
        source_skip(source->inner, code);
    return source_read_to_next(source->inner, into, size, ESCAPE);
}

bool decode_without_escapes(struct source **source) {
    static const struct source_type type = {read_plain, NULL};
    return source_push(source, &type, sizeof **source);
}
