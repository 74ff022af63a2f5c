#include "view/slices.h"

#include "view/range.h"

// One long wait can reach into any number of slices.
enum { MAX_SLICES = 10000000 };

static struct window slice_window(const struct slices *slices, int64_t start) {
    return window_overlap(slices->range, (struct window){start, start + slices->interval});
}

static const char *add_slice(struct slices *slices, int64_t start) {
    if (slices->count == MAX_SLICES)
        return "--interval gives more than 10,000,000 slices";
    if (!ARRAY_RESERVE(slices->starts, slices->capacity, slices->count + 1))
        return OUT_OF_MEMORY;
    slices->starts[slices->count++] = start;
    return NULL;
}

// Rows come in order of their starts, so only slices after the last one found can be new.
static const char *add_slices_of_row(struct slices *slices, const struct choice *choice, size_t row) {
    struct sample sample;
    if (!choice_take(choice, AFTER, choice->series[AFTER], row, &sample))
        return NULL;
    struct window lasts = window_of(sample.time, sample.duration);
    int64_t start = floor_time(lasts.start, slices->interval);
    if (slices->count && start <= slices->starts[slices->count - 1])
        start = slices->starts[slices->count - 1] + slices->interval;
    const char *fault = NULL;
    for (; !fault && start < lasts.end; start += slices->interval)
        fault = add_slice(slices, start);
    return fault;
}

// A slice that a long event reaches into may still get none of its count.
static void drop_empty_slices(struct slices *slices, struct choice choice) {
    const struct series *series = choice.series[AFTER];
    size_t kept = 0;
    for (size_t slice = 0; slice < slices->count; slice++) {
        choice.windows[AFTER] = slice_window(slices, slices->starts[slice]);
        struct row_range rows = rows_near(series, choice.windows[AFTER]);
        while (rows.end > rows.first && choice_row_value(&choice, AFTER, series, rows.end - 1) == 0)
            rows.end--;
        if (rows.end > rows.first)
            slices->starts[kept++] = slices->starts[slice];
    }
    slices->count = kept;
}

// Otherwise some slices would get a bucket more than others, or none.
static bool check_takes_whole_buckets(int64_t interval, const struct series *series, struct report *report) {
    if (!series->bucket || interval % series->bucket == 0)
        return true;
    struct buffer width = {0};
    buffer_add_duration(&width, (uint64_t)series->bucket);
    report_fail(
        report,
        "--interval must be a multiple of %s, since the samples' times were kept in buckets that wide",
        buffer_string(&width));
    buffer_destroy(&width);
    return false;
}

static bool list_slices(struct slices *slices, const struct choice *choice, const struct profile *profile,
                        struct report *report) {
    if (choice->series[BEFORE])
        return report_fail(report, "--diff cannot apply to slices: two recordings share no clock");
    if (!check_has_times(profile, choice->series[AFTER], "--interval", report) ||
        !check_takes_whole_buckets(slices->interval, choice->series[AFTER], report))
        return false;
    slices->range = choice->windows[AFTER];
    const char *fault = NULL;
    for (size_t row = 0; !fault && row < choice->series[AFTER]->row_count; row++)
        fault = add_slices_of_row(slices, choice, row);
    if (fault)
        return report_fail(report, "%s", fault);
    drop_empty_slices(slices, *choice);
    return true;
}

bool slices_find(struct slices *slices, struct profile *profile, const flamec_view *view, int64_t interval,
                 struct report *report) {
    slices->interval = clamp_time(interval);
    for (size_t i = 0; i < profile->series_count; i++)
        series_sort_by_time(&profile->series[i]);
    struct choice choice = {0};
    bool found = profile_check(profile, report) && choice_init(&choice, profile, view, report) &&
                 list_slices(slices, &choice, profile, report);
    choice_destroy(&choice);
    return found;
}

flamec_view slice_view(const struct slices *slices, size_t slice, const flamec_view *view) {
    struct window window = slice_window(slices, slices->starts[slice]);
    flamec_view sliced = *view;
    sliced.start = (flamec_time){FLAMEC_TIME_ABSOLUTE, window.start};
    sliced.end = (flamec_time){FLAMEC_TIME_ABSOLUTE, window.end};
    return sliced;
}
