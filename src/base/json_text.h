// Steps that building JSON with Jansson takes again and again. As in json_pack, NULL stands for a value that
// there was no memory for, and is passed on.
#ifndef FLAMEC_BASE_JSON_TEXT_H
#define FLAMEC_BASE_JSON_TEXT_H

#include "base/buffer.h"

#include <jansson.h>

json_t *json_text(const struct buffer *text);

// An array with a string for each line.
json_t *json_lines(const struct buffer *lines);

// Takes over both, and returns the array.
json_t *json_with_item(json_t *array, json_t *item);

// Appends the value compactly, and frees it.
void buffer_add_json(struct buffer *out, json_t *value);

#endif
