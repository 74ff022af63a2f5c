#include "read/native/perf/off_cpu.h"

#include "read/native/perf/perf_events.h"

#include <inttypes.h>

enum { IDLE_TID = 0 };

// A thread's time away from the CPU.
struct absence {
    unsigned sources; // those that have told of it; none while the thread runs
    struct switch_out out;
};

// Returns NULL when memory has run out.
static struct absence *absence_of(struct off_cpu *off_cpu, uint64_t tid) {
    size_t count = off_cpu->threads.count;
    if (!ARRAY_RESERVE(off_cpu->absences, off_cpu->capacity, count + 1))
        return NULL;
    off_cpu->absences[count].sources = 0;
    const struct id_map_entry *entry = id_map_insert(&off_cpu->threads, tid, count);
    return entry ? &off_cpu->absences[entry->value] : NULL;
}

void off_cpu_switch_out(struct off_cpu *off_cpu, struct reading *reading, struct switch_out out) {
    if (out.tid == IDLE_TID)
        return;
    struct absence *absence = absence_of(off_cpu, out.tid);
    if (!absence) {
        builder_fail(reading->builder, OUT_OF_MEMORY);
        return;
    }
    // A source tells of each switch once, so this is a later switch, and the return between was not recorded.
    if (absence->sources & out.source) {
        off_cpu->unpaired += !absence->out.is_not_blocked;
        absence->sources = 0;
    }
    if (absence->sources == 0)
        absence->out = out;
    else if (absence->out.node == ROOT)
        absence->out.node = out.node;
    absence->out.is_not_blocked |= out.is_not_blocked;
    absence->sources |= out.source;
}

static uint32_t series_of(struct off_cpu *off_cpu, struct reading *reading) {
    static const struct metric metric = {.name = PERF_OFF_CPU,
                                         .title = "off-CPU time",
                                         .unit = "ns",
                                         .count_unit = "waits",
                                         .count_title = "waits",
                                         .rank = UINT64_MAX};
    if (!off_cpu->has_series)
        off_cpu->series = builder_metric(reading->builder, &metric);
    off_cpu->has_series = true;
    return off_cpu->series;
}

void off_cpu_switch_in(struct off_cpu *off_cpu, struct reading *reading, uint64_t tid, int64_t time) {
    const struct id_map_entry *entry = id_map_find(&off_cpu->threads, tid);
    struct absence *absence = entry ? &off_cpu->absences[entry->value] : NULL;
    if (!absence || absence->sources == 0)
        return;
    absence->sources = 0;
    const struct switch_out *out = &absence->out;
    if (out->is_not_blocked || time < out->time)
        return;
    uint64_t duration = (uint64_t)time - (uint64_t)out->time;
    off_cpu->paired++;
    off_cpu->without_stack += out->node == ROOT;
    builder_sample(reading->builder, series_of(off_cpu, reading),
                   (struct sample){.node = out->node,
                                   .labels = out->labels,
                                   .weight = duration,
                                   .count = 1,
                                   .has_time = true,
                                   .time = out->time,
                                   .duration = duration,
                                   .place = out->place});
}

static void note_gaps(const struct off_cpu *off_cpu, struct reading *reading) {
    struct buffer *note = buffer_clear(&reading->scratch);
    if (off_cpu->unpaired) {
        buffer_printf(note, "%" PRIu64 " of %" PRIu64 " waits are left out, as their end was not recorded.",
                      off_cpu->unpaired, off_cpu->unpaired + off_cpu->paired);
        builder_metric_note(reading->builder, off_cpu->series, buffer_span(note));
    }
    if (off_cpu->without_stack > off_cpu->paired / 2)
        builder_metric_note(reading->builder, off_cpu->series,
                            SPAN("Most waits have no stack; record with -e context-switches/period=1/ -g."));
}

void off_cpu_finish(struct off_cpu *off_cpu, struct reading *reading, bool has_off_cpu_event) {
    // One process's sched_switch shows a return only when one of its own threads hands over, and a graph of
    // those few would mislead.
    enum { PAIRS_FOR_EACH_GAP = 10 };
    bool is_complete = off_cpu->paired && off_cpu->unpaired <= off_cpu->paired / PAIRS_FOR_EACH_GAP;
    if (is_complete && !has_off_cpu_event)
        note_gaps(off_cpu, reading);
    else if (off_cpu->has_series)
        builder_withdraw(reading->builder, off_cpu->series);

    const char *asked = reading->builder->wants.metric;
    if (asked && strcmp(asked, PERF_OFF_CPU) == 0 && !is_complete && !has_off_cpu_event)
        reading_fail(reading,
                     "there is no off-CPU time, as %s; record with: perf record -g -e "
                     "context-switches/period=1/ --switch-events",
                     off_cpu->unpaired ? "nothing shows when threads came back on a CPU"
                                       : "no thread is seen to block and come back");
    id_map_destroy(&off_cpu->threads);
    free(off_cpu->absences);
}
