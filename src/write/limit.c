#include "write/limit.h"

#include "layout/label.h"

enum { FUNCTIONS_NAMED = 10, NAME_COLUMNS = 80, LIMIT_PLACES = 4 };

bool is_above_limit(const struct writing *writing, struct change change) {
    double limit = writing->options->fail_above * (double)whole_change(writing).before;
    return writing->options->has_fail_above && change.after > change.before && change_stands(change) &&
           100 * (double)(change.after - change.before) > limit;
}

bool exceeds_limit(const struct writing *writing) {
    const struct functions *functions = &writing->comparison.functions;
    if (!writing->options->has_fail_above)
        return false;
    for (size_t i = 0; i < functions->count; i++)
        if (is_above_limit(writing, function_total_change(writing, &functions->items[i])))
            return true;
    return is_above_limit(writing, whole_change(writing));
}

void add_limit_words(const struct writing *writing, struct buffer *out) {
    buffer_add_string(out, writing_knows_noise(writing) ? "grew beyond noise by more than "
                                                        : "grew by more than ");
    buffer_add_decimal(out, round_scaled(writing->options->fail_above, LIMIT_PLACES), LIMIT_PLACES);
    buffer_add_string(out, "% of the whole before");
}

// 2 for a cause, 1 for the caller that is named with one, or else 0.
static unsigned blame_of(const struct writing *writing, const struct function *function) {
    const struct causes *causes = &writing->comparison.causes;
    unsigned blame = 0;
    for (size_t i = 0; i < causes->count; i++) {
        if (causes->items[i].function == function->id)
            return 2;
        blame |= causes->items[i].caller == function->id;
    }
    return blame;
}

static bool is_named_first(const struct writing *writing, const struct function *a,
                           const struct function *b) {
    if (blame_of(writing, a) != blame_of(writing, b))
        return blame_of(writing, a) > blame_of(writing, b);
    uint64_t a_size = change_size(a->total[BEFORE], a->total[AFTER]);
    uint64_t b_size = change_size(b->total[BEFORE], b->total[AFTER]);
    return a_size != b_size ? a_size > b_size : span_compare(a->text, b->text) < 0;
}

// Returns how many functions are above the limit, and lists the first of them.
static size_t find_excesses(const struct writing *writing, const struct function *named[FUNCTIONS_NAMED]) {
    const struct functions *functions = &writing->comparison.functions;
    size_t count = 0;
    for (const struct function *function = functions->items; function < functions->items + functions->count;
         function++) {
        if (!is_above_limit(writing, function_total_change(writing, function)))
            continue;
        size_t at = count < FUNCTIONS_NAMED ? count : FUNCTIONS_NAMED;
        for (; at > 0 && is_named_first(writing, function, named[at - 1]); at--)
            if (at < FUNCTIONS_NAMED)
                named[at] = named[at - 1];
        if (at < FUNCTIONS_NAMED)
            named[at] = function;
        count++;
    }
    return count;
}

void add_excesses(const struct writing *writing, struct buffer *out,
                  void (*add_name)(struct buffer *out, struct span name)) {
    const struct function *named[FUNCTIONS_NAMED];
    size_t count = find_excesses(writing, named);
    bool whole_grew = is_above_limit(writing, whole_change(writing));
    if (whole_grew) {
        buffer_add_string(out, "the whole ");
        add_change_interval(writing, out, whole_change(writing));
    }
    for (size_t i = 0; i < count && i < FUNCTIONS_NAMED; i++) {
        buffer_add_string(out, i || whole_grew ? "; " : "");
        add_name(out, named[i]->text);
        buffer_add_byte(out, ' ');
        add_change_interval(writing, out, function_total_change(writing, named[i]));
    }
    if (count > FUNCTIONS_NAMED) {
        buffer_add_string(out, "; and ");
        buffer_add_grouped(out, count - FUNCTIONS_NAMED, 0);
        buffer_add_string(out, " more");
    }
}

static void add_short_name(struct buffer *out, struct span name) {
    label_fit(out, name, NAME_COLUMNS);
}

flamec_status check_limit(const struct writing *writing) {
    if (!exceeds_limit(writing))
        return FLAMEC_OK;
    struct buffer message = {0};
    add_limit_words(writing, &message);
    buffer_add_string(&message, ": ");
    add_excesses(writing, &message, add_short_name);
    if (!writing_knows_noise(writing))
        buffer_add_string(&message, ". Noise is not known; --runs measures it");
    report_fail(writing->report, "--fail-above: %s", buffer_string(&message));
    buffer_destroy(&message);
    return FLAMEC_ABOVE_LIMIT;
}
