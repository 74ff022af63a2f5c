// The labels of perf's tasks, for its text and for perf.data alike.
#ifndef FLAMEC_READ_NATIVE_PERF_TASKS_H
#define FLAMEC_READ_NATIVE_PERF_TASKS_H

#include "read/reader.h"

// As perf prints them. Any may be empty.
struct perf_task {
    struct span comm, pid, tid;
    struct span process; // the comm of the thread whose tid is this pid
};

// Starts zeroed, and serves one reading.
struct perf_tasks {
    struct dictionary known; // the value is the task's labels
    struct buffer key;
};

void perf_tasks_destroy(struct perf_tasks *tasks);

// Returns the task's labels. Its name, with _ for spaces, is a root.
uint32_t perf_task_labels(struct perf_tasks *tasks, struct reading *reading, struct perf_task task);

#endif
