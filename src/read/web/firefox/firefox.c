// The Firefox Profiler's two formats (src/types/profile.ts and gecko-profile.ts there). samply and the
// profiler's own download write the processed one, whose tables are columns:
//
//     {"meta": {…}, "libs": […], "threads": [{"samples": {"stack": [1, 1], "time": [0.5, 1.5]},
//      "stackTable": {"prefix": [null, 0], "frame": [0, 1]}, "frameTable": {"func": [0, 1]}, "funcTable":
//      …}]}
//
// Firefox itself writes Gecko's, whose tables are rows, and whose other processes are nested:
//
//     "samples": {"schema": {"stack": 0, "time": 1}, "data": [[1, 0.5], [1, 1.5]]}
//
// Markers and counters are no samples, and are passed over.
#include "base/text.h"
#include "read/native/native_frame.h"
#include "read/web/firefox/stacks.h"

#include <inttypes.h>

enum { NANOSECONDS_A_MILLISECOND = 1000000 };

// One metric that a table of samples gives.
struct measuring {
    struct metric metric;
    enum table_name table;
    enum column_name column;
    double scale; // from a cell to the metric's unit
};

struct adding {
    struct reading *reading;
    struct firefox_stacks stacks;
    const struct process *process;
    const struct section *thread;
    uint32_t labels;
};

static struct span text_of(const struct adding *adding, uint32_t text) {
    return dictionary_key(&adding->stacks.document->texts, text);
}

static int64_t nanoseconds_of(double milliseconds) {
    double time = milliseconds * NANOSECONDS_A_MILLISECOND;
    return fabs(time) < (double)LATEST_TIME ? clamp_time(llround(time)) : 0;
}

// A weight that is too large stays so, for the profile to refuse.
static uint64_t whole_weight(double weight) {
    return weight < (double)MAX_WEIGHT ? (uint64_t)(weight + 0.5) : UINT64_MAX;
}

// A sample without a weight weighs 1. The CPU time since the last sample is unknown for a thread's first.
static bool weigh(struct adding *adding, const struct measuring *measuring, size_t row,
                  struct sample *sample) {
    double cell = table_cell(adding->thread->tables[measuring->table], measuring->column, row);
    if (measuring->column == COLUMN_CPU_DELTA && (row == 0 || !(cell > 0)))
        return false;
    // Among allocations, a negative weight is memory that was freed.
    if (cell < 0 && measuring->table == SAMPLES)
        reading_skip_line(adding->reading, SPAN("weight"), "a sample's weight is negative");
    if (cell < 0)
        return false;
    sample->weight = whole_weight(isnan(cell) ? measuring->scale : cell * measuring->scale);
    sample->count = measuring->metric.count_unit ? sample->weight : 0;
    return true;
}

static void add_samples(struct adding *adding, const struct measuring *measuring) {
    struct builder *builder = adding->reading->builder;
    const struct table *table = adding->thread->tables[measuring->table];
    // In a profile of a file's size, the times are places in the file.
    bool has_times = !span_is(text_of(adding, adding->process->time_unit), "bytes");
    bool has_deltas = table_length(table, COLUMN_TIME_DELTA) > 0;
    uint32_t series = NO_ITEM;
    double time = 0;
    for (size_t row = 0; row < table_length(table, COLUMN_STACK) && !adding->reading->failed; row++) {
        time = has_deltas ? time + table_cell(table, COLUMN_TIME_DELTA, row)
                          : table_cell(table, COLUMN_TIME, row);
        struct sample sample = {
            .labels = adding->labels, .has_time = has_times && !isnan(time), .place = row};
        if (!weigh(adding, measuring, row, &sample))
            continue;
        if (series == NO_ITEM)
            series = builder_metric(builder, &measuring->metric);
        sample.time = clamp_time(adding->process->start + nanoseconds_of(time));
        sample.node = firefox_stack_node(&adding->stacks, table_index(table, COLUMN_STACK, row));
        builder_sample(builder, series, sample);
    }
}

static void add_cpu_samples(struct adding *adding) {
    struct span unit = text_of(adding, adding->process->cpu_unit);
    struct measuring cpu = {
        {.name = "cpu", .title = "CPU time", .unit = "ns", .rank = 1}, SAMPLES, COLUMN_CPU_DELTA, 1};
    if (span_is(unit, "variable CPU cycles"))
        cpu.metric = (struct metric){.name = "cycles", .title = "CPU cycles", .unit = "cycles", .rank = 1};
    else if (span_is(unit, "µs"))
        cpu.scale = 1000;
    else if (!span_is(unit, "ns"))
        return;
    add_samples(adding, &cpu);
}

static void add_thread(struct adding *adding) {
    static const struct measuring by_weight_type[] = {
        [WEIGHS_SAMPLES] =
            {{.name = "samples", .title = "samples", .unit = "samples", .count_unit = "samples"},
             SAMPLES,
             COLUMN_WEIGHT,
             1},
        [WEIGHS_MILLISECONDS] = {{.name = "time", .title = "time", .unit = "ns"},
                                 SAMPLES,
                                 COLUMN_WEIGHT,
                                 NANOSECONDS_A_MILLISECOND},
        [WEIGHS_BYTES] = {{.name = "bytes", .title = "bytes", .unit = "bytes"}, SAMPLES, COLUMN_WEIGHT, 1}};
    static const struct measuring allocations[] = {
        {{.name = "js-alloc", .title = "bytes allocated by scripts", .unit = "bytes", .rank = 2},
         JS_ALLOCATIONS,
         COLUMN_WEIGHT,
         1},
        {{.name = "alloc", .title = "allocated bytes", .unit = "bytes", .rank = 2},
         NATIVE_ALLOCATIONS,
         COLUMN_WEIGHT,
         1}};
    const struct section *thread = adding->thread;
    struct label labels[] = {{SPAN(LABEL_THREAD), text_of(adding, thread->name), false},
                             {SPAN(LABEL_TID), text_of(adding, thread->tid), false},
                             {SPAN(LABEL_PROCESS), text_of(adding, thread->process_name), false},
                             {SPAN(LABEL_PID), text_of(adding, thread->pid), false}};
    adding->labels = builder_labels(adding->reading->builder, labels, COUNT_OF(labels));
    if (!firefox_stacks_enter(&adding->stacks, adding->process, thread))
        return;
    if (thread->tables[SAMPLES])
        add_samples(adding, &by_weight_type[thread->tables[SAMPLES]->weight_type]);
    add_cpu_samples(adding);
    for (size_t i = 0; i < COUNT_OF(allocations); i++)
        add_samples(adding, &allocations[i]);
}

// The threads that share their stacks go together, so that those are placed once.
static void add_threads(struct adding *adding, bool with_own_stacks) {
    for (size_t i = 0; i < adding->process->thread_count && !adding->reading->failed; i++) {
        adding->thread = &adding->process->threads[i];
        if ((adding->thread->tables[STACKS] != NULL) == with_own_stacks)
            add_thread(adding);
    }
}

static bool read_document(struct json *json, void *context) {
    (void)context;
    struct reading *reading = json->reading;
    struct firefox_document document;
    firefox_take(&document, json);
    struct adding adding = {.reading = reading, .stacks.document = &document};
    for (size_t i = 0; i < document.process_count; i++) {
        adding.process = &document.processes[i];
        add_threads(&adding, true);
        add_threads(&adding, false);
    }
    if (adding.stacks.nameless_count && !reading->failed)
        reading_warn(reading,
                     "addresses without a name go by their library: %" PRIu64
                     ", the first in %s. --symfs names a folder "
                     "with the binaries that ran",
                     adding.stacks.nameless_count, text_excerpt(adding.stacks.first_nameless_library).text);
    firefox_stacks_destroy(&adding.stacks);
    firefox_destroy(&document);
    return document.has_threads;
}

static bool read_firefox(struct reading *reading) {
    return json_read_documents(reading, read_document, NULL);
}

// Any one of the first members can be longer than the head.
static enum bid bid_firefox(struct span head) {
    static const char *const keys[] = {"preprocessedProfileVersion", "breakpadId", "stackwalk", "stackTable",
                                       "markerSchema"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_head_has(head, keys[i]))
            return BID_CERTAIN;
    return BID_NONE;
}

const struct reader firefox_reader = {
    .format = {"firefox", "the Firefox Profiler's JSON, from Firefox or samply"},
    .bid = bid_firefox,
    .read = read_firefox,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS | HONOURS_SYMBOLS,
    .keeps_order = true,
};
