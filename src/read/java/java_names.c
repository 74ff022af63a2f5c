#include "read/java/java_names.h"

#include "base/text.h"

// Removes `prefix` and a run of characters after it from the end of the name, if both are there.
static bool strip_suffix(struct span *name, const char *prefix, bool (*test)(char)) {
    struct span rest = *name;
    if (span_take_last(&rest, test).length == 0 || !span_skip_last(&rest, prefix))
        return false;
    *name = rest;
    return true;
}

void java_add_class(struct buffer *out, struct span name) {
    size_t start = out->length;
    buffer_add(out, name);
    for (size_t i = start; i < out->length; i++)
        if (out->data[i] == '/')
            out->data[i] = '.';
    name = span_from(buffer_span(out), start);
    strip_suffix(&name, ".", is_digit);
    if (!strip_suffix(&name, "+0x", is_hex))
        strip_suffix(&name, ".0x", is_hex);
    if (strip_suffix(&name, "$$Lambda$", is_digit))
        name.length += strlen("$$Lambda");
    out->length = start + name.length;
}

void java_add_method(struct buffer *out, struct span name) {
    struct span owner = span_head(name, span_find_last_byte(name, '.'));
    java_add_class(out, owner);
    buffer_add(out, span_from(name, owner.length));
}

static bool is_array_mark(char c) {
    return c == '[';
}

static const char *primitive_name(char letter) {
    static const char letters[] = "BCDFIJSZV";
    static const char *const names[] = {"byte", "char",  "double",  "float", "int",
                                        "long", "short", "boolean", "void"};
    const char *found = memchr(letters, letter, COUNT_OF(names));
    return found ? names[found - letters] : "?";
}

void java_add_types(struct buffer *out, struct span descriptors) {
    while (descriptors.length) {
        size_t dimensions = span_take(&descriptors, is_array_mark).length;
        if (span_skip(&descriptors, "L")) {
            java_add_class(out, span_cut(&descriptors, ';'));
        } else if (descriptors.length) {
            buffer_add_string(out, primitive_name(descriptors.at[0]));
            descriptors = span_from(descriptors, 1);
        }
        buffer_repeat(out, "[]", dimensions);
        if (descriptors.length)
            buffer_add_string(out, ", ");
    }
}

void java_add_parameters(struct buffer *out, struct span descriptor) {
    if (!span_skip(&descriptor, "("))
        return;
    buffer_add_byte(out, '(');
    java_add_types(out, span_cut(&descriptor, ')'));
    buffer_add_byte(out, ')');
}

void java_add_return_type(struct buffer *out, struct span descriptor) {
    span_cut(&descriptor, ')');
    java_add_types(out, descriptor);
    if (descriptor.length)
        buffer_add_byte(out, ' ');
}

// Returns the ten bits of the three-byte surrogate at the start of the bytes, or -1. `half` is the second
// byte's high four bits: 0xa0 for the first of a pair, 0xb0 for the second.
static int surrogate_bits(struct span bytes, unsigned half) {
    const unsigned char *at = (const unsigned char *)bytes.at;
    if (bytes.length < 3 || at[0] != 0xed || (at[1] & 0xf0) != half || (at[2] & 0xc0) != 0x80)
        return -1;
    return (at[1] & 0x0f) << 6 | (at[2] & 0x3f);
}

static bool is_same_in_both(char c) {
    return c != '\xed' && c != '\xc0';
}

void java_add_utf8(struct buffer *out, struct span bytes) {
    for (;;) {
        buffer_add(out, span_take(&bytes, is_same_in_both));
        if (bytes.length == 0)
            return;
        int high = surrogate_bits(bytes, 0xa0), low = surrogate_bits(span_from(bytes, 3), 0xb0);
        if (high >= 0 && low >= 0) {
            text_add_character(out, 0x10000 + (uint32_t)(high << 10 | low));
            bytes = span_from(bytes, 6);
        } else if (span_skip(&bytes, "\xc0\x80")) {
            buffer_add_byte(out, '\0');
        } else {
            buffer_add(out, span_head(bytes, 1));
            bytes = span_from(bytes, 1);
        }
    }
}
