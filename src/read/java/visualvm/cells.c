// No locale need be known, since VisualVM's precision settles each cell alone. It writes whole milliseconds
// from 100 up, one decimal from 10, two from 1 and three below 1. So 1.236 is grouped, and 0.180 is not.
#include "read/java/visualvm/cells.h"

#include "read/amount.h"

#define MINUS_SIGN "\xe2\x88\x92"

enum { DECIMALS = 3, THOUSAND = 1000 };

static uint64_t thousandths(struct local_number number) {
    static const unsigned scales[] = {0, 100, 10, 1};
    struct span digits = span_head(number.fraction, DECIMALS);
    // From 1 to 10 ms, VisualVM drops the leading zero of the hundredths: 1.068 ms is written 1.6 ms.
    bool lost_zero = digits.length == 1 && number.whole >= 1 && number.whole <= 9;
    uint64_t value;
    return (integer_parse(digits, &value) ? value : 0) * scales[digits.length + lost_zero];
}

bool cell_parse_time(struct span cell, uint64_t *microseconds) {
    struct local_number number;
    if (!take_local_number(&cell, &number))
        return false;
    span_take(&cell, is_number_gap);
    if (!span_skip(&cell, "ms"))
        return false;
    span_take(&cell, is_number_gap);
    *microseconds = saturating_add(saturating_multiply(number.whole, THOUSAND), thousandths(number));
    return cell.length == 0 || (span_starts(cell, "(") && span_ends(cell, ")"));
}

bool cell_parse_whole(struct span cell, uint64_t *value) {
    struct local_number number;
    if (!take_local_number(&cell, &number) || cell.length)
        return false;
    *value = number.whole;
    uint64_t fraction;
    return !integer_parse(number.fraction, &fraction) || fraction == 0;
}

bool cell_is_signed(struct span cell) {
    return (span_skip(&cell, "+") || span_skip(&cell, "-") || span_skip(&cell, MINUS_SIGN)) &&
           span_take(&cell, is_digit).length;
}
