#include "view/chart_order.h"

#include "base/sort.h"

struct lane {
    uint64_t number, pid; // the tid or, in a stored chart, the lane's own number
    struct span thread;   // only where there is no number
    uint32_t set;
};

static struct lane lane_of(const struct label_sets *sets, uint32_t set) {
    struct span labels = labels_text(sets, set);
    struct lane lane = {.thread = SPAN(""), .set = set};
    integer_parse(labels_value(labels, SPAN(LABEL_PID)), &lane.pid);
    if (!integer_parse(labels_value(labels, SPAN(LABEL_TID)), &lane.number)) {
        integer_parse(labels_value(labels, SPAN(LABEL_LANE)), &lane.number);
        lane.thread = labels_value(labels, SPAN(LABEL_THREAD));
    }
    return lane;
}

static int compare_lanes(const void *left, const void *right) {
    const struct lane *a = left, *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->pid != b->pid)
        return a->pid < b->pid ? -1 : 1;
    return span_compare(a->thread, b->thread);
}

uint32_t *number_lanes(const struct label_sets *sets) {
    size_t count = label_sets_count(sets);
    struct lane *lanes = array_new(count, sizeof *lanes);
    uint32_t *numbers = lanes ? array_new(count, sizeof *numbers) : NULL;
    if (numbers) {
        for (uint32_t set = 0; set < count; set++)
            lanes[set] = lane_of(sets, set);
        qsort(lanes, count, sizeof *lanes, compare_lanes);
        for (size_t i = 1; i < count; i++)
            numbers[lanes[i].set] =
                numbers[lanes[i - 1].set] + (compare_lanes(&lanes[i - 1], &lanes[i]) != 0);
    }
    free(lanes);
    return numbers;
}

uint32_t *order_rows_as_chart(const struct series *series, const uint32_t *lanes) {
    size_t count = series->row_count;
    uint32_t *order = order_new(count);
    uint64_t *keys = array_new(count, sizeof *keys);
    bool sorted = order && keys && (!series->places || order_sort(order, count, series->places));
    if (sorted && series->times && series_is_timed(series)) {
        for (size_t row = 0; row < count; row++)
            keys[row] = (uint64_t)(series->times[row] + LATEST_TIME);
        sorted = order_sort(order, count, keys);
    }
    if (sorted && series->labels) {
        for (size_t row = 0; row < count; row++)
            keys[row] = lanes[series->labels[row]];
        sorted = order_sort(order, count, keys);
    }
    free(keys);
    if (!sorted)
        free(order);
    return sorted ? order : NULL;
}

// Goes through one side's rows in the chart's order.
struct side_walk {
    const struct series *series;
    struct row_range rows;
    uint32_t *order;
    size_t next;
};

static bool has_row(const struct side_walk *walk) {
    return walk->series && walk->next < walk->series->row_count;
}

static uint64_t next_place(const struct side_walk *walk) {
    return walk->series->places ? walk->series->places[walk->order[walk->next]] : 0;
}

// Adds the side's next row to the sample that the chart is about to gain.
static void take_row(struct selection *selection, enum side side, struct side_walk *walk,
                     const struct placing *placing, const uint32_t *lanes) {
    struct stacks *chart = &selection->chart;
    size_t row = walk->order[walk->next++];
    uint64_t value = choice_row_value(&selection->choice, side, walk->series, row);
    if (value == 0)
        return;
    const uint32_t *leaves = placing->leaves[side];
    chart->leaves[chart->count] = leaves ? leaves[row - walk->rows.first] : walk->series->nodes[row];
    selection->chart_lanes[chart->count] = walk->series->labels ? lanes[walk->series->labels[row]] : 0;
    chart->weights[side][chart->count] = value;
}

// Only input with two weights a line gives a differential chart. Rows from the same line are one sample.
static void merge_sides(struct selection *selection, struct side_walk walks[SIDES],
                        const struct placing *placing, const uint32_t *lanes) {
    struct stacks *chart = &selection->chart;
    while (has_row(&walks[AFTER]) || has_row(&walks[BEFORE])) {
        bool has_both = has_row(&walks[AFTER]) && has_row(&walks[BEFORE]);
        bool takes_after =
            has_both ? next_place(&walks[AFTER]) <= next_place(&walks[BEFORE]) : has_row(&walks[AFTER]);
        bool takes_before = has_both ? next_place(&walks[BEFORE]) <= next_place(&walks[AFTER]) : !takes_after;
        if (takes_after)
            take_row(selection, AFTER, &walks[AFTER], placing, lanes);
        if (takes_before)
            take_row(selection, BEFORE, &walks[BEFORE], placing, lanes);
        chart->count +=
            chart->weights[AFTER][chart->count] || (takes_before && chart->weights[BEFORE][chart->count]);
    }
}

bool order_chart(struct selection *selection, const struct placing *placing) {
    const struct choice *choice = &selection->choice;
    struct stacks *chart = &selection->chart;
    struct side_walk walks[SIDES] = {{0}};
    uint32_t *lanes = number_lanes(&selection->profile->labels);
    size_t most = 0;
    bool ready = lanes;
    for (enum side side = AFTER; ready && side < selection_side_count(selection); side++) {
        const struct series *series = choice->series[side];
        walks[side] =
            (struct side_walk){series, choice_rows(choice, side), order_rows_as_chart(series, lanes), 0};
        most += series->row_count;
        ready = walks[side].order;
    }
    chart->leaves = array_new(most, sizeof *chart->leaves);
    selection->chart_lanes = array_new(most, sizeof *selection->chart_lanes);
    for (enum side side = AFTER; ready && side < selection_side_count(selection); side++) {
        chart->weights[side] = array_new(most, sizeof(uint64_t));
        ready = chart->weights[side];
    }
    ready = ready && chart->leaves && selection->chart_lanes;
    if (ready)
        merge_sides(selection, walks, placing, lanes);
    free(walks[AFTER].order);
    free(walks[BEFORE].order);
    free(lanes);
    return ready;
}
