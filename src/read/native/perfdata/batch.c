#include "read/native/perfdata/batch.h"

#include "read/native/perf/perf_events.h"

enum { MOST_ENTRIES = 1 << 15, MOST_FRAMES = 1 << 20 };

void batch_destroy(struct batch *batch) {
    naming_destroy(&batch->naming);
    free(batch->entries);
    free(batch->frames.ids);
}

void batch_add(struct batch *batch, const struct entry *entry) {
    if (ARRAY_RESERVE(batch->entries, batch->capacity, batch->count + 1))
        batch->entries[batch->count++] = *entry;
    else
        batch->failed = true;
    if (batch->count == MOST_ENTRIES || batch->frames.count >= MOST_FRAMES)
        batch_flush(batch);
}

static void hand_over(struct batch *batch, const struct entry *entry, uint32_t node) {
    struct reading *reading = batch->naming.reading;
    struct sample sample = {.node = node,
                            .labels = entry->labels,
                            .weight = entry->weight,
                            .count = 1,
                            .has_time = entry->has_time,
                            .time = (int64_t)entry->time,
                            .place = batch->place++};
    if (entry->leaving_tid != UNKNOWN_TASK)
        off_cpu_switch_out(&batch->off_cpu, reading,
                           (struct switch_out){entry->switch_source, entry->leaving_tid, sample.time, node,
                                               entry->labels, sample.place, entry->is_not_blocked});
    if (entry->coming_tid != UNKNOWN_TASK)
        off_cpu_switch_in(&batch->off_cpu, reading, entry->coming_tid, sample.time);
    if (entry->is_off_cpu)
        perf_place_off_cpu_sample(&sample);
    if (entry->series != NO_ITEM)
        builder_sample(reading->builder, entry->series, sample);
}

void batch_flush(struct batch *batch) {
    batch->failed = batch->failed || batch->frames.failed || !naming_catch_up(&batch->naming);
    size_t first_frame = 0;
    for (size_t i = 0; i < batch->count && !batch->failed; i++) {
        const struct entry *entry = &batch->entries[i];
        uint32_t node = ROOT;
        if (entry->frame_count)
            node = naming_node(&batch->naming, &batch->frames.ids[first_frame], entry->frame_count);
        hand_over(batch, entry, node);
        first_frame += entry->frame_count;
    }
    batch->count = batch->frames.count = 0;
}
