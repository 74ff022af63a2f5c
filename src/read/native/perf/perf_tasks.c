#include "read/native/perf/perf_tasks.h"

void perf_tasks_destroy(struct perf_tasks *tasks) {
    dictionary_destroy(&tasks->known);
    buffer_destroy(&tasks->key);
}

static uint32_t make_labels(struct reading *reading, struct perf_task task) {
    struct buffer *names = buffer_clear(&reading->scratch);
    buffer_add(names, task.comm);
    buffer_add(names, task.process);
    for (size_t i = 0; i < names->length; i++)
        if (names->data[i] == ' ')
            names->data[i] = '_';
    struct label labels[] = {{SPAN(LABEL_THREAD), span_head(buffer_span(names), task.comm.length), true},
                             {SPAN(LABEL_PROCESS), span_from(buffer_span(names), task.comm.length), false},
                             {SPAN(LABEL_PID), task.pid, false},
                             {SPAN(LABEL_TID), task.tid, false}};
    return builder_labels(reading->builder, labels, COUNT_OF(labels));
}

uint32_t perf_task_labels(struct perf_tasks *tasks, struct reading *reading, struct perf_task task) {
    const struct span parts[] = {task.comm, task.pid, task.tid, task.process};
    struct buffer *key = buffer_clear(&tasks->key);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add(key, parts[i]);
        buffer_add_byte(key, '\n');
    }
    uint32_t labels = dictionary_value(&tasks->known, buffer_span(key));
    if (labels == NO_ITEM) {
        labels = make_labels(reading, task);
        dictionary_add(&tasks->known, buffer_span(key), labels);
    }
    if (key->failed)
        builder_fail(reading->builder, OUT_OF_MEMORY);
    return labels;
}
