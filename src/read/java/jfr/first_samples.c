#include "read/java/jfr/first_samples.h"

void jfr_first_samples_offer(struct jfr_first_samples *firsts, struct builder *builder, uint32_t series,
                             uint64_t thread, struct sample sample) {
    struct sample *earliest = jfr_held_find(&firsts->held, thread);
    if (!earliest) {
        jfr_hold_by_key(&firsts->held, builder, series, thread, sample);
        return;
    }
    struct sample later = sample;
    if (sample.time < earliest->time) {
        later = *earliest;
        *earliest = sample;
    }
    firsts->has_later = true;
    if (later.weight > firsts->heaviest_later)
        firsts->heaviest_later = later.weight;
    builder_sample(builder, series, later);
}

void jfr_first_samples_release(struct jfr_first_samples *firsts, struct builder *builder) {
    uint64_t excess = 0;
    for (size_t i = 0; firsts->has_later && i < firsts->held.count; i++) {
        struct sample *sample = &firsts->held.samples[i];
        if (sample->weight > firsts->heaviest_later) {
            excess = saturating_add(excess, sample->weight - firsts->heaviest_later);
            sample->weight = firsts->heaviest_later;
        }
    }
    if (excess)
        jfr_note_amount(builder, firsts->held.series,
                        "Each thread's first sample counts from before the recording, so ", excess,
                        " bytes are left out.");
    jfr_release(&firsts->held, builder);
    *firsts = (struct jfr_first_samples){0};
}
