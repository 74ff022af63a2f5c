#include "read/native/perfdata/batch.h"

#include "read/native/perf/perf_events.h"

enum { MOST_ENTRIES = 1 << 13, MOST_FRAMES = 1 << 19 };

void batch_destroy(struct batch *batch) {
    naming_destroy(&batch->naming);
    free(batch->filling.entries);
    free(batch->filling.frames.ids);
    free(batch->leaving.entries);
    free(batch->leaving.frames.ids);
}

static void hand_over(struct batch *batch, const struct entry *entry, uint32_t node, uint64_t place) {
    struct reading *reading = batch->naming.reading;
    struct sample sample = {.node = node,
                            .labels = entry->labels,
                            .weight = entry->weight,
                            .count = 1,
                            .has_time = entry->has_time,
                            .time = (int64_t)entry->time,
                            .place = place};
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

static void *hand_over_load(void *context) {
    struct batch *batch = context;
    const struct load load = batch->leaving; // a copy, since the other thread writes next to it
    size_t first_frame = 0;
    for (const struct entry *entry = load.entries; entry < load.entries + load.count; entry++) {
        uint32_t node = ROOT;
        if (entry->frame_count)
            node = naming_node(&batch->naming, &load.frames.ids[first_frame], entry->frame_count);
        hand_over(batch, entry, node, batch->place + (uint64_t)(entry - load.entries));
        first_frame += entry->frame_count;
    }
    batch->place += load.count;
    return NULL;
}

void batch_wait(struct batch *batch) {
    if (batch->has_thread)
        pthread_join(batch->thread, NULL);
    batch->has_thread = false;
}

static void flush(struct batch *batch, bool may_use_thread) {
    batch_wait(batch);
    struct load full = batch->filling;
    batch->filling = batch->leaving;
    batch->filling.count = batch->filling.frames.count = 0;
    batch->leaving = full;
    batch->failed = batch->failed || full.frames.failed || !naming_catch_up(&batch->naming);
    if (batch->failed || full.count == 0)
        return;
    batch->has_thread = may_use_thread && parallel_start(&batch->thread, hand_over_load, batch);
    if (!batch->has_thread)
        hand_over_load(batch);
}

void batch_add(struct batch *batch, const struct entry *entry) {
    struct load *load = &batch->filling;
    if (ARRAY_RESERVE(load->entries, load->capacity, load->count + 1))
        load->entries[load->count++] = *entry;
    else
        batch->failed = true;
    if (load->count == MOST_ENTRIES || load->frames.count >= MOST_FRAMES)
        flush(batch, batch->may_use_threads);
}

void batch_finish(struct batch *batch) {
    flush(batch, false);
}
