#include "read/native/perfdata/replay.h"

#include "read/native/perf/perf_events.h"
#include "read/native/perfdata/stacks.h"

#include <stdio.h>

// Older headers lack these.
enum { MISC_FORK_IS_MADE_UP = 1 << 13, MISC_PREEMPTED = 1 << 14, MISC_DROPPED_BY_FILTER = 1 << 15 };

struct replay *replay_new(struct reading *reading, struct header *header, struct symbols *symbols) {
    struct replay *replay = calloc(1, sizeof *replay);
    if (!replay)
        return NULL;
    replay->reading = reading;
    replay->header = header;
    replay->modules = (struct modules){.symbols = symbols, .header = header};
    modules_init(&replay->modules);
    replay->tasks.kernel.version = ++replay->tasks.last_version;
    replay->locations.modules = &replay->modules;
    replay->locations.tells_addresses_apart = reading->options->addrs;
    replay->batch.may_use_threads = parallel_jobs(reading->options->jobs) > 1;
    replay->batch.naming.reading = reading;
    replay->batch.naming.locations = &replay->locations;
    return replay;
}

void replay_free(struct replay *replay) {
    if (!replay)
        return;
    batch_destroy(&replay->batch);
    locations_destroy(&replay->locations);
    modules_destroy(&replay->modules);
    tasks_destroy(&replay->tasks);
    perf_tasks_destroy(&replay->labels);
    id_map_destroy(&replay->counters);
    free(replay);
}

bool replay_failed(const struct replay *replay) {
    return replay->tasks.failed || replay->modules.failed || replay->locations.failed ||
           replay->batch.failed || replay->counters.failed || symbols_failed(replay->modules.symbols);
}

// ---- Samples

static uint32_t labels_of(struct replay *replay, struct task *task) {
    if (task->labels != NO_ITEM)
        return task->labels;
    batch_wait(&replay->batch);
    char pid[16], tid[16];
    snprintf(pid, sizeof pid, "%d", (int)task->pid);
    snprintf(tid, sizeof tid, "%d", (int)task->tid);
    const struct task *leader = tasks_find(&replay->tasks, task->pid);
    struct perf_task printed = {span_of(task->comm), span_of(pid), span_of(tid),
                                span_of(leader ? leader->comm : "")};
    return task->labels = perf_task_labels(&replay->labels, replay->reading, printed);
}

// A new metric may take the place of the main one. The answers are kept, because to read the builder for each
// sample would slow the thread that writes to it.
static void ask_what_is_wanted(struct replay *replay) {
    const struct events *events = &replay->header->events;
    for (struct event *event = events->items; event < events->items + events->count; event++)
        event->is_wanted =
            event->use != EVENT_UNSEEN && builder_wants(replay->reading->builder, event->series);
}

static void declare(struct replay *replay, struct event *event) {
    const struct perf_event_attr *attributes = &event->attributes;
    batch_wait(&replay->batch);
    struct span name = event_name(event);
    replay->header->failed |= event->name.failed;
    // `perf script` counts a tracepoint's samples, whatever period the tracepoint itself gives them.
    event->has_period =
        attributes->type != PERF_TYPE_TRACEPOINT || attributes->freq || attributes->sample_period > 1;
    event->series = perf_event_series(replay->reading,
                                      (struct perf_event){name, event->has_period, replay->sample_count});
    event->architecture = header_architecture(replay->header, event);
    const flamec_read_options *options = replay->reading->options;
    event->wants_inlines = !options->no_inline && (options->inlines || event_needs_unwinding(event));
    event->use = EVENT_PLAIN;
    if (perf_event_is_off_cpu(name))
        event->use = EVENT_OFF_CPU;
    else if (perf_event_is_context_switch(name))
        event->use = EVENT_SWITCH_COUNTER;
    else if (span_is(name, "sched:sched_switch") && replay->header->switch_format.next_tid)
        event->use = EVENT_SWITCH_TRACEPOINT;
    replay->shortfalls.has_foreign_stacks |=
        event_needs_unwinding(event) && event->architecture == ARCHITECTURE_OTHER;
    ask_what_is_wanted(replay);
}

static uint32_t field_at(struct span data, uint64_t offset) {
    struct cursor field = cursor_over(span_from(data, offset));
    return take_u32(&field);
}

static void read_switch_tracepoint(const struct switch_format *format, const struct raw_sample *sample,
                                   struct entry *entry) {
    // The low bits say how the thread waits. With none of them it was preempted.
    enum { ANY_STATE = 0xff, DEAD_OR_ZOMBIE = 0x30 };
    uint32_t state = field_at(sample->data, format->previous_state);
    uint32_t previous = field_at(sample->data, format->previous_tid);
    entry->switch_source = SWITCH_TRACEPOINT;
    entry->is_not_blocked = !(state & ANY_STATE) || state & DEAD_OR_ZOMBIE;
    // A thread that exits has lost its id in the sample.
    entry->leaving_tid = sample->tid == UNKNOWN_TASK ? previous : sample->tid;
    // In a container the tracepoint has the host's ids, which match no sample's.
    if (previous == entry->leaving_tid)
        entry->coming_tid = field_at(sample->data, format->next_tid);
}

// Returns the number of its frames.
static uint32_t push_stack(struct replay *replay, const struct event *event, const struct raw_sample *sample,
                           const struct task *task) {
    struct id_list *frames = &replay->batch.filling.frames;
    size_t first = frames->count;
    struct walk walk = {&replay->locations, &replay->tasks, event, event->wants_inlines};
    enum stack_end end = stack_walk(&walk, sample, tasks_process(&replay->tasks, task), frames);
    replay->shortfalls.stacks_cut_short += end == STACK_CUT_SHORT;
    replay->shortfalls.stacks_not_unwound += end == STACK_NOT_UNWOUND;
    return (uint32_t)(frames->count - first);
}

// `layout` is the event whose record it is. That is another than `event` if a group's leader samples for all.
static void add_sample(struct replay *replay, struct event *event, const struct event *layout,
                       const struct raw_sample *sample, uint64_t time) {
    struct task *task = tasks_get(&replay->tasks, sample->pid, sample->tid);
    replay->sample_count++;
    if (!task)
        return;
    struct entry entry = {.time = time,
                          .weight = event->has_period ? sample->period : 1,
                          .series = event->series,
                          .labels = labels_of(replay, task),
                          .leaving_tid = UNKNOWN_TASK,
                          .coming_tid = UNKNOWN_TASK,
                          .has_time = layout->time_word != NOT_FOUND,
                          .is_off_cpu = event->use == EVENT_OFF_CPU};
    if (entry.has_time && event->use == EVENT_SWITCH_TRACEPOINT) {
        read_switch_tracepoint(&replay->header->switch_format, sample, &entry);
    } else if (entry.has_time && event->use == EVENT_SWITCH_COUNTER) {
        entry.switch_source = SWITCH_COUNTER;
        entry.leaving_tid = sample->tid;
    }
    // A sample that is not wanted still tells when the recording began and ended.
    if (entry.leaving_tid != UNKNOWN_TASK || event->is_wanted)
        entry.frame_count = push_stack(replay, layout, sample, task);
    batch_add(&replay->batch, &entry);
}

// With `-e {a,b}:S` a sample holds the running totals of a group. Each that has grown is a sample of its
// event.
static void add_counters(struct replay *replay, const struct event *leader, struct raw_sample *sample,
                         uint64_t time) {
    for (size_t at = 0; at < word_count(sample->counters); at += sample->counter_words) {
        uint64_t total = word_at(sample->counters, at),
                 id = word_at(sample->counters, at + sample->counter_id_word);
        struct event *event = events_with_id(&replay->header->events, id);
        // Threads that inherit a counter share its id, and each has a total of its own.
        uint64_t key = leader->attributes.inherit ? id << 32 ^ sample->tid : id;
        struct id_map_entry *last = event ? id_map_insert(&replay->counters, key, 0) : NULL;
        replay->shortfalls.records_of_no_event += !event;
        if (!last || total == last->value)
            continue;
        sample->period = total > last->value ? total - last->value : total;
        last->value = total;
        if (event->use == EVENT_UNSEEN)
            declare(replay, event);
        add_sample(replay, event, leader, sample, time);
    }
}

static bool take_sample(struct replay *replay, struct event *event, const struct record *record,
                        uint64_t time) {
    struct raw_sample sample;
    if (!sample_parse(event, record, &sample))
        return false;
    if (event->use == EVENT_UNSEEN)
        declare(replay, event);
    if (sample.mode == PERF_RECORD_MISC_KERNEL && replay->batch.may_use_threads)
        symbols_expect_kernel(replay->modules.symbols);
    if (event->use == EVENT_OFF_CPU && sample.data.length && !sample_unpack_off_cpu(&sample))
        return false;
    if (sample.counters.length)
        add_counters(replay, event, &sample, time);
    else
        add_sample(replay, event, event, &sample, time);
    return true;
}

// ---- Other records

static void take_switch(struct replay *replay, const struct event *event, const struct record *record,
                        uint64_t time) {
    uint32_t pid, tid;
    struct task *task =
        time && event_task_of(event, record, &pid, &tid) ? tasks_get(&replay->tasks, pid, tid) : NULL;
    if (!task)
        return;
    bool is_out = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
    batch_add(&replay->batch, &(struct entry){.time = time,
                                              .series = NO_ITEM,
                                              .labels = labels_of(replay, task),
                                              .leaving_tid = is_out ? tid : UNKNOWN_TASK,
                                              .coming_tid = is_out ? UNKNOWN_TASK : tid,
                                              .switch_source = SWITCH_RECORD,
                                              .is_not_blocked = record->misc & MISC_PREEMPTED});
}

static bool take_comm(struct replay *replay, const struct record *record) {
    struct cursor body = cursor_over(record->body);
    uint32_t pid = take_u32(&body), tid = take_u32(&body);
    if (!body.overrun)
        tasks_rename(&replay->tasks, pid, tid, take_text(&body), record->misc & PERF_RECORD_MISC_COMM_EXEC);
    return !body.overrun;
}

static bool take_fork(struct replay *replay, const struct record *record) {
    struct cursor body = cursor_over(record->body);
    uint32_t pid = take_u32(&body), parent_pid = take_u32(&body);
    uint32_t tid = take_u32(&body), parent_tid = take_u32(&body);
    if (!body.overrun)
        tasks_fork(&replay->tasks, pid, tid, parent_pid, parent_tid, !(record->misc & MISC_FORK_IS_MADE_UP));
    return !body.overrun;
}

// Returns false if the record is damaged.
static bool take_record(struct replay *replay, struct event *event, const struct record *record,
                        uint64_t time) {
    bool is_late = time && time < replay->latest_time;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        replay->latest_time = is_late ? replay->latest_time : time;
        return take_sample(replay, event, record, time);
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case RECORD_KSYMBOL:
        replay->shortfalls.late_records += is_late;
        return modules_map(&replay->modules, &replay->tasks, record);
    case PERF_RECORD_COMM:
        replay->shortfalls.late_records += is_late;
        return take_comm(replay, record);
    case PERF_RECORD_FORK:
        replay->shortfalls.late_records += is_late;
        return take_fork(replay, record);
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        take_switch(replay, event, record, time);
        return true;
    case PERF_RECORD_LOST:
        event->lost_records = saturating_add(event->lost_records, word_at(record->body, 1));
        return true;
    case PERF_RECORD_LOST_SAMPLES:
        if (!(record->misc & MISC_DROPPED_BY_FILTER))
            event->lost_samples = saturating_add(event->lost_samples, word_at(record->body, 0));
        return true;
    case PERF_RECORD_THROTTLE:
        event->was_throttled = true;
        return true;
    case RECORD_CALLCHAIN_DEFERRED:
        replay->shortfalls.has_deferred_stacks = true;
        return true;
    default:
        // The others up to there are exits, namespaces, cgroups and the like, which change no stack.
        replay->shortfalls.unknown_records += record->type > RECORD_CALLCHAIN_DEFERRED;
        return true;
    }
}

void replay_record(struct replay *replay, const struct record *record, uint64_t time) {
    struct event *event = events_owner(&replay->header->events, record);
    if (!event)
        replay->shortfalls.records_of_no_event++;
    else if (!take_record(replay, event, record, time))
        replay->shortfalls.damaged_records++;
}

void replay_finish(struct replay *replay) {
    batch_finish(&replay->batch);
    struct reading *reading = replay->reading;
    bool has_off_cpu_event = false;
    for (size_t i = 0; i < replay->header->events.count; i++) {
        const struct event *event = &replay->header->events.items[i];
        uint64_t lost = event->lost_records > event->lost_samples ? event->lost_records : event->lost_samples;
        has_off_cpu_event |= event->use == EVENT_OFF_CPU;
        replay->shortfalls.lost = saturating_add(replay->shortfalls.lost, lost);
        if (event->use == EVENT_UNSEEN) {
            if (lost)
                reading_note(reading, "perf lost records of mappings or tasks, so names may be missing.");
            continue;
        }
        struct metric metric = builder_stated(reading->builder, event->series);
        metric.lost_samples = lost;
        metric.is_throttled = event->was_throttled;
        builder_restate(reading->builder, event->series, &metric);
    }
    off_cpu_finish(&replay->batch.off_cpu, reading, has_off_cpu_event);
}
