#include "write/slices.h"

#include "write/captions.h"

#include <time.h>

struct sliced_sample {
    int64_t start;
    uint32_t row;
};

static int compare_samples(const void *left, const void *right) {
    const struct sliced_sample *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

bool slices_init(struct slices *slices, const struct profile *whole, int64_t interval) {
    const struct tree *tree = &whole->tree;
    *slices = (struct slices){.whole = whole,
                              .interval = interval,
                              .samples = array_new(tree->stack_count, sizeof *slices->samples),
                              .node_map = array_new(tree->node_count, sizeof *slices->node_map)};
    if (!slices->samples || !slices->node_map)
        return false;
    for (uint32_t row = 0; row < tree->stack_count; row++) {
        int64_t time = tree->moments[row].time > 0 ? tree->moments[row].time : 0;
        slices->samples[row] = (struct sliced_sample){time - time % interval, row};
    }
    qsort(slices->samples, tree->stack_count, sizeof *slices->samples, compare_samples);
    for (size_t i = 0; i < tree->stack_count; i++)
        slices->count += i == 0 || slices->samples[i].start != slices->samples[i - 1].start;
    return true;
}

static void destroy_slice(struct slices *slices) {
    tree_destroy(&slices->slice.tree);
    buffer_destroy(&slices->slice.notes);
    while (slices->mapped.count > 0)
        slices->node_map[slices->mapped.ids[--slices->mapped.count]] = ROOT;
}

void slices_destroy(struct slices *slices) {
    destroy_slice(slices);
    free(slices->samples);
    free(slices->node_map);
    free(slices->mapped.ids);
}

// Work follows the slice's own size, not the whole tree's.
static uint32_t copy_path(struct slices *slices, uint32_t leaf) {
    const struct node *nodes = slices->whole->tree.nodes;
    size_t known = slices->mapped.count;
    uint32_t node = leaf;
    for (; node != ROOT && slices->node_map[node] == ROOT; node = nodes[node].parent)
        id_list_push(&slices->mapped, node);
    uint32_t place = slices->node_map[node];
    for (size_t i = slices->mapped.count; i-- > known;) {
        node = slices->mapped.ids[i];
        slices->node_map[node] = place = tree_child(&slices->slice.tree, place, nodes[node].name);
    }
    return place;
}

void slices_add_start(const struct slices *slices, struct buffer *out) {
    buffer_add_decimal(out, (uint64_t)slices->start, DECIMAL_PLACES);
}

static void add_date(struct buffer *out, int64_t nanoseconds) {
    time_t seconds = (time_t)(nanoseconds / BILLION);
    struct tm fields;
    char text[64];
    if (nanoseconds >= EARLIEST_DATE && gmtime_r(&seconds, &fields) &&
        strftime(text, sizeof text, " (%Y-%m-%d %H:%M:%S UTC)", &fields))
        buffer_add_string(out, text);
}

// What filters and readers left out is known only for the whole recording, so it is said in those terms.
static void add_notes(struct slices *slices) {
    const struct profile *whole = slices->whole;
    struct buffer *notes = &slices->slice.notes;
    buffer_add_string(notes, "The ");
    buffer_add_decimal(notes, (uint64_t)slices->interval, DECIMAL_PLACES);
    buffer_add_string(notes, " s from ");
    slices_add_start(slices, notes);
    buffer_add_string(notes, " s on the recording's clock");
    add_date(notes, slices->start);
    buffer_add_string(notes, ".\n");
    captions_add_notes(whole, notes);
    if (whole->filtered_out[AFTER]) {
        double kept = (double)profile_total(whole);
        buffer_add_string(notes, "Filtered: all slices together show ");
        buffer_add_percent(notes, kept, kept + (double)whole->filtered_out[AFTER]);
        buffer_add_string(notes, " of the whole.\n");
    }
}

bool slices_next(struct slices *slices) {
    const struct tree *whole = &slices->whole->tree;
    struct profile *slice = &slices->slice;
    destroy_slice(slices);
    if (slices->next == whole->stack_count)
        return false;
    *slice = *slices->whole;
    slice->notes = (struct buffer){0};
    slice->waiting = slice->filtered_out[AFTER] = 0;
    slices->start = slices->samples[slices->next].start;
    add_notes(slices);
    bool ready = tree_init(&slice->tree, whole->column_count, slice->chart);
    for (; slices->next < whole->stack_count && slices->samples[slices->next].start == slices->start;
         slices->next++) {
        uint32_t row = slices->samples[slices->next].row;
        if (ready)
            tree_copy_stack(&slice->tree, copy_path(slices, whole->stack_nodes[row]), whole, row, 0);
    }
    if (slices->mapped.failed)
        slice->tree.fault = OUT_OF_MEMORY;
    return true;
}
