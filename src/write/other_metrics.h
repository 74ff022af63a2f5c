// For output that holds a profile's other metrics too, under the range and conditions of the one shown.
#ifndef FLAMEC_WRITE_OTHER_METRICS_H
#define FLAMEC_WRITE_OTHER_METRICS_H

#include "view/selection.h"

// Whether that view can apply to the series at all.
bool can_follow(const struct selection *shown, const struct series *series);

// The view, callers first, as far as another metric can follow it.
flamec_view view_of_metric(const struct selection *shown, const struct series *series);

bool takes_any_row(const struct choice *choice);

#endif
