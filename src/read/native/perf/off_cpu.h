// Pairs each switch off a CPU with the thread's return, which gives the time that it was blocked, by stack.
// Switches must come in time order. A thread that was preempted is not blocked.
#ifndef FLAMEC_READ_NATIVE_PERF_OFF_CPU_H
#define FLAMEC_READ_NATIVE_PERF_OFF_CPU_H

#include "base/id_map.h"
#include "read/reader.h"

// What tells of a switch. One switch may be told by all three.
enum switch_source {
    SWITCH_TRACEPOINT = 1 << 0, // a sample of sched:sched_switch: a stack, and the thread's state
    SWITCH_COUNTER = 1 << 1,    // a sample of context-switches: a stack
    SWITCH_RECORD = 1 << 2      // PERF_RECORD_SWITCH or _SWITCH_CPU_WIDE: whether it was preempted
};

struct switch_out {
    enum switch_source source;
    uint64_t tid;
    int64_t time;
    uint32_t node; // ROOT if there is no stack
    uint32_t labels;
    uint64_t place;
    bool is_not_blocked; // known to be preempted, or to exit
};

// Starts zeroed, and serves one reading.
struct off_cpu {
    struct id_map threads; // from a tid to its place in `absences`
    struct absence *absences;
    size_t capacity;
    bool has_series;
    uint32_t series;
    uint64_t paired, unpaired, without_stack;
};

void off_cpu_switch_out(struct off_cpu *off_cpu, struct reading *reading, struct switch_out out);
void off_cpu_switch_in(struct off_cpu *off_cpu, struct reading *reading, uint64_t tid, int64_t time);

// Frees the pairing, and keeps its metric if the switches were complete enough and perf gave no off-CPU
// samples of its own. If --event asks for off-cpu and there is none, this fails the reading with how to
// record it.
void off_cpu_finish(struct off_cpu *off_cpu, struct reading *reading, bool has_off_cpu_event);

#endif
