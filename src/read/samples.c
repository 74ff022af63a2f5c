// The short ways from a reading to its builder. reader.h describes them.
#include "profile/waits.h"
#include "read/reader.h"

struct metric reading_plain_metric(const struct reading *reading) {
    return (struct metric){.unit = reading->options->unit ? reading->options->unit : "samples"};
}

uint32_t reading_take_frames(struct reading *reading) {
    uint32_t node = ROOT;
    if (reading->frames.count > MAX_STACK_DEPTH)
        reading_fail(reading, TOO_DEEP);
    else
        node = builder_descend_leaf_first(reading->builder, ROOT, &reading->frames);
    reading->frames.count = 0;
    return node;
}

void reading_add_frames(struct reading *reading, uint32_t series, struct sample sample) {
    // The frames of a sample that will be dropped need no nodes. Its time still counts for the span.
    if (!builder_wants(reading->builder, series))
        reading->frames.count = 0;
    sample.node = reading_take_frames(reading);
    builder_sample(reading->builder, series, sample);
}

void reading_add_thread_sample(struct reading *reading, uint32_t cpu, uint32_t wall, struct sample sample,
                               bool is_running) {
    const struct profile *profile = &reading->builder->profile;
    struct span leaf = name_shown(&profile->names, profile->tree.nodes[sample.node].name);
    builder_sample(reading->builder, wall, sample);
    if (is_running && !is_wait(leaf, WAITS_OF_THREAD_SAMPLERS))
        builder_sample(reading->builder, cpu, sample);
    else
        builder_waiting(reading->builder, cpu, sample.weight);
}
