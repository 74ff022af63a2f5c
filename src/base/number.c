#include "base/number.h"

#include <math.h>

enum { LARGEST_EXPONENT = 400 };

uint64_t multiply_divide(uint64_t a, uint64_t b, uint64_t divisor) {
    __extension__ typedef unsigned __int128 wide;
    wide quotient = (wide)a * b / divisor;
    return quotient > UINT64_MAX ? UINT64_MAX : (uint64_t)quotient;
}

uint64_t power_of_ten(unsigned exponent) {
    uint64_t power = 1;
    while (exponent-- > 0 && power != UINT64_MAX)
        power = saturating_multiply(power, 10);
    return power;
}

static uint64_t append_digit(uint64_t value, char digit) {
    return saturating_add(saturating_multiply(value, 10), (uint64_t)(digit - '0'));
}

bool integer_parse(struct span text, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.at[i]))
            return false;
        sum = append_digit(sum, text.at[i]);
    }
    *value = sum;
    return text.length > 0;
}

static bool parse_exponent(struct span text, int64_t *exponent) {
    if (text.length == 0)
        return true;
    if (!span_skip(&text, "e") && !span_skip(&text, "E"))
        return false;
    bool negative = !span_skip(&text, "+") && span_skip(&text, "-");
    uint64_t size;
    if (!integer_parse(text, &size))
        return false;
    size = size < LARGEST_EXPONENT ? size : LARGEST_EXPONENT;
    *exponent = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

// The digit at an index into whole and fraction written as one row, with zeros on both sides.
static char digit_at(struct span whole, struct span fraction, int64_t index) {
    if (index < 0 || (size_t)index >= whole.length + fraction.length)
        return '0';
    return *((size_t)index < whole.length ? whole.at + index : fraction.at + ((size_t)index - whole.length));
}

bool decimal_parse(struct span text, struct decimal *value) {
    *value = (struct decimal){0};
    if (integer_parse(text, &value->whole))
        return true;
    struct span whole = span_take(&text, is_digit);
    struct span fraction = span_skip(&text, ".") ? span_take(&text, is_digit) : SPAN("");
    int64_t exponent = 0;
    if (whole.length + fraction.length == 0 || !parse_exponent(text, &exponent))
        return false;

    int64_t point = (int64_t)whole.length + exponent;
    for (int64_t i = 0; i < point; i++)
        value->whole = append_digit(value->whole, digit_at(whole, fraction, i));
    for (int64_t i = point; i < point + DECIMAL_PLACES; i++)
        value->billionths = value->billionths * 10 + (uint32_t)(digit_at(whole, fraction, i) - '0');
    if (digit_at(whole, fraction, point + DECIMAL_PLACES) >= '5' && ++value->billionths == BILLION)
        *value = (struct decimal){saturating_add(value->whole, 1), 0};
    return true;
}

uint64_t decimal_scaled(struct decimal value, unsigned places) {
    uint64_t scale = power_of_ten(places);
    uint64_t fraction = (multiply_divide(value.billionths, scale, BILLION / 2) + 1) / 2;
    return saturating_add(saturating_multiply(value.whole, scale), fraction);
}

static void add_number(struct buffer *out, uint64_t value, unsigned places, bool grouped) {
    char digits[64];
    char *const end = digits + sizeof digits;
    char *at = end;
    for (; places > 0; places--, value /= 10)
        if (at < end || value % 10 != 0)
            *--at = (char)('0' + value % 10);
    if (at < end)
        *--at = '.';
    unsigned written = 0;
    do {
        if (grouped && written > 0 && written % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + value % 10);
        written++;
    } while ((value /= 10) > 0);
    buffer_add(out, (struct span){at, (size_t)(end - at)});
}

void buffer_add_integer(struct buffer *out, uint64_t value) {
    add_number(out, value, 0, false);
}

void buffer_add_decimal(struct buffer *out, uint64_t value, unsigned places) {
    add_number(out, value, places, false);
}

void buffer_add_grouped(struct buffer *out, uint64_t value, unsigned places) {
    add_number(out, value, places, true);
}

uint64_t round_scaled(double value, unsigned places) {
    double scale = (double)power_of_ten(places);
    double product = value * scale;
    if (!(product < 0x1p64))
        return UINT64_MAX;
    // The product may have been rounded onto a half. What that lost tells which side it came from.
    if (product - floor(product) == 0.5) {
        double lost = fma(value, scale, -product);
        if (lost != 0)
            return (uint64_t)product + (lost > 0);
    }
    return (uint64_t)rint(product);
}

void buffer_add_percent(struct buffer *out, double part, double whole) {
    uint64_t hundredths = whole > 0 ? round_scaled(100 * part / whole, 2) : 0;
    char tail[] = {'.', (char)('0' + hundredths / 10 % 10), (char)('0' + hundredths % 10), '%'};
    buffer_add_integer(out, hundredths / 100);
    buffer_add(out, (struct span){tail, sizeof tail});
}
