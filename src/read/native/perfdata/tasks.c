// Exits are ignored: a thread is sampled for a while after it has reported one. Its entry serves the next
// thread with its id.
#include "read/native/perfdata/tasks.h"

#include "read/native/perfdata/sample.h"

#include <stdio.h>

static void replace_spaces(struct tasks *tasks, struct process *process, struct space *space,
                           struct space *former) {
    space_release(process->space);
    space_release(process->former_space);
    *process = (struct process){space, former, ++tasks->last_version};
}

void tasks_destroy(struct tasks *tasks) {
    for (size_t i = 0; i < tasks->by_pid.count; i++)
        replace_spaces(tasks, &tasks->processes[i], NULL, NULL);
    space_release(tasks->kernel.space);
    free(tasks->items);
    free(tasks->processes);
    id_map_destroy(&tasks->by_tid);
    id_map_destroy(&tasks->by_pid);
}

// Returns the process's index, or NO_ITEM when memory has run out.
static uint32_t get_process(struct tasks *tasks, uint32_t pid) {
    size_t count = tasks->by_pid.count;
    const struct id_map_entry *entry = ARRAY_RESERVE(tasks->processes, tasks->process_capacity, count + 1)
                                           ? id_map_insert(&tasks->by_pid, pid, count)
                                           : NULL;
    if (!entry)
        return NO_ITEM;
    if (entry->value == count)
        tasks->processes[count] = (struct process){.version = ++tasks->last_version};
    return (uint32_t)entry->value;
}

static void set_comm(struct task *task, struct span comm) {
    snprintf(task->comm, sizeof task->comm, "%.*s", SPAN_ARG(comm));
    task->is_named = true;
    task->labels = NO_ITEM;
}

// These are perf's names for the idle task, and for a thread that has told none.
static void forget_comm(struct task *task) {
    if (task->tid == 0)
        snprintf(task->comm, sizeof task->comm, "swapper");
    else
        snprintf(task->comm, sizeof task->comm, ":%d", (int)task->tid);
    task->is_named = false;
    task->labels = NO_ITEM;
}

struct task *tasks_find(const struct tasks *tasks, uint32_t tid) {
    const struct id_map_entry *entry = id_map_find(&tasks->by_tid, tid);
    return entry ? &tasks->items[entry->value] : NULL;
}

struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid) {
    struct task *task = tasks_find(tasks, tid);
    if (task && (task->pid == pid || pid == UNKNOWN_TASK))
        return task;
    uint32_t process = get_process(tasks, pid);
    size_t count = tasks->by_tid.count;
    if (process == NO_ITEM || (!task && !(ARRAY_RESERVE(tasks->items, tasks->capacity, count + 1) &&
                                          id_map_insert(&tasks->by_tid, tid, count)))) {
        tasks->failed = true;
        return NULL;
    }
    if (!task) {
        task = &tasks->items[count];
        task->tid = tid;
        forget_comm(task);
    }
    task->pid = pid;
    task->process = process;
    task->labels = NO_ITEM;
    return task;
}

void tasks_rename(struct tasks *tasks, uint32_t pid, uint32_t tid, struct span comm, bool is_exec) {
    struct task *task = tasks_get(tasks, pid, tid);
    if (!task)
        return;
    set_comm(task, comm);
    struct process *process = tasks_process(tasks, task);
    if (is_exec)
        replace_spaces(tasks, process, NULL, space_share(process->space));
}

void tasks_fork(struct tasks *tasks, uint32_t pid, uint32_t tid, uint32_t parent_pid, uint32_t parent_tid,
                bool inherits_code) {
    const struct task *found = tasks_get(tasks, parent_pid, parent_tid);
    if (!found)
        return;
    struct task parent = *found, *child = tasks_get(tasks, pid, tid);
    if (!child)
        return;
    if (parent.is_named)
        set_comm(child, span_of(parent.comm));
    else
        forget_comm(child);
    if (pid == tid && child->process != parent.process) {
        struct space *space = inherits_code ? space_share(tasks_process(tasks, &parent)->space) : NULL;
        replace_spaces(tasks, tasks_process(tasks, child), space, NULL);
    }
}

void tasks_map(struct tasks *tasks, struct process *process, struct mapping mapping) {
    tasks->failed |= !space_map(&process->space, mapping);
    process->version = ++tasks->last_version;
}

void tasks_end_exec(struct tasks *tasks, struct process *process) {
    if (process->former_space)
        replace_spaces(tasks, process, space_share(process->space), NULL);
}

const struct mapping *process_find(const struct process *process, uint64_t address) {
    const struct mapping *mapping = space_find(process->space, address);
    return mapping ? mapping : space_find(process->former_space, address);
}
