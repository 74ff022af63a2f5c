// What a view comes to on one profile: which series, which of their rows, and in which unit.
#ifndef FLAMEC_VIEW_CHOICE_H
#define FLAMEC_VIEW_CHOICE_H

#include "flamec.h"
#include "profile/profile.h"

#define NEEDS_SIDES " needs two sides: give --diff BEFORE, or input with two weights"
#define NORMALIZE_NEEDS_SIDES "--normalize" NEEDS_SIDES

// How a metric's numbers are shown.
struct measure {
    bool shows_counts; // rather than weights
    const char *title, *unit;
    unsigned decimals;
    uint64_t period; // the nanoseconds that each sample shown stands for, or 0
};

struct choice {
    const struct series *series[SIDES]; // the before side's is NULL unless it is a differential
    struct window windows[SIDES];
    bool *passes; // for each set of labels; NULL if all do
    struct measure measure;
};

// Returns the view, with what a stored graph had wherever the user has made no choice.
flamec_view view_for_profile(const flamec_view *given, const struct profile *profile);

// Returns the series that a view shows, or NULL if the profile has none of that name.
const struct series *view_series(const flamec_view *view, const struct profile *profile);

// Fails if the view asks for what the profile lacks. Either way, call choice_destroy.
bool choice_init(struct choice *choice, const struct profile *profile, const flamec_view *view,
                 struct report *report);
void choice_destroy(struct choice *choice);

static inline unsigned choice_side_count(const struct choice *choice) {
    return choice->series[BEFORE] ? 2 : 1;
}

// The after side's metric, with the caveats of both.
struct metric choice_metric(const struct choice *choice);

// Whether it takes only a part of the samples.
static inline bool choice_narrows(const struct choice *choice) {
    return choice->passes || !window_is_all(choice->windows[AFTER]) ||
           !window_is_all(choice->windows[BEFORE]);
}

static inline uint64_t choice_value(const struct choice *choice, struct amount amount) {
    return choice->measure.shows_counts ? amount.count : amount.weight;
}

// The rows from `first` up to `end`.
struct row_range {
    size_t first, end;
};

// Returns rows among which are all that lie in the window: few more than those, if the series is sorted.
struct row_range rows_near(const struct series *series, struct window window);

// The same for a side's series and range.
static inline struct row_range choice_rows(const struct choice *choice, enum side side) {
    return rows_near(choice->series[side], choice->windows[side]);
}

// Sets `sample` to the part of a row that the choice takes for one side. Returns false if it takes none.
static inline bool choice_take(const struct choice *choice, enum side side, const struct series *series,
                               size_t row, struct sample *sample) {
    *sample = series_row(series, row);
    return (!choice->passes || choice->passes[sample->labels]) &&
           (window_is_all(choice->windows[side]) || sample_clip(sample, choice->windows[side]));
}

// The same for the value that is shown; 0 if it takes none.
static inline uint64_t choice_row_value(const struct choice *choice, enum side side,
                                        const struct series *series, size_t row) {
    struct sample sample;
    if (!choice_take(choice, side, series, row, &sample))
        return 0;
    return choice_value(choice, (struct amount){sample.weight, sample.count});
}

#endif
