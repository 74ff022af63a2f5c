// The threads and processes of the recorded machine, as they are at the time of the record in hand.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_TASKS_H
#define FLAMEC_READ_NATIVE_PERFDATA_TASKS_H

#include "base/id_map.h"
#include "base/span.h"
#include "read/native/perfdata/space.h"

enum { LONGEST_COMM = 63 }; // the kernel's limit is 15, and other recorders write longer ones

struct process {
    struct space *space;
    // The space before an exec. Until the new program runs, the kernel reports where the old one made the
    // call.
    struct space *former_space;
    uint64_t version; // another for each process, and after each change to its spaces
};

struct task {
    uint32_t pid, tid;
    char comm[LONGEST_COMM + 1];
    bool is_named;
    uint32_t process; // an index
    uint32_t labels;  // the user's to keep; NO_ITEM again whenever the name changes
};

// Starts zeroed.
struct tasks {
    struct task *items;
    size_t capacity;
    struct id_map by_tid; // in step with `items`
    struct process *processes;
    size_t process_capacity;
    struct id_map by_pid; // in step with `processes`
    struct process kernel;
    uint64_t last_version;
    bool failed; // memory ran out
};

void tasks_destroy(struct tasks *tasks);

// Returns the thread, which is added if it is new, or NULL when memory has run out. It is valid until the
// next call.
struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid);

// Returns the thread or NULL, and adds none.
struct task *tasks_find(const struct tasks *tasks, uint32_t tid);

static inline struct process *tasks_process(const struct tasks *tasks, const struct task *task) {
    return &tasks->processes[task->process];
}

void tasks_rename(struct tasks *tasks, uint32_t pid, uint32_t tid, struct span comm, bool is_exec);

// `inherits_code` is false for the forks that perf makes up for processes that were running already.
void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t tid, uint32_t parent_pid, uint32_t parent_tid,
                bool inherits_code);

void tasks_map(struct tasks *tasks, struct process *process, struct mapping mapping);

// States that a process runs its own code, so that an exec is over.
void tasks_end_exec(struct tasks *tasks, struct process *process);

const struct mapping *process_find(const struct process *process, uint64_t address);

#endif
