#include "read/java/jfr/held.h"

void jfr_hold(struct jfr_held *held, struct builder *builder, uint32_t series, struct sample sample) {
    held->series = series;
    if (ARRAY_RESERVE(held->samples, held->capacity, held->count + 1))
        held->samples[held->count++] = sample;
    else
        builder_fail(builder, OUT_OF_MEMORY);
}

void jfr_hold_by_key(struct jfr_held *held, struct builder *builder, uint32_t series, uint64_t key,
                     struct sample sample) {
    size_t place = held->count;
    jfr_hold(held, builder, series, sample);
    if (held->count > place && !id_map_insert(&held->places, key, place))
        builder_fail(builder, OUT_OF_MEMORY);
}

void jfr_release(struct jfr_held *held, struct builder *builder) {
    for (size_t i = 0; i < held->count; i++)
        if (held->samples[i].count > 0)
            builder_sample(builder, held->series, held->samples[i]);
    free(held->samples);
    id_map_destroy(&held->places);
    *held = (struct jfr_held){0};
}

void jfr_restate(struct builder *builder, uint32_t series, struct metric caveats) {
    struct metric metric = builder_stated(builder, series);
    metric.is_estimate = caveats.is_estimate;
    metric.is_throttled = caveats.is_throttled;
    metric.lost_samples = caveats.lost_samples;
    builder_restate(builder, series, &metric);
}

void jfr_note_amount(struct builder *builder, uint32_t series, const char *before, uint64_t amount,
                     const char *after) {
    struct buffer note = {0};
    buffer_add_string(&note, before);
    buffer_add_grouped(&note, amount, 0);
    buffer_add_string(&note, after);
    if (note.failed)
        builder_fail(builder, OUT_OF_MEMORY);
    builder_metric_note(builder, series, buffer_span(&note));
    buffer_destroy(&note);
}
