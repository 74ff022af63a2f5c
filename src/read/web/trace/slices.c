// Turns a thread's duration events into stacks: an event is called by the one within whose time it lies.
#include "base/sort.h"
#include "read/web/trace/trace.h"

#include <inttypes.h>

// Events that do not nest properly are followed only this far, so that the work stays linear.
enum { MOST_OVERLAPS = 64 };

// An event that is under way.
struct open_slice {
    const struct slice *slice;
    uint32_t node;
    int64_t until;    // its end, or an earlier one of a caller
    int64_t self_cpu; // its CPU time, less that of its callees so far
};

struct sweep {
    struct trace *trace;
    struct builder *builder;
    uint32_t wall, labels;
    uint32_t thread_cpu; // NO_ITEM until an event has any
    struct open_slice *stack;
    size_t depth, capacity;
    int64_t now;
    uint64_t place, unpaired, cut;
};

// ---- Order

// Turns the order of times into that of unsigned numbers.
static uint64_t time_key(int64_t time) {
    return (uint64_t)time ^ (uint64_t)1 << 63;
}

// Sorts by start or, with `by_end`, by falling end. Equals keep their order.
static bool sort_slices(const struct trace_thread *thread, uint32_t *order, bool by_end) {
    uint64_t *keys = array_new(thread->count, sizeof *keys);
    for (size_t i = 0; keys && i < thread->count; i++)
        keys[i] = by_end ? ~time_key(thread->slices[i].end) : time_key(thread->slices[i].start);
    bool sorted = keys && order_sort(order, thread->count, keys);
    free(keys);
    return sorted;
}

static bool is_in_order(const struct trace_thread *thread, bool callers_first) {
    for (size_t i = 1; i < thread->count; i++) {
        const struct slice *a = &thread->slices[i - 1], *b = &thread->slices[i];
        if (a->start > b->start || (callers_first && a->start == b->start && a->end < b->end))
            return false;
    }
    return true;
}

// Returns the slices in order of their starts, or NULL. Of two with the same start and end, the first in the
// input is the caller, except in clang's traces.
static uint32_t *order_slices(const struct trace *trace, const struct trace_thread *thread,
                              bool callers_first) {
    uint32_t *order = order_new(thread->count);
    bool reverses = callers_first && trace->lists_callees_first;
    if (!order || (!reverses && is_in_order(thread, callers_first)))
        return order;
    for (size_t i = 0; reverses && i < thread->count; i++)
        order[i] = (uint32_t)(thread->count - 1 - i);
    if ((!callers_first || sort_slices(thread, order, true)) && sort_slices(thread, order, false))
        return order;
    free(order);
    return NULL;
}

// ---- Begin and end events

// An end event may lack the file and line that its begin has.
static bool names_begin(const struct names *names, const struct slice *end, const struct slice *begin) {
    if (end->name == NO_ITEM || end->name == begin->name)
        return true;
    struct span name = name_text(names, begin->name);
    if (name_origin(names, begin->name).line) {
        span_take_last(&name, is_digit);
        span_skip_last(&name, ":");
    }
    return span_equal(name, name_text(names, end->name));
}

// An end event closes the last begin event that is open or, if it has a name, the last of that name.
static bool close_begun(struct reading *reading, struct trace_thread *thread, const struct slice *end) {
    struct id_list *begun = &reading->frames;
    for (size_t at = begun->count; at-- > 0 && begun->count - at <= MOST_OVERLAPS;) {
        struct slice *slice = &thread->slices[begun->ids[at]];
        if (!names_begin(reading_names(reading), end, slice))
            continue;
        slice->phase = 'X';
        slice->end = end->start;
        slice->cpu = slice->cpu != NO_TIME && end->cpu != NO_TIME ? end->cpu - slice->cpu : NO_TIME;
        memmove(&begun->ids[at], &begun->ids[at + 1], (begun->count - at - 1) * sizeof *begun->ids);
        begun->count--;
        return true;
    }
    return false;
}

// A writer that sorts its events may put the end of one that took no time before its begin.
static bool close_instant(struct slice *next, const struct slice *end) {
    if (next->phase != 'B' || next->start != end->start || next->name != end->name)
        return false;
    *next = (struct slice){end->start, end->start, NO_TIME, end->name, 'X'};
    return true;
}

// Gives each slice its end. What is left open lasts to the end of the trace, and end events take no time.
static bool pair_slices(struct sweep *sweep, struct trace_thread *thread) {
    struct reading *reading = sweep->trace->json->reading;
    struct id_list *begun = &reading->frames;
    uint32_t *order = order_slices(sweep->trace, thread, false);
    if (!order)
        return false;
    begun->count = 0;
    for (size_t i = 0; i < thread->count; i++) {
        struct slice *slice = &thread->slices[order[i]];
        if (slice->end == NO_TIME)
            slice->end = slice->phase == 'E' ? slice->start : sweep->trace->last_time;
        if (slice->phase == 'B')
            id_list_push(begun, order[i]);
        else if (slice->phase == 'E' && !close_begun(reading, thread, slice))
            sweep->unpaired += i + 1 == thread->count || !close_instant(&thread->slices[order[i + 1]], slice);
    }
    for (size_t i = 0; i < begun->count; i++)
        thread->slices[begun->ids[i]].cpu = NO_TIME;
    free(order);
    return true;
}

// ---- The sweep through time

// The time up to then is the innermost event's own.
static void advance(struct sweep *sweep, int64_t time) {
    if (sweep->depth && time > sweep->now) {
        uint64_t length = (uint64_t)(time - sweep->now);
        builder_sample(sweep->builder, sweep->wall,
                       (struct sample){.node = sweep->stack[sweep->depth - 1].node,
                                       .labels = sweep->labels,
                                       .weight = length,
                                       .has_time = true,
                                       .time = sweep->now,
                                       .duration = length,
                                       .place = sweep->place++});
    }
    sweep->now = time;
}

static void enter(struct sweep *sweep, const struct slice *slice, int64_t cpu) {
    if (!JSON_MAKE_ROOM(sweep->trace->json, sweep->stack, sweep->capacity, sweep->depth))
        return;
    struct open_slice open = {slice, ROOT, slice->end, cpu > 0 ? cpu : 0};
    if (sweep->depth) {
        struct open_slice *caller = &sweep->stack[sweep->depth - 1];
        open.node = caller->node;
        open.until = caller->until < open.until ? caller->until : open.until;
        caller->self_cpu = caller->self_cpu > open.self_cpu ? caller->self_cpu - open.self_cpu : 0;
    }
    open.node = builder_child(sweep->builder, open.node, slice->name);
    sweep->stack[sweep->depth++] = open;
}

// When within the event its CPU time was spent is not known, so it is spread over all of it.
static void add_thread_cpu(struct sweep *sweep, const struct open_slice *open) {
    if (sweep->thread_cpu == NO_ITEM)
        sweep->thread_cpu = builder_metric(sweep->builder, &(struct metric){.name = "thread-cpu",
                                                                            .title = "CPU time in events",
                                                                            .unit = "ns",
                                                                            .rank = RANK_OF_THREAD_CPU});
    builder_sample(sweep->builder, sweep->thread_cpu,
                   (struct sample){.node = open->node,
                                   .labels = sweep->labels,
                                   .weight = (uint64_t)open->self_cpu,
                                   .has_time = true,
                                   .time = open->slice->start,
                                   .duration = (uint64_t)(open->until - open->slice->start),
                                   .place = sweep->place++});
}

// Leaves the events that end next. One that outlasts its caller goes on under the caller's caller.
static void leave_innermost(struct sweep *sweep) {
    const struct slice *outlasting[MOST_OVERLAPS];
    size_t count = 0;
    advance(sweep, sweep->stack[sweep->depth - 1].until);
    while (sweep->depth && sweep->stack[sweep->depth - 1].until == sweep->now) {
        const struct open_slice *open = &sweep->stack[--sweep->depth];
        if (open->self_cpu)
            add_thread_cpu(sweep, open);
        if (open->slice->end > sweep->now && count < MOST_OVERLAPS)
            outlasting[count++] = open->slice;
        else if (open->slice->end > sweep->now)
            sweep->cut++;
    }
    while (count > 0)
        enter(sweep, outlasting[--count], NO_TIME);
}

static void leave_until(struct sweep *sweep, int64_t time) {
    while (sweep->depth && sweep->stack[sweep->depth - 1].until <= time)
        leave_innermost(sweep);
}

static bool sweep_thread(struct sweep *sweep, const struct trace_thread *thread) {
    uint32_t *order = order_slices(sweep->trace, thread, true);
    if (!order)
        return false;
    // V8's profiles state their own span, and may start later.
    builder_span(sweep->builder, (struct window){thread->slices[order[0]].start, sweep->trace->last_time});
    sweep->labels = thread->labels;
    sweep->wall = builder_metric(
        sweep->builder,
        &(struct metric){.name = "wall", .title = "time in events", .unit = "ns", .rank = RANK_OF_WALL});
    for (size_t i = 0; i < thread->count; i++) {
        const struct slice *slice = &thread->slices[order[i]];
        leave_until(sweep, slice->start);
        advance(sweep, slice->start);
        enter(sweep, slice, slice->cpu);
    }
    leave_until(sweep, INT64_MAX);
    free(order);
    return true;
}

static void drop_instants(struct trace_thread *thread) {
    size_t kept = 0;
    for (size_t i = 0; i < thread->count; i++)
        if (thread->slices[i].end > thread->slices[i].start)
            thread->slices[kept++] = thread->slices[i];
    thread->count = kept;
}

// Chrome's traces begin in mid-task, so this is a warning only where those events are what is drawn.
static void report_loss(const struct sweep *sweep, uint64_t count, const char *what) {
    struct reading *reading = sweep->trace->json->reading;
    if (count == 0)
        return;
    buffer_printf(buffer_clear(&reading->scratch), "%s: %" PRIu64 ".", what, count);
    builder_metric_note(sweep->builder, sweep->wall, buffer_span(&reading->scratch));
    bool has_samples = sweep->trace->chunk_count || sweep->trace->sample_count;
    if (sweep->builder->wants.metric ? builder_wants(sweep->builder, sweep->wall) : !has_samples)
        reading_warn(reading, "%s", buffer_string(&reading->scratch));
}

void trace_add_slices(struct trace *trace) {
    struct reading *reading = trace->json->reading;
    struct sweep sweep = {
        .trace = trace, .builder = reading->builder, .wall = NO_ITEM, .thread_cpu = NO_ITEM};
    for (size_t i = 0; i < trace->thread_ids.count && !reading->failed; i++) {
        struct trace_thread *thread = &trace->threads[i];
        bool is_paired = pair_slices(&sweep, thread);
        drop_instants(thread);
        if (!is_paired || (thread->count && !sweep_thread(&sweep, thread)))
            reading_fail(reading, OUT_OF_MEMORY);
        free(thread->slices);
        thread->slices = NULL;
    }
    free(sweep.stack);
    report_loss(&sweep, sweep.unpaired, "End events that have no begin, and are left out");
    report_loss(&sweep, sweep.cut, "Events that overlap too many others, and are cut short");
    report_loss(&sweep, trace->async_events, "Asynchronous events, which are on no stack and are left out");
}
