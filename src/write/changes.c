#include "write/changes.h"

#include "layout/label.h"

enum { CAUSES_NAMED = 3, NAME_COLUMNS = 40 };

struct change whole_change(const struct writing *writing) {
    return change_of(writing, writing->selection.totals, writing->comparison.whole_margin);
}

struct change frame_self_change(const struct writing *writing, uint32_t frame) {
    uint64_t weights[SIDES] = {writing_self(writing, frame, AFTER), writing_self(writing, frame, BEFORE)};
    return change_of(writing, weights, frame_margins(&writing->comparison, frame).self);
}

struct change frame_total_change(const struct writing *writing, uint32_t frame) {
    uint64_t weights[SIDES] = {frame_total(&writing->outline, frame, AFTER),
                               frame_total(&writing->outline, frame, BEFORE)};
    return change_of(writing, weights, frame_margins(&writing->comparison, frame).total);
}

struct change function_self_change(const struct writing *writing, const struct function *function) {
    return change_of(writing, function->self, function_margins(&writing->comparison, function->id).self);
}

struct change function_total_change(const struct writing *writing, const struct function *function) {
    return change_of(writing, function->total, function_margins(&writing->comparison, function->id).total);
}

double whole_before(const struct writing *writing) {
    struct change whole = whole_change(writing);
    return (double)(whole.before ? whole.before : whole.after);
}

void add_change_share(const struct writing *writing, struct buffer *out, struct change change) {
    if (is_within_noise(writing, change))
        buffer_add_string(out, WITHIN_NOISE);
    else
        add_change_percent(out, change.before, change.after, whole_before(writing));
}

void add_change_margin(const struct writing *writing, struct buffer *out, struct change change) {
    buffer_add_string(out, "±");
    buffer_add_percent(out, change.margin, whole_before(writing));
}

void add_change_interval(const struct writing *writing, struct buffer *out, struct change change) {
    add_change_share(writing, out, change);
    if (writing_knows_noise(writing) && change_stands(change)) {
        buffer_add_byte(out, ' ');
        add_change_margin(writing, out, change);
    }
}

void add_cause_name(const struct writing *writing, struct buffer *out, const struct cause *cause,
                    size_t columns) {
    label_fit(out, function_named(writing, cause->function), columns);
    if (cause->caller == ROOT_NAME)
        return;
    buffer_add_string(out, " (in ");
    label_fit(out, function_named(writing, cause->caller), columns);
    buffer_add_byte(out, ')');
}

void add_causes_caption(const struct writing *writing, struct buffer *out) {
    const struct causes *causes = &writing->comparison.causes;
    size_t count = causes->count < CAUSES_NAMED ? causes->count : CAUSES_NAMED;
    for (size_t i = 0; i < count; i++) {
        const struct cause *cause = &causes->items[i];
        buffer_add_string(out, i ? "; " : "Changed most, as shares of before: ");
        add_cause_name(writing, out, cause, NAME_COLUMNS);
        buffer_add_byte(out, ' ');
        add_change_interval(writing, out, change_of(writing, cause->weights, cause->margin));
    }
    buffer_add_string(out, count ? ".\n" : "");
}

void add_noise_caption(const struct writing *writing, struct buffer *out, bool is_report) {
    const struct noise *noise = &writing->comparison.noise;
    if (noise->has_runs)
        buffer_printf(out,
                      "Noise is %sthe spread between runs, at 95%% confidence for all functions together.\n",
                      noise->has_counts ? "sampling error and " : "");
    else if (noise->has_counts)
        buffer_add_string(out, "Noise is sampling error, at 95% confidence for all functions together. Runs "
                               "differ by more than that: --runs measures it.\n");
    else if (is_report)
        buffer_add_string(out,
                          "Noise is not known, as the input has no sample counts: --runs measures it.\n");
}
