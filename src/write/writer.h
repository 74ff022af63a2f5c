// What a writer of one output format provides, and what it is given. write/formats.c lists the writers.
#ifndef FLAMEC_WRITE_WRITER_H
#define FLAMEC_WRITE_WRITER_H

#include "base/report.h"
#include "compare/comparison.h"
#include "flamec.h"
#include "io/sink.h"
#include "layout/outline.h"
#include "view/reverse.h"

// The picture's default width, and the padding at each side, in pixels.
enum { DEFAULT_WIDTH = 1200, SIDE_PADDING = 10 };

// One graph on its way out.
struct writing {
    struct profile *profile;
    const flamec_write_options *options;
    struct selection selection;
    struct outline outline;
    struct comparison comparison; // filled in as far as the writer needs it
    struct buffer captions;       // lines that its reader must see
    struct sink *sink;
    struct buffer *out; // the sink's
    struct report *report;
};

struct writer {
    flamec_format format;
    // Returns false after writing_fail. A failure of the sink is the caller's to report.
    bool (*write)(struct writing *writing);
    // What stands for the graph when there are no stacks. May be NULL.
    void (*write_empty)(struct buffer *out, const flamec_write_options *options);
    // How much of a reversed tree it shows. NULL for all of it.
    struct shown_part (*shown_part)(const struct writing *writing);
    enum order order;   // ORDER_WIDTH stands for the user's choice
    bool shows_reverse; // otherwise it gets callers first, whatever the view says
    bool shows_chart;
    bool shows_owners;       // it tells the user's code from libraries
    bool writes_raw_weights; // so --factor does not apply
    bool lists_functions;    // so it gets them summed and, of a differential, the causes
    bool takes_total;
    bool needs_no_width;  // it has something to say even if the first column is empty
    bool needs_no_stacks; // or if there are none at all
};

static inline bool writing_fail(struct writing *writing, const char *cause) {
    return report_fail(writing->report, "%s", cause);
}

// The weight that --minwidth stands for, as a part of `total`; without that option, `default_percent` of it.
double writing_least_weight(const struct writing *writing, double total, double default_percent);

// What weights are called: --countname, or the selection's unit. Not yet safe for output.
const char *writing_unit(const struct writing *writing);

static inline bool asks_for_scaling(const flamec_write_options *options) {
    return options->factor != 0 && options->factor != 1;
}

// How many of that unit a weight is, with --factor applied.
double writing_amount(const struct writing *writing, uint64_t weight);

// Whether the weight is a time or a size that reads better in a larger unit.
bool writing_has_larger_unit(const struct writing *writing, uint64_t weight);

// Each appends a weight for people to read:
//
//   weight        326,266,905,158      1,234.5
//   exact_amount  326,266,905,158 ns   1,234.5 samples
//   amount        326.27 s             1,234.5 samples   326.27G cycles
//   brief         326.27 s             1,234.5           326.27G
void writing_add_weight(const struct writing *writing, struct buffer *out, uint64_t weight);
void writing_add_exact_amount(const struct writing *writing, struct buffer *out, uint64_t weight);
void writing_add_amount(const struct writing *writing, struct buffer *out, uint64_t weight);
void writing_add_brief(const struct writing *writing, struct buffer *out, uint64_t weight);

// Append after - before with its sign: as a weight, and as a share of `whole`.
void writing_add_change(const struct writing *writing, struct buffer *out, uint64_t before, uint64_t after);
void add_change_percent(struct buffer *out, uint64_t before, uint64_t after, double whole);

static inline uint64_t change_size(uint64_t before, uint64_t after) {
    return after > before ? after - before : before - after;
}

// The columns of a differential. --negate is for input whose sides were swapped.
struct sides {
    unsigned before, after;
};

static inline struct sides writing_sides(const struct writing *writing) {
    return writing->options->negate ? (struct sides){AFTER, BEFORE} : (struct sides){BEFORE, AFTER};
}

// The weight of the stacks that have the frame as their leaf. Reversed, those are all in the first row.
static inline uint64_t writing_self(const struct writing *writing, uint32_t frame, enum side side) {
    const struct outline *outline = &writing->outline;
    if (!writing->selection.reversed || frame == ROOT)
        return frame_self(outline, frame, side);
    return outline->nodes[frame].parent == ROOT ? frame_total(outline, frame, side) : 0;
}

// Appends text that the user gave as an option, made one clean line.
void add_user_text(struct buffer *out, const char *text);

// Appends spaces in front of what `out` has gained since `start`, to make that `width` columns wide.
void align_right(struct buffer *out, size_t start, size_t width);

#endif
