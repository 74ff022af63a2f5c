// Text that is copied from a web page has no-break spaces where it had spaces.
#include "io/decode.h"

static size_t read_with_plain_spaces(struct source *source, char *into, size_t size) {
    size_t length = strlen(NO_BREAK_SPACE);
    if (span_is(source_peek(source->inner, length), NO_BREAK_SPACE)) {
        source_skip(source->inner, length);
        *into = ' ';
        return 1;
    }
    return source_read_to_next(source->inner, into, size, NO_BREAK_SPACE[0]);
}

bool decode_no_break_spaces(struct source **source) {
    static const struct source_type type = {read_with_plain_spaces, NULL};
    return source_push(source, &type, sizeof **source);
}
