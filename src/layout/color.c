#include "layout/color.h"

#include "base/number.h"

#include <math.h>

color color_of_change(double change, double largest) {
    color pale = (color)(210 * (largest - fabs(change)) / largest);
    return change > 0 ? 0xff0000 | pale << 8 | pale : change < 0 ? pale << 16 | pale << 8 | 0xff : WHITE;
}

// Relative luminance and contrast as WCAG 2 defines them.
color color_of_label(color fill) {
    static const double shares[] = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (unsigned channel = 0; channel < COUNT_OF(shares); channel++) {
        double level = color_channel(fill, channel) / 255.0;
        luminance += shares[channel] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return (luminance + 0.05) / 0.05 >= 1.05 / (luminance + 0.05) ? BLACK : WHITE;
}

static bool parse_hex(struct span text, color *value) {
    struct span digits = span_take(&text, is_hex);
    size_t repeats = digits.length == 3 ? 2 : 1;
    for (size_t i = 0; i < digits.length * repeats; i++) {
        char digit = digits.at[i / repeats];
        *value = *value << 4 | (color)(is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return text.length == 0 && digits.length * repeats == 6;
}

bool color_parse(struct span text, color *value) {
    *value = 0;
    if (span_skip(&text, "#"))
        return parse_hex(text, value);
    if (!span_skip(&text, "rgb(") || !span_skip_last(&text, ")"))
        return false;
    for (int channel = 0; channel < 3; channel++) {
        uint64_t level;
        if (!integer_parse(span_trim(span_cut(&text, ',')), &level) || level > 0xff)
            return false;
        *value = *value << 8 | (color)level;
    }
    return text.length == 0;
}

void color_add_hex(struct buffer *out, color value) {
    char text[7] = "#";
    for (int i = 1; i <= 6; i++)
        text[i] = "0123456789abcdef"[value >> (24 - 4 * i) & 0xf];
    buffer_add(out, (struct span){text, sizeof text});
}

void color_add_rgb(struct buffer *out, color value) {
    for (unsigned channel = 0; channel < 3; channel++) {
        buffer_add_string(out, channel ? "," : "rgb(");
        buffer_add_integer(out, color_channel(value, channel));
    }
    buffer_add_byte(out, ')');
}
