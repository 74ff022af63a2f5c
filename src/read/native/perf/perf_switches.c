// After the task and the time, a switch is one of:
//
//     sched:sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=b next_pid=8 ...
//     sched:sched_switch: a:7 [120] S ==> b:8 [120]
//     1 context-switches:
//     PERF_RECORD_SWITCH OUT preempt
//     PERF_RECORD_SWITCH_CPU_WIDE IN  prev pid/tid: 7/7
#include "read/native/perf/perf_switches.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/perf_events.h"

#define TRACEPOINT "sched:sched_switch"
#define RECORD "PERF_RECORD_SWITCH"

bool perf_has_switches(struct span head) {
    return span_has(head, TRACEPOINT) || span_has(head, RECORD);
}

// Reads the id from one side of the arrow, in either spelling.
static bool parse_tid(struct span side, const char *key, uint64_t *tid) {
    size_t at = span_find_last(side, key);
    if (at != NOT_FOUND) {
        struct span value = span_from(side, at + strlen(key));
        return integer_parse(span_take(&value, is_digit), tid);
    }
    struct span task = span_head(side, span_find_last(side, " ["));
    return integer_parse(span_take_last(&task, is_digit), tid) && span_ends(task, ":");
}

static void take_tracepoint(struct off_cpu *off_cpu, struct reading *reading, struct span data,
                            struct switch_out out) {
    size_t arrow = span_find(data, " ==> ");
    struct span leaving = span_head(data, arrow), coming = span_from(data, arrow);
    struct span rest = leaving, state = take_last_column(&rest).text;
    span_skip(&state, "prev_state=");
    out.source = SWITCH_TRACEPOINT;
    // Running, or dead.
    out.is_not_blocked = span_starts(state, "R") || span_starts(state, "X") || span_starts(state, "Z");
    off_cpu_switch_out(off_cpu, reading, out);
    // In a container the tracepoint has the host's ids, which match no header's.
    uint64_t previous, next;
    if (parse_tid(leaving, " prev_pid=", &previous) && previous == out.tid &&
        parse_tid(coming, " next_pid=", &next))
        off_cpu_switch_in(off_cpu, reading, next, out.time);
}

static void take_record(struct off_cpu *off_cpu, struct reading *reading, struct span text,
                        struct switch_out out) {
    if (!span_starts(take_column(&text).text, RECORD))
        return;
    if (span_is(take_column(&text).text, "IN")) {
        off_cpu_switch_in(off_cpu, reading, out.tid, out.time);
        return;
    }
    out.source = SWITCH_RECORD;
    out.is_not_blocked = span_is(take_column(&text).text, "preempt");
    off_cpu_switch_out(off_cpu, reading, out);
}

void perf_take_switch(struct off_cpu *off_cpu, struct reading *reading, const struct perf_header *header,
                      const struct sample *sample) {
    struct switch_out out = {.source = SWITCH_COUNTER,
                             .time = header->time,
                             .node = sample->node,
                             .labels = sample->labels,
                             .place = sample->place};
    if (!header->has_time)
        return;
    bool has_tid = integer_parse(header->tid, &out.tid);
    if (span_is(header->event, TRACEPOINT)) {
        // A thread that exits has lost its id in the header, but the one that follows it still comes back.
        if (has_tid ||
            parse_tid(span_head(header->rest, span_find(header->rest, " ==> ")), " prev_pid=", &out.tid))
            take_tracepoint(off_cpu, reading, header->rest, out);
    } else if (has_tid && header->is_side_record) {
        take_record(off_cpu, reading, header->rest, out);
    } else if (has_tid && perf_event_is_context_switch(header->event)) {
        off_cpu_switch_out(off_cpu, reading, out);
    }
}
