#include "write/escape.h"

#include <limits.h>

static void add_escaped(struct buffer *out, struct span text, const char *const escapes[UCHAR_MAX + 1]) {
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *escape = escapes[(unsigned char)text.at[i]];
        if (escape) {
            buffer_add(out, (struct span){text.at + start, i - start});
            buffer_add_string(out, escape);
            start = i + 1;
        }
    }
    buffer_add(out, span_from(text, start));
}

void add_xml(struct buffer *out, struct span text) {
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};
    add_escaped(out, text, escapes);
}

// People paste JSON into <script> elements, which a bare < could end.
void add_json_string(struct buffer *out, struct span text) {
    static const char *const escapes[UCHAR_MAX + 1] = {['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"};
    buffer_add_byte(out, '"');
    add_escaped(out, text, escapes);
    buffer_add_byte(out, '"');
}

// Graphviz decodes entities in labels.
void add_dot(struct buffer *out, struct span text) {
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;", ['\n'] = "\\n"};
    add_escaped(out, text, escapes);
}
