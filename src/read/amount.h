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

#endif
