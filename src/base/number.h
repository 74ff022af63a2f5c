// Exact reading and printing of numbers, whatever the locale.
#ifndef FLAMEC_BASE_NUMBER_H
#define FLAMEC_BASE_NUMBER_H

#include "base/buffer.h"

enum { DECIMAL_PLACES = 9, BILLION = 1000000000 };

struct decimal {
    uint64_t whole; // UINT64_MAX if the number is larger than that
    uint32_t billionths;
};

// Sums and products stop at UINT64_MAX, which is past every limit, so one check at the end sees them.
static inline uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

// Returns a * b / divisor, rounded down, with no overflow in between.
uint64_t multiply_divide(uint64_t a, uint64_t b, uint64_t divisor);

uint64_t power_of_ten(unsigned exponent);

// Reads text that is digits and nothing else.
bool integer_parse(struct span text, uint64_t *value);

// Reads text that is digits with an optional fraction and exponent, and nothing else.
bool decimal_parse(struct span text, struct decimal *value);

// Returns the number in units of 10^-places, rounded to the nearest.
uint64_t decimal_scaled(struct decimal value, unsigned places);

void buffer_add_integer(struct buffer *out, uint64_t value);

// Appends value * 10^-places without trailing zeros, as 1234.5 or, grouped, 1,234.5.
void buffer_add_decimal(struct buffer *out, uint64_t value, unsigned places);
void buffer_add_grouped(struct buffer *out, uint64_t value, unsigned places);

// Returns value * 10^places, rounded as printf rounds. The value must not be negative.
uint64_t round_scaled(double value, unsigned places);

// Appends part / whole as 12.34%.
void buffer_add_percent(struct buffer *out, double part, double whole);

#endif
