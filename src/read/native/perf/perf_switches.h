// Finds the context switches in `perf script` output.
#ifndef FLAMEC_READ_NATIVE_PERF_SWITCHES_H
#define FLAMEC_READ_NATIVE_PERF_SWITCHES_H

#include "read/native/perf/off_cpu.h"
#include "read/native/perf/perf_header.h"

// Whether the text holds something that tells when a thread came back on a CPU.
bool perf_has_switches(struct span head);

// Passes on the switch that a header tells of, if any. The sample has its stack, labels and place.
void perf_take_switch(struct off_cpu *off_cpu, struct reading *reading, const struct perf_header *header,
                      const struct sample *sample);

#endif
