// The two metrics of a format that samples threads whether they run or wait.
#ifndef FLAMEC_READ_THREAD_SERIES_H
#define FLAMEC_READ_THREAD_SERIES_H

#include "read/reader.h"

struct thread_series {
    uint32_t cpu, wall;
};

static inline struct thread_series declare_thread_series(struct reading *reading) {
    struct metric cpu = {
        .name = "cpu", .title = "running threads", .unit = "samples", .count_unit = "samples"};
    struct metric wall = {
        .name = "wall", .title = "all threads", .unit = "samples", .count_unit = "samples", .rank = 1};
    uint32_t first = builder_metric(reading->builder, &cpu);
    return (struct thread_series){first, builder_metric(reading->builder, &wall)};
}

#endif
