#include "base/json_text.h"

json_t *json_text(const struct buffer *text) {
    return text->failed ? NULL : json_stringn(buffer_span(text).at, text->length);
}

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *json_lines(const struct buffer *lines) {
    json_t *array = lines->failed ? NULL : json_array();
    struct span rest = buffer_span(lines);
    for (struct span line; span_next_line(&rest, &line);)
        array = json_with_item(array, json_stringn(line.at, line.length));
    return array;
}

static int append_json(const char *text, size_t length, void *out) {
    buffer_add(out, (struct span){text, length});
    return 0;
}

void buffer_add_json(struct buffer *out, json_t *value) {
    if (json_dump_callback(value, append_json, out, JSON_COMPACT | JSON_REAL_PRECISION(15)) != 0)
        out->failed = true;
    json_decref(value);
}
