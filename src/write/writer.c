#include "write/writer.h"

#include "base/text.h"
#include "write/human.h"

enum { FACTOR_DECIMALS = 3, SIGNIFICANT_DIGITS_FROM = 100 };

double writing_least_weight(const struct writing *writing, double total, double default_percent) {
    const flamec_write_options *options = writing->options;
    unsigned pixels = (options->width ? options->width : DEFAULT_WIDTH) - 2 * SIDE_PADDING;
    if (options->minwidth_unit == FLAMEC_MINWIDTH_PIXELS)
        return options->minwidth / (pixels / total);
    return total * (options->minwidth_unit == FLAMEC_MINWIDTH_PERCENT ? options->minwidth : default_percent) /
           100;
}

const char *writing_unit(const struct writing *writing) {
    return writing->options->countname ? writing->options->countname : writing->selection.unit;
}

double writing_amount(const struct writing *writing, uint64_t weight) {
    double factor = asks_for_scaling(writing->options) ? writing->options->factor : 1;
    return (double)weight * factor / (double)power_of_ten(writing->selection.decimals);
}

void writing_add_weight(const struct writing *writing, struct buffer *out, uint64_t weight) {
    unsigned places = writing->selection.decimals;
    if (!asks_for_scaling(writing->options)) {
        buffer_add_grouped(out, weight, places);
        return;
    }
    // A double has 15 digits to give. Within those, small values get enough decimals not to read as zero.
    double value = writing_amount(writing, weight);
    for (places = FACTOR_DECIMALS; places > 0 && round_scaled(value, places) >= power_of_ten(15);)
        places--;
    while (places < 15 && round_scaled(value, places) < SIGNIFICANT_DIGITS_FROM)
        places++;
    buffer_add_grouped(out, round_scaled(value, places), places);
}

void writing_add_exact_amount(const struct writing *writing, struct buffer *out, uint64_t weight) {
    writing_add_weight(writing, out, weight);
    buffer_add_byte(out, ' ');
    add_user_text(out, writing_unit(writing));
}

bool writing_has_larger_unit(const struct writing *writing, uint64_t weight) {
    // What --factor alone gives is no longer in the profile's unit.
    bool knows_unit = writing->options->countname || !asks_for_scaling(writing->options);
    return knows_unit && has_larger_unit(writing_amount(writing, weight), writing_unit(writing));
}

void writing_add_amount(const struct writing *writing, struct buffer *out, uint64_t weight) {
    double amount = writing_amount(writing, weight);
    if (writing_has_larger_unit(writing, weight)) {
        add_in_larger_unit(out, amount, writing_unit(writing));
    } else if (amount >= LONG_COUNT) {
        add_rounded_count(out, amount);
        buffer_add_byte(out, ' ');
        add_user_text(out, writing_unit(writing));
    } else {
        writing_add_exact_amount(writing, out, weight);
    }
}

void writing_add_brief(const struct writing *writing, struct buffer *out, uint64_t weight) {
    // The weights of one graph are all written in one way.
    uint64_t largest = selection_size(&writing->selection);
    if (weight && writing_has_larger_unit(writing, largest))
        writing_add_amount(writing, out, weight);
    else if (writing_amount(writing, largest) < LONG_COUNT ||
             !add_rounded_count(out, writing_amount(writing, weight)))
        writing_add_weight(writing, out, weight);
}

static void add_sign(struct buffer *out, uint64_t before, uint64_t after) {
    buffer_add_string(out, after > before ? "+" : after < before ? "-" : "");
}

void writing_add_change(const struct writing *writing, struct buffer *out, uint64_t before, uint64_t after) {
    add_sign(out, before, after);
    writing_add_brief(writing, out, change_size(before, after));
}

void add_change_percent(struct buffer *out, uint64_t before, uint64_t after, double whole) {
    add_sign(out, before, after);
    buffer_add_percent(out, (double)change_size(before, after), whole);
}

// Scripts written for flamegraph.pl may have escaped their text for XML themselves.
void add_user_text(struct buffer *out, const char *text) {
    struct span rest = span_of(text ? text : "");
    if (span_find_byte(rest, '&') == NOT_FOUND && text_is_clean(rest)) {
        buffer_add(out, rest);
        return;
    }
    struct buffer plain = {0};
    text_add_unescaped(&plain, rest);
    for (size_t i = 0; i < plain.length; i++)
        if (is_space(plain.data[i]))
            plain.data[i] = ' ';
    text_add_clean(out, buffer_span(&plain));
    out->failed |= plain.failed;
    buffer_destroy(&plain);
}

void align_right(struct buffer *out, size_t start, size_t width) {
    size_t length = out->length - start, used = text_width(span_from(buffer_span(out), start));
    if (used >= width || !buffer_reserve(out, width - used))
        return;
    memmove(out->data + start + (width - used), out->data + start, length);
    memset(out->data + start, ' ', width - used);
    out->length += width - used;
}
