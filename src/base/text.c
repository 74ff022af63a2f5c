#include "base/text.h"

#include <stdio.h>
#include <utf8proc.h>

enum { REPLACEMENT = 0xfffd, EXCERPT_CHARACTERS = 60, LONGEST_ENTITY = 12 };

int32_t text_take_character(struct span *text) {
    int32_t character = (unsigned char)text->at[0];
    utf8proc_ssize_t length = 1;
    if (character >= 0x80)
        length = utf8proc_iterate((const uint8_t *)text->at, (utf8proc_ssize_t)text->length, &character);
    *text = span_from(*text, length > 0 ? (size_t)length : 1);
    return length > 0 ? character : -1;
}

// XML forbids U+FFFE and U+FFFF, and terminals obey the controls from U+0080 to U+009F.
static bool is_printable(int32_t character) {
    return (character >= 0x20 && character < 0x7f) ||
           (character >= 0xa0 && character != 0xfffe && character != 0xffff);
}

// Counts, where it could stop early, so that the compiler can vectorise the loop.
bool text_is_printable_ascii(struct span text) {
    unsigned char other = 0;
    for (size_t i = 0; i < text.length; i++)
        other |= (unsigned char)(text.at[i] - 0x20) >= 0x5f;
    return !other;
}

bool text_is_clean(struct span text) {
    if (text_is_printable_ascii(text))
        return true;
    while (text.length)
        if (!is_printable(text_take_character(&text)))
            return false;
    return true;
}

void text_add_character(struct buffer *out, uint32_t character) {
    uint8_t bytes[4];
    bool valid = character <= 0x10ffff && utf8proc_codepoint_valid((int32_t)character);
    utf8proc_ssize_t length = utf8proc_encode_char(valid ? (int32_t)character : REPLACEMENT, bytes);
    buffer_add(out, (struct span){(const char *)bytes, (size_t)length});
}

bool text_add_clean(struct buffer *out, struct span text) {
    if (text_is_printable_ascii(text)) {
        buffer_add(out, text);
        return true;
    }
    bool valid = true;
    while (text.length) {
        int32_t character = text_take_character(&text);
        valid = valid && character >= 0;
        text_add_character(out, is_printable(character) ? (uint32_t)character : REPLACEMENT);
    }
    return valid;
}

static size_t take_width(struct span *text) {
    int32_t character = text_take_character(text);
    return character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
}

size_t text_width(struct span text) {
    if (text_is_printable_ascii(text))
        return text.length;
    size_t width = 0;
    while (text.length)
        width += take_width(&text);
    return width;
}

struct span text_prefix(struct span text, size_t columns) {
    size_t used = 0;
    for (struct span rest = text; rest.length;) {
        size_t taken = text.length - rest.length;
        used += take_width(&rest);
        if (used > columns)
            return span_head(text, taken);
    }
    return text;
}

struct excerpt text_excerpt(struct span text) {
    struct excerpt excerpt;
    uint8_t *at = (uint8_t *)excerpt.text;
    for (int i = 0; i < EXCERPT_CHARACTERS && text.length; i++) {
        int32_t character = text_take_character(&text);
        character = character == '\t' ? ' ' : character;
        at += utf8proc_encode_char(is_printable(character) ? character : REPLACEMENT, at);
    }
    snprintf((char *)at, sizeof "...", "%s", text.length ? "..." : "");
    return excerpt;
}

// Returns the character that "amp", "#38" or "#x26" stands for, or 0.
static uint32_t entity_character(struct span name) {
    static const struct {
        const char *name;
        char character;
    } named[] = {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (span_is(name, named[i].name))
            return (uint32_t)named[i].character;
    if (!span_skip(&name, "#"))
        return 0;
    bool hex = span_skip(&name, "x");
    struct span digits = span_take(&name, hex ? is_hex : is_digit);
    // The semicolon after the digits stops strtoull.
    uint64_t character = digits.length && !name.length ? strtoull(digits.at, NULL, hex ? 16 : 10) : 0;
    return character <= 0x10ffff ? (uint32_t)character : 0;
}

bool text_take_entity(struct span *text, struct buffer *out) {
    size_t end = span_find_byte(span_head(*text, LONGEST_ENTITY), ';');
    if (!span_starts(*text, "&") || end == NOT_FOUND)
        return false;
    uint32_t character = entity_character(span_from(span_head(*text, end), 1));
    if (!character)
        return false;
    text_add_character(out, character);
    *text = span_from(*text, end + 1);
    return true;
}

void text_add_unescaped(struct buffer *out, struct span text) {
    while (text.length) {
        if (text_take_entity(&text, out))
            continue;
        size_t plain = 1 + span_head(span_from(text, 1), span_find_byte(span_from(text, 1), '&')).length;
        buffer_add(out, span_head(text, plain));
        text = span_from(text, plain);
    }
}
