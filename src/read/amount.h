// Numbers in the tables that profilers export, whose marks follow the locale of the machine that wrote them.
#ifndef FLAMEC_READ_AMOUNT_H
#define FLAMEC_READ_AMOUNT_H

#include "base/number.h"

// Times are kept in milliseconds, to the nanosecond.
enum { MILLISECOND_DECIMALS = 6 };

struct local_number {
    uint64_t whole;
    struct span fraction; // its digits
    bool is_ambiguous;    // like 1,252: it was read as grouped, but its only mark could be a decimal one
};

// Spaces and apostrophes of any width or encoding. A spreadsheet writes ? for one that its encoding lacks.
static inline bool is_number_gap(char c) {
    return c == ' ' || c == '\'' || c == '?' || (unsigned char)c >= 0x80;
}

// Removes a number such as 22,016 or 1 234,5 from the start of the text.
bool take_local_number(struct span *text, struct local_number *number);

// Removes a number of any precision, and the spaces after it. 1.252 has decimals, and 1,252 is refused.
bool take_amount(struct span *text, struct decimal *number);

uint64_t amount_times(struct decimal number, uint64_t factor);

// The value of hexadecimal digits, of which the last 16 count.
static inline uint64_t hex_value(struct span digits) {
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        char digit = digits.at[i];
        value = value << 4 | (uint64_t)(is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return value;
}

// The number at the end of `file.c:12`, or 0.
static inline uint32_t parse_line_number(struct span location) {
    uint64_t line;
    return integer_parse(span_line_number(location), &line) && line <= UINT32_MAX ? (uint32_t)line : 0;
}

#endif
