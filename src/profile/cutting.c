#include "profile/cutting.h"

#define NOT_YET INT64_MAX

static bool counts_from_end(flamec_time time) {
    return time.kind == FLAMEC_TIME_RELATIVE && time.nanoseconds < 0;
}

bool cutting_init(struct cutting *cutting, const flamec_view *view, struct window earlier) {
    cutting->start = view->start;
    cutting->end = view->end;
    cutting->earlier_start = window_is_empty(earlier) ? NOT_YET : earlier.start;
    atomic_init(&cutting->stated_start, NOT_YET);
    atomic_init(&cutting->sampled_start, NOT_YET);
    return view_has_range(view) && !view->chart && !view->diff_start.kind && !view->diff_end.kind &&
           !counts_from_end(view->start) && !counts_from_end(view->end) &&
           view->start.kind != FLAMEC_TIME_OF_DAY && view->end.kind != FLAMEC_TIME_OF_DAY;
}

void cutting_note_start(_Atomic int64_t *start, int64_t time) {
    int64_t known = atomic_load(start);
    while (time < known && !atomic_compare_exchange_weak(start, &known, time))
        continue;
}

void series_cut_if_large(struct series *series, struct cutting *cutting) {
    if (series->row_count <= series->most_rows || series->merging != MERGE_UNTIMED_ONLY ||
        !series_is_timed(series) || series->bucket)
        return;
    int64_t stated = atomic_load(&cutting->stated_start);
    int64_t start = stated != NOT_YET ? stated : atomic_load(&cutting->sampled_start);
    start = cutting->earlier_start < start ? cutting->earlier_start : start;
    series_cut(series, resolve_range(cutting->start, cutting->end, window_of(start, 0)));
}
