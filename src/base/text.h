// UTF-8: repair, display width and quoting.
#ifndef FLAMEC_BASE_TEXT_H
#define FLAMEC_BASE_TEXT_H

#include "base/buffer.h"

#define UTF8_BOM "\xef\xbb\xbf"

bool text_is_printable_ascii(struct span text);

// Whether the text is UTF-8 with no control characters, and so safe in XML and on a terminal.
bool text_is_clean(struct span text);

// Appends the text with U+FFFD for whatever is not clean. Returns false if some bytes were not UTF-8.
bool text_add_clean(struct buffer *out, struct span text);

// Appends one character. A surrogate or a number that is too large becomes U+FFFD.
void text_add_character(struct buffer *out, uint32_t character);

// Removes the first character from text that is not empty and returns it; -1 for a stray byte.
int32_t text_take_character(struct span *text);

// How many columns clean text takes on a terminal.
size_t text_width(struct span text);

// The longest start of clean text that fits in that many columns.
struct span text_prefix(struct span text, size_t columns);

// A piece of input, cleaned and cut short for a message: printf("%s", text_excerpt(line).text).
struct excerpt {
    char text[256];
};
struct excerpt text_excerpt(struct span text);

// Removes one of XML's five named entities, or a numeric one, from the start of the text and appends
// the character. Returns false, and changes nothing, if there is none.
bool text_take_entity(struct span *text, struct buffer *out);

// Appends the text with such entities decoded. Any other ampersand stays.
void text_add_unescaped(struct buffer *out, struct span text);

#endif
