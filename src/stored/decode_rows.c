// A metric's weights: by leaf, or in rows.
#include "stored/decoder.h"

struct row_decoding {
    struct decoder *decoder;
    const struct decoded_metric *metric;
    const uint32_t *nodes; // by frame
    struct cursor sections[ROW_SECTION_COUNT];
    bool is_there[ROW_SECTION_COUNT];
    int64_t last_leaf, last_bucket;
};

void add_to_sides(struct decoder *decoder, const struct decoded_metric *metric, struct sample sample,
                  const uint64_t weights[SIDES]) {
    for (unsigned column = 0; column < SIDES && column < metric->head->column_count; column++) {
        sample.weight = weights[column];
        if (metric->head->sample_time) {
            sample.count = sample.weight;
            sample.weight = saturating_multiply(sample.count, metric->head->sample_time);
        }
        builder_sample(decoder->builder, metric->series[column], sample);
    }
}

// A section that is absent holds zeros.
static uint64_t next_number(struct row_decoding *decoding, enum row_section section) {
    return decoding->is_there[section] ? cursor_varint(&decoding->sections[section]) : 0;
}

static int64_t next_step(struct row_decoding *decoding, enum row_section section, int64_t *last) {
    return decoding->is_there[section] ? cursor_step(&decoding->sections[section], last) : 0;
}

static void take_weights(struct row_decoding *decoding, uint64_t grain, uint64_t weights[SIDES]) {
    for (unsigned column = 0; column < decoding->metric->head->column_count; column++)
        weights[column] = saturating_multiply(next_number(decoding, WEIGHTS), grain);
}

static void decode_leaf_weights(struct row_decoding *decoding) {
    const struct id_list *leaves = &decoding->metric->tree.leaves;
    decoding->is_there[WEIGHTS] = true;
    for (size_t leaf = 0; leaf < leaves->count; leaf++) {
        uint64_t weights[SIDES] = {0, 0};
        take_weights(decoding, 1, weights);
        add_to_sides(decoding->decoder, decoding->metric,
                     (struct sample){.node = decoding->nodes[leaves->ids[leaf]]}, weights);
    }
}

static bool take_time(struct row_decoding *decoding, struct sample *sample) {
    const struct row_layout *layout = &decoding->metric->head->rows;
    int64_t origin = decoding->decoder->head.span.start + layout->origin;
    int64_t bucket = next_step(decoding, TIMES, &decoding->last_bucket);
    sample->has_time = true;
    sample->duration = next_number(decoding, DURATIONS);
    uint64_t offset = sample->duration ? next_number(decoding, DURATIONS) : 0;
    return !__builtin_mul_overflow(bucket, layout->bucket, &sample->time) &&
           !__builtin_add_overflow(sample->time, origin, &sample->time) &&
           !__builtin_add_overflow(sample->time, offset, &sample->time);
}

// Returns the section that is damaged, or ROW_SECTION_COUNT.
static enum row_section decode_row(struct row_decoding *decoding, uint64_t row) {
    const struct decoded_metric *metric = decoding->metric;
    const struct row_layout *layout = &metric->head->rows;
    uint64_t leaf = (uint64_t)next_step(decoding, LEAVES, &decoding->last_leaf),
             set = next_number(decoding, LABELS);
    if (leaf >= metric->tree.leaves.count)
        return LEAVES;
    if (set >= decoding->decoder->sets.count)
        return LABELS;
    struct sample sample = {.node = decoding->nodes[metric->tree.leaves.ids[leaf]],
                            .labels = decoding->decoder->sets.ids[set],
                            .count = next_number(decoding, COUNTS),
                            .place = row};
    if (layout->timed && !take_time(decoding, &sample))
        return TIMES;
    uint64_t weights[SIDES] = {saturating_multiply(sample.count, layout->period), 0};
    if (!layout->period)
        take_weights(decoding, layout->grain, weights);
    // No row is empty, which also bounds the work by the bytes that are there.
    if (!weights[AFTER] && !weights[BEFORE] && !sample.count)
        return layout->period ? COUNTS : WEIGHTS;
    add_to_sides(decoding->decoder, metric, sample, weights);
    return ROW_SECTION_COUNT;
}

static bool decode_sections(struct row_decoding *decoding) {
    uint64_t row_count = decoding->metric->head->rows.count;
    enum row_section damaged = ROW_SECTION_COUNT;
    if (row_count == 0)
        decode_leaf_weights(decoding);
    for (uint64_t row = 0; row < row_count && damaged == ROW_SECTION_COUNT; row++)
        damaged = decode_row(decoding, row);
    for (enum row_section section = 0; section < ROW_SECTION_COUNT && damaged == ROW_SECTION_COUNT; section++)
        if (decoding->sections[section].overrun || cursor_left(&decoding->sections[section]))
            damaged = section;
    return damaged == ROW_SECTION_COUNT || fail_damaged(decoding->decoder, row_section_name(damaged));
}

bool decode_rows(struct decoder *decoder, const struct decoded_metric *metric) {
    struct buffer bytes[ROW_SECTION_COUNT] = {{0}};
    uint32_t *nodes = add_frames(decoder, &metric->tree);
    struct row_decoding decoding = {.decoder = decoder, .metric = metric, .nodes = nodes};
    bool decoded = nodes || report_fail(decoder->report, OUT_OF_MEMORY);
    for (enum row_section section = 0; decoded && section < ROW_SECTION_COUNT; section++) {
        decoded = section_unpack(&decoder->sections, metric->number, row_section_name(section),
                                 &bytes[section], decoder->report);
        decoding.sections[section] = cursor_over(buffer_span(&bytes[section]));
        decoding.is_there[section] = bytes[section].length > 0;
    }
    decoded = decoded && nodes && decode_sections(&decoding);
    for (enum row_section section = 0; section < ROW_SECTION_COUNT; section++)
        buffer_destroy(&bytes[section]);
    free(nodes);
    return decoded;
}
