#include "read/amount.h"

enum { LONGEST_NUMBER = 40 };

static bool is_number_part(char c) {
    return is_digit(c) || c == '.' || c == ',' || c == 'e' || c == 'E' || c == '-' || c == '+';
}

bool take_amount(struct span *text, struct decimal *number) {
    struct span written = span_take(text, is_number_part);
    while (span_skip(text, " ") || span_skip(text, "\xc2\xa0") || span_skip(text, "\xe2\x80\xaf"))
        continue;
    size_t comma = span_find_byte(written, ',');
    if (comma == NOT_FOUND)
        return decimal_parse(written, number);
    if (written.length > LONGEST_NUMBER || (written.length == comma + 4 && written.at[0] != '0'))
        return false;
    char plain[LONGEST_NUMBER];
    memcpy(plain, written.at, written.length);
    plain[comma] = '.';
    return decimal_parse((struct span){plain, written.length}, number);
}

uint64_t amount_times(struct decimal number, uint64_t factor) {
    return saturating_add(saturating_multiply(number.whole, factor),
                          multiply_divide(number.billionths, factor, BILLION));
}
