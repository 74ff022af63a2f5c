// The words for a differential's changes, which reports and captions share.
#ifndef FLAMEC_WRITE_CHANGES_H
#define FLAMEC_WRITE_CHANGES_H

#include "write/writer.h"

#define WITHIN_NOISE "~"

struct change {
    uint64_t before, after; // with --negate taken into account
    double margin;          // 0 where noise is not known
};

static inline struct change change_of(const struct writing *writing, const uint64_t weights[SIDES],
                                      double margin) {
    struct sides sides = writing_sides(writing);
    return (struct change){weights[sides.before], weights[sides.after], margin};
}

static inline bool writing_knows_noise(const struct writing *writing) {
    return noise_is_known(&writing->comparison.noise);
}

// Where noise is not known, any change stands.
static inline bool change_stands(struct change change) {
    return (double)change_size(change.before, change.after) > change.margin;
}

static inline bool is_within_noise(const struct writing *writing, struct change change) {
    return writing_knows_noise(writing) && !change_stands(change);
}

struct change whole_change(const struct writing *writing);
struct change frame_self_change(const struct writing *writing, uint32_t frame);
struct change frame_total_change(const struct writing *writing, uint32_t frame);
struct change function_self_change(const struct writing *writing, const struct function *function);
struct change function_total_change(const struct writing *writing, const struct function *function);

// What changes are shares of: the total before, unless that is nothing.
double whole_before(const struct writing *writing);

// Each appends a part of a change, as a share of that:
//
//   share     +2.50%          ~
//   margin    ±0.41%          ±0.41%
//   interval  +2.50% ±0.41%   ~        and where noise is not known, +2.50%
void add_change_share(const struct writing *writing, struct buffer *out, struct change change);
void add_change_margin(const struct writing *writing, struct buffer *out, struct change change);
void add_change_interval(const struct writing *writing, struct buffer *out, struct change change);

static inline struct span function_named(const struct writing *writing, uint32_t id) {
    return function_text(&writing->comparison.functions.names, id);
}

// Appends `function (in caller)`, with each name shortened to that many columns.
void add_cause_name(const struct writing *writing, struct buffer *out, const struct cause *cause,
                    size_t columns);

// Appends a line that names the causes, if there are any.
void add_causes_caption(const struct writing *writing, struct buffer *out);

// Appends a line that says how noise was measured or, in a report, that it could not be.
void add_noise_caption(const struct writing *writing, struct buffer *out, bool is_report);

#endif
