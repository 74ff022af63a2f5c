// No locale need be known, since VisualVM's precision settles each cell alone. It writes whole milliseconds
// from 100 up, one decimal from 10, two from 1 and three below 1. So 1.236 is grouped, and 0.180 is not.
#include "read/java/visualvm/cells.h"

#include "base/number.h"

#define MINUS_SIGN "\xe2\x88\x92"

enum { GROUP_DIGITS = 3, THOUSAND = 1000 };

struct number {
    uint64_t whole;
    struct span fraction;
};

// Spaces and apostrophes of any width or encoding. A spreadsheet writes ? for one that its encoding lacks.
static bool is_gap(char c) {
    return c == ' ' || c == '\'' || c == '?' || (unsigned char)c >= 0x80;
}

// Takes a mark and the digits after it, or nothing. Sets `mark` to the comma or full stop, or to a space.
static struct span take_group(struct span *text, char *mark) {
    struct span rest = *text;
    *mark = (char)(span_skip(&rest, ",") ? ',' : span_skip(&rest, ".") ? '.' : ' ');
    if (*mark == ' ')
        span_take(&rest, is_gap);
    struct span digits = span_take(&rest, is_digit);
    if (digits.length)
        *text = rest;
    return digits;
}

static uint64_t append_digits(uint64_t value, struct span digits) {
    for (size_t i = 0; i < digits.length; i++)
        value = saturating_add(saturating_multiply(value, 10), (uint64_t)(digits.at[i] - '0'));
    return value;
}

static bool take_number(struct span *text, struct number *number) {
    struct span first = span_take(text, is_digit);
    *number = (struct number){append_digits(0, first), SPAN("")};
    char mark, next_mark, group_mark = '\0';
    struct span digits = take_group(text, &mark);
    while (digits.length) {
        struct span next = take_group(text, &next_mark);
        bool follows_other_mark = group_mark && mark != group_mark;
        bool cannot_group = number->whole == 0 || first.length > GROUP_DIGITS || follows_other_mark;
        if (!next.length && mark != ' ' && (cannot_group || digits.length != GROUP_DIGITS)) {
            number->fraction = digits;
            return first.length && mark != group_mark;
        }
        // India groups by two, but for the last three digits.
        if (cannot_group || (digits.length != GROUP_DIGITS && !(digits.length == 2 && next.length)))
            return false;
        number->whole = append_digits(number->whole, digits);
        group_mark = mark;
        digits = next;
        mark = next_mark;
    }
    return first.length;
}

static uint64_t thousandths(struct number number) {
    static const unsigned scales[] = {0, 100, 10, 1};
    struct span digits = span_head(number.fraction, GROUP_DIGITS);
    // From 1 to 10 ms, VisualVM drops the leading zero of the hundredths: 1.068 ms is written 1.6 ms.
    bool lost_zero = digits.length == 1 && number.whole >= 1 && number.whole <= 9;
    return append_digits(0, digits) * scales[digits.length + lost_zero];
}

bool cell_parse_time(struct span cell, uint64_t *microseconds) {
    struct number number;
    if (!take_number(&cell, &number))
        return false;
    span_take(&cell, is_gap);
    if (!span_skip(&cell, "ms"))
        return false;
    span_take(&cell, is_gap);
    *microseconds = saturating_add(saturating_multiply(number.whole, THOUSAND), thousandths(number));
    return cell.length == 0 || (span_starts(cell, "(") && span_ends(cell, ")"));
}

bool cell_parse_whole(struct span cell, uint64_t *value) {
    struct number number;
    if (!take_number(&cell, &number) || cell.length)
        return false;
    *value = number.whole;
    return append_digits(0, number.fraction) == 0;
}

bool cell_is_signed(struct span cell) {
    return (span_skip(&cell, "+") || span_skip(&cell, "-") || span_skip(&cell, MINUS_SIGN)) &&
           span_take(&cell, is_digit).length;
}
