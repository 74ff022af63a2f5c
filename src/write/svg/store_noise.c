#include "write/svg/store_noise.h"

#include "base/json_text.h"

// The viewer holds two doubles for each frame and column.
#define MOST_CELLS 40000000

// The frames in which stacks end, in the order in which they are stored.
static struct id_list list_leaves(const struct outline *outline) {
    struct id_list leaves = {0};
    struct walk walk = {0};
    do {
        if (!walk.leaving &&
            (frame_self(outline, walk.frame, AFTER) || frame_self(outline, walk.frame, BEFORE)))
            id_list_push(&leaves, walk.frame);
    } while (walk_next(&walk, outline));
    return leaves;
}

static void add_column(struct buffer *out, const struct id_list *leaves, const uint64_t *by_frame) {
    for (size_t i = 0; i < leaves->count; i++)
        buffer_add_varint(out, by_frame[leaves->ids[i]]);
}

static void add_runs(struct buffer *out, const struct id_list *leaves, const struct selection *selection) {
    const struct evidence *evidence = &selection->evidence;
    uint64_t *weights = array_new(selection->node_count, sizeof *weights);
    for (size_t i = 0; weights && i < evidence->run_count; i++) {
        const struct run *run = &evidence->runs[i];
        for (size_t row = 0; row < run->row_count; row++)
            weights[run->rows[row].node] += run->rows[row].weight;
        add_column(out, leaves, weights);
        for (size_t row = 0; row < run->row_count; row++)
            weights[run->rows[row].node] = 0;
    }
    out->failed |= !weights;
    free(weights);
}

static json_t *json_limits(const double limits[SIZE_CLASSES]) {
    json_t *array = json_array();
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        array = json_with_item(array, json_real(limits[i]));
    return array;
}

// As everywhere in the viewer, --negate has swapped the sides already.
static json_t *describe_noise(const struct writing *writing, const struct evidence *evidence) {
    const struct noise *noise = &writing->comparison.noise;
    struct sides sides = writing_sides(writing);
    json_t *runs = json_array();
    for (size_t i = 0; i < evidence->run_count; i++)
        runs = json_with_item(runs, json_pack("{si sf}", "column", evidence->runs[i].side == sides.before,
                                              "scale", evidence->runs[i].scale));
    // clang-format off
    return json_pack("{sb so sf sf so so}",
        "hasCounts", noise->has_counts,
        "runs", runs,
        "sampleRatio", sides.after == AFTER ? noise->sample_ratio : 1 / noise->sample_ratio,
        "leastSpread", noise->least_spread,
        "samplingLimits", json_limits(noise->sampling_limits),
        "spreadLimits", json_limits(noise->spread_limits));
    // clang-format on
}

json_t *store_noise(struct encoder *encoder, size_t metric, const struct writing *writing) {
    const struct stored_metric *stored = &encoder->metrics[metric];
    const struct evidence *evidence = &stored->selection->evidence;
    if (!noise_is_known(&writing->comparison.noise) || stored->is_pooled ||
        stored->outline->frame_count * (SIDES + evidence->run_count) > MOST_CELLS)
        return json_null();
    struct id_list leaves = list_leaves(stored->outline);
    struct buffer bytes = {.failed = leaves.failed};
    if (writing->comparison.noise.has_counts) {
        add_column(&bytes, &leaves, evidence->counts[writing_sides(writing).after]);
        add_column(&bytes, &leaves, evidence->counts[writing_sides(writing).before]);
    }
    add_runs(&bytes, &leaves, stored->selection);
    free(leaves.ids);
    sections_add(&encoder->sections, metric, "noise", &bytes);
    return describe_noise(writing, evidence);
}
