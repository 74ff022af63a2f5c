// Version 1 stored a graph as it was drawn: perhaps with its leaves as roots, and a chart with its frames
// unrolled. This turns those back into samples, callers first.
#include "stored/decoder.h"

#include <stdio.h>

#define MAX_REVERSED_STEPS 2000000000U

// A frame whose children may still come.
struct open_frame {
    uint32_t frame;
    uint32_t last_child_name;
    uint64_t self[SIDES]; // what gaps have not yet taken of it
};

struct drawing {
    struct decoder *decoder;
    const struct decoded_metric *metric;
    const struct node *frames;
    uint32_t *nodes; // by frame; for a reversed graph, ROOT until it is needed
    struct cursor weights, gaps;
    size_t next_leaf;
    struct open_frame *open;
    size_t depth, open_capacity;
    uint64_t place, lane_count, steps;
    uint32_t lane;
};

static uint32_t node_of(struct drawing *drawing, uint32_t frame) {
    if (drawing->nodes[frame] != ROOT || drawing->steps > MAX_REVERSED_STEPS)
        return drawing->nodes[frame];
    uint32_t node = ROOT;
    for (uint32_t at = frame; at != ROOT; at = drawing->frames[at].parent, drawing->steps++)
        node = builder_child(drawing->decoder->builder, node,
                             decoded_name(drawing->decoder, drawing->frames[at].name));
    return drawing->nodes[frame] = node;
}

static void add_sample(struct drawing *drawing, uint32_t frame, const uint64_t weights[SIDES]) {
    if (weights[AFTER] || weights[BEFORE])
        add_to_sides(drawing->decoder, drawing->metric,
                     (struct sample){
                         .node = node_of(drawing, frame), .labels = drawing->lane, .place = drawing->place++},
                     weights);
}

static bool open_frame(struct drawing *drawing, uint32_t frame) {
    const struct id_list *leaves = &drawing->metric->tree.leaves;
    if (!ARRAY_RESERVE(drawing->open, drawing->open_capacity, drawing->depth + 1))
        return report_fail(drawing->decoder->report, OUT_OF_MEMORY);
    struct open_frame *open = &drawing->open[drawing->depth++];
    *open = (struct open_frame){.frame = frame};
    if (drawing->next_leaf < leaves->count && leaves->ids[drawing->next_leaf] == frame) {
        drawing->next_leaf++;
        for (unsigned column = 0; column < drawing->metric->head->column_count; column++)
            open->self[column] = cursor_varint(&drawing->weights);
    }
    return true;
}

static void close_frame(struct drawing *drawing) {
    const struct open_frame *open = &drawing->open[--drawing->depth];
    add_sample(drawing, open->frame, open->self);
}

static void start_lane(struct drawing *drawing) {
    char number[24];
    snprintf(number, sizeof number, "%llu", (unsigned long long)++drawing->lane_count);
    drawing->lane = builder_labels(drawing->decoder->builder,
                                   &(struct label){SPAN(LABEL_LANE), span_of(number), false}, 1);
}

// A gap is a sample of the parent. Equal neighbours without one belonged to different threads.
static bool take_gap(struct drawing *drawing, struct open_frame *parent, uint32_t name) {
    uint64_t gap = cursor_varint(&drawing->gaps);
    if (gap > parent->self[AFTER])
        return fail_damaged(drawing->decoder, "gaps");
    parent->self[AFTER] -= gap;
    add_sample(drawing, parent->frame, (uint64_t[]){gap, 0});
    if (gap == 0 && parent->frame == ROOT && parent->last_child_name == name)
        start_lane(drawing);
    parent->last_child_name = name;
    return true;
}

static bool walk_frames(struct drawing *drawing) {
    bool walked = open_frame(drawing, ROOT);
    for (uint32_t frame = 1; walked && frame < drawing->metric->tree.frames.node_count; frame++) {
        while (drawing->open[drawing->depth - 1].frame != drawing->frames[frame].parent)
            close_frame(drawing);
        walked = (!drawing->decoder->head.view.chart ||
                  take_gap(drawing, &drawing->open[drawing->depth - 1], drawing->frames[frame].name)) &&
                 open_frame(drawing, frame);
    }
    while (walked && drawing->depth > 0)
        close_frame(drawing);
    if (walked && drawing->steps > MAX_REVERSED_STEPS)
        return report_fail(drawing->decoder->report,
                           "too large to turn back: it is a reversed graph whose stacks "
                           "hold more than 2,000,000,000 frames");
    if (walked && (drawing->weights.overrun || cursor_left(&drawing->weights)))
        return fail_damaged(drawing->decoder, "weights");
    if (walked && (drawing->gaps.overrun || cursor_left(&drawing->gaps)))
        return fail_damaged(drawing->decoder, "gaps");
    return walked;
}

bool decode_drawing(struct decoder *decoder, const struct decoded_metric *metric) {
    struct buffer weights = {0}, gaps = {0};
    bool decoded = section_unpack(&decoder->sections, NO_METRIC, "weights", &weights, decoder->report) &&
                   section_unpack(&decoder->sections, NO_METRIC, "gaps", &gaps, decoder->report);
    struct drawing drawing = {.decoder = decoder,
                              .metric = metric,
                              .frames = metric->tree.frames.nodes,
                              .weights = cursor_over(buffer_span(&weights)),
                              .gaps = cursor_over(buffer_span(&gaps))};
    drawing.nodes = decoder->head.view.reversed
                        ? array_new(metric->tree.frames.node_count, sizeof *drawing.nodes)
                        : add_frames(decoder, &metric->tree);
    decoded =
        decoded && (drawing.nodes ? walk_frames(&drawing) : report_fail(decoder->report, OUT_OF_MEMORY));
    free(drawing.nodes);
    free(drawing.open);
    buffer_destroy(&weights);
    buffer_destroy(&gaps);
    return decoded;
}
