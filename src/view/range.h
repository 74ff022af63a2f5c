// Turns --start, --end and their twins for the before side into times on a recording's clock.
#ifndef FLAMEC_VIEW_RANGE_H
#define FLAMEC_VIEW_RANGE_H

#include "view/choice.h"

// Sets the windows of a choice that has its series.
bool choose_windows(struct choice *choice, const struct profile *profile, const flamec_view *view,
                    struct report *report);

// Fails, naming the option, unless all the samples of a series have a time on one clock.
bool check_has_times(const struct profile *profile, const struct series *series, const char *option,
                     struct report *report);

// The time that a side's recording covers.
static inline struct window choice_span(const struct choice *choice, const struct profile *profile,
                                        enum side side) {
    return profile->spans[choice->series[side]->side];
}

// The part of that which the input has and the choice takes.
static inline struct window choice_shown_span(const struct choice *choice, const struct profile *profile,
                                              enum side side) {
    return window_overlap(choice->windows[side], profile_known_span(profile, choice->series[side]->side));
}

#endif
