#include "base/quoting.h"

void text_add_as_pattern(struct buffer *out, struct span text) {
    for (size_t i = 0; i < text.length; i++) {
        if (strchr("\\^$.|?*+()[]{}", text.at[i]))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, text.at[i]);
    }
}

static bool needs_no_quotes(char c) {
    return is_word(c) || strchr("-./,:=@%+", c);
}

void text_add_as_word(struct buffer *out, struct span text) {
    struct span rest = text;
    span_take(&rest, needs_no_quotes);
    const char *quote = rest.length || text.length == 0 ? "'" : "";
    buffer_add_string(out, quote);
    for (size_t i = 0; i < text.length; i++) {
        if (text.at[i] == '\'')
            buffer_add_string(out, "'\\'");
        buffer_add_byte(out, text.at[i]);
    }
    buffer_add_string(out, quote);
}
