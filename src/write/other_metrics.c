#include "write/other_metrics.h"

flamec_view view_of_metric(const struct selection *shown, const struct series *series) {
    flamec_view view = shown->view;
    view.event = series->metric.name;
    view.reverse = false;
    view.chart &= series == shown->choice.series[AFTER];
    if (view.weight != FLAMEC_WEIGHT_COUNT || !metric_has_counts(&series->metric))
        view.weight = FLAMEC_WEIGHT_DEFAULT;
    return view;
}

bool takes_any_row(const struct choice *choice) {
    for (enum side side = AFTER; side < choice_side_count(choice); side++) {
        struct row_range rows = choice_rows(choice, side);
        for (size_t row = rows.first; row < rows.end; row++)
            if (choice_row_value(choice, side, choice->series[side], row))
                return true;
    }
    return false;
}

// A range cannot be cut from samples without times, and must not give them away.
bool can_follow(const struct selection *shown, const struct series *series) {
    const struct series *before = profile_find_series(shown->profile, series->metric.name, BEFORE);
    bool lacks_times = series->some_lack_time || (before && before->some_lack_time);
    bool lacks_counts = before && shown->view.weight == FLAMEC_WEIGHT_COUNT &&
                        metric_has_counts(&series->metric) != metric_has_counts(&before->metric);
    return series->side == AFTER && !(view_has_range(&shown->view) && lacks_times) && !lacks_counts;
}
