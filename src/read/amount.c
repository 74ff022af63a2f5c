#include "read/amount.h"

#include <inttypes.h>
#include <stdio.h>

enum { GROUP_DIGITS = 3, LONGEST_NUMBER = 64 };

// Takes a mark and the digits after it, or nothing. Sets `mark` to the comma or full stop, or to a space.
static struct span take_group(struct span *text, char *mark) {
    struct span rest = *text;
    *mark = (char)(span_skip(&rest, ",") ? ',' : span_skip(&rest, ".") ? '.' : ' ');
    if (*mark == ' ')
        span_take(&rest, is_number_gap);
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

bool take_local_number(struct span *text, struct local_number *number) {
    struct span first = span_take(text, is_digit);
    *number = (struct local_number){append_digits(0, first), SPAN(""), false};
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
        number->is_ambiguous = !group_mark && !next.length && mark != ' ';
        group_mark = mark;
        digits = next;
        mark = next_mark;
    }
    return first.length;
}

// Not every byte of a gap will do here, since a unit such as µs may start with one.
static void skip_spaces(struct span *text) {
    while (span_skip(text, " ") || span_skip(text, "\xc2\xa0") || span_skip(text, "\xe2\x80\xaf"))
        continue;
}

static bool is_exponent_part(char c) {
    return is_digit(c) || c == 'e' || c == 'E' || c == '-' || c == '+';
}

static bool is_plain_part(char c) {
    return is_exponent_part(c) || c == '.';
}

// Takes a number as C prints it, unless more of a local one follows.
static bool take_plain_number(struct span *text, struct decimal *number) {
    struct span rest = *text;
    if (!decimal_parse(span_take(&rest, is_plain_part), number))
        return false;
    struct span after = rest;
    char mark;
    if (take_group(&after, &mark).length)
        return false;
    *text = rest;
    return true;
}

bool take_amount(struct span *text, struct decimal *number) {
    if (!take_plain_number(text, number)) {
        struct local_number local;
        if (!take_local_number(text, &local) || local.is_ambiguous)
            return false;
        struct span exponent = span_take(text, is_exponent_part);
        char plain[LONGEST_NUMBER];
        int length = snprintf(plain, sizeof plain, "%" PRIu64 ".%.*s%.*s", local.whole,
                              SPAN_ARG(local.fraction), SPAN_ARG(exponent));
        if (length >= LONGEST_NUMBER || !decimal_parse(span_of(plain), number))
            return false;
    }
    skip_spaces(text);
    return true;
}

uint64_t amount_times(struct decimal number, uint64_t factor) {
    return saturating_add(saturating_multiply(number.whole, factor),
                          multiply_divide(number.billionths, factor, BILLION));
}
