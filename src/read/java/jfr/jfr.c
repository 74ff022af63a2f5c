// Java Flight Recorder files, as the JDK and async-profiler write them. A file is a row of chunks:
//
//     header      FLR\0, version, size, where the metadata is, the clock
//     records     size, type, body
//       metadata    the chunk's types and their fields
//       checkpoint  pools of constants by key: stacks, methods, classes, symbols, threads
//       event       its type's fields, which refer to constants
//
// Each chunk has type ids, keys and a clock of its own, so joined files may mix writers and versions.
// Formats 1.0 and 2.x differ only in names; 0.9 has fixed-width numbers and other metadata. Constants have no
// size, so each must be passed over by its type. They may follow the events that use them, and a key that is
// never defined means null.
//
//     input, skim, records   cut the input into chunks, and index each      on any thread
//     plan                   picks the types that the wanted metrics need
//     events, stacks         decode those events, and find their frames
//     recording              weighs them and adds them to the profile       for one chunk after another
#include "base/parallel.h"
#include "base/pipeline.h"
#include "read/java/jfr/contents.h"
#include "read/java/jfr/input.h"
#include "read/java/jfr/recording.h"
#include "read/java/jfr/stacks.h"

#include <inttypes.h>

// Chunks take turns to be added, so more threads would only wait. Each holds a chunk, and two may whatever
// their size.
enum { MAX_WORKERS = 6, WORKERS_ALWAYS_ALLOWED = 2, BYTES_IN_HAND = 32 << 20 };

// The pieces of the input that are not drawn.
struct losses {
    uint64_t count, bytes;
    const char *first_fault;
    uint64_t first_number, first_position;
};

struct jfr_reading {
    struct reading *reading;
    struct wants wants;
    unsigned jobs;

    // For the thread that takes a chunk.
    struct jfr_input input;
    unsigned worker_count;

    // For the thread whose turn it is.
    struct jfr_recording recording;
    struct jfr_contents contents;
    uint64_t chunk_number, undeclared_count;
    struct losses losses;
};

struct worker {
    struct jfr_chunk chunk;
    struct jfr_plan plan;
    struct jfr_events events;
    bool has_own_builder;
    struct builder own_builder; // for the chunk's frames, while another chunk may be adding to the profile
};

static enum bid bid_jfr(struct span head) {
    if (span_equal(span_head(head, JFR_MAGIC.length), JFR_MAGIC))
        return BID_CERTAIN;
    // A tool that fetched the file may have printed a line first.
    return jfr_find_header(head) == NOT_FOUND ? BID_NONE : BID_LIKELY;
}

// ---- On any thread

static void clear_worker(struct worker *worker) {
    jfr_chunk_reset(&worker->chunk);
    jfr_plan_destroy(&worker->plan);
    if (worker->has_own_builder)
        builder_destroy(&worker->own_builder);
    worker->has_own_builder = false;
}

static enum taken take_chunk(void *shared, void *argument) {
    struct jfr_reading *jfr = shared;
    struct jfr_chunk *chunk = &((struct worker *)argument)->chunk;
    if (!jfr_take_chunk(&jfr->input, chunk))
        return TAKEN_NOTHING;
    bool has_room = jfr->worker_count < WORKERS_ALWAYS_ALLOWED ||
                    (jfr->worker_count < MAX_WORKERS && jfr->worker_count * chunk->size < BYTES_IN_HAND);
    if (!has_room || source_peek(jfr->input.source, 1).length == 0)
        return TAKEN;
    jfr->worker_count++;
    return TAKEN_WANTS_HELP;
}

static void find_nodes(const struct jfr_reading *jfr, struct worker *worker) {
    // Nothing is added to the profile before the first chunk is, so that one needs no builder of its own.
    worker->has_own_builder = worker->chunk.position > 0;
    if (worker->has_own_builder && !builder_init(&worker->own_builder, jfr->wants)) {
        jfr_abort(&worker->chunk, OUT_OF_MEMORY);
        return;
    }
    struct builder *builder = worker->has_own_builder ? &worker->own_builder : jfr->reading->builder;
    struct jfr_stacks stacks = {
        .namer = {.chunk = &worker->chunk, .options = jfr->reading->options, .builder = builder}};
    jfr_find_nodes(&stacks, &worker->plan, &worker->events);
    jfr_stacks_destroy(&stacks);
}

static bool prepare_chunk(void *shared, void *argument) {
    const struct jfr_reading *jfr = shared;
    struct worker *worker = argument;
    struct jfr_chunk *chunk = &worker->chunk;
    if (!chunk->fault && jfr_open_chunk(chunk, jfr->jobs) &&
        jfr_make_plan(&worker->plan, chunk, &jfr->wants) && !worker->plan.needs_batches &&
        jfr_decode_events(&worker->events, chunk, &worker->plan))
        find_nodes(jfr, worker);
    return !chunk->is_fatal;
}

// ---- In the chunk's turn

static void add_prepared_events(struct jfr_recording *recording, struct worker *worker) {
    if (worker->has_own_builder) {
        struct merged_ids ids;
        builder_merge(recording->builder, &worker->own_builder, &ids);
        if (!ids.nodes)
            worker->events.count = 0;
        for (size_t i = 0; i < worker->events.count; i++)
            worker->events.items[i].node = ids.nodes[worker->events.items[i].node];
        free(ids.nodes);
        free(ids.labels);
    }
    jfr_add_events(recording, &worker->events);
}

struct batches {
    struct jfr_recording *recording;
    struct jfr_stacks stacks;
};

static void add_batch(void *context, struct jfr_events *events) {
    struct batches *batches = context;
    jfr_find_nodes(&batches->stacks, batches->recording->plan, events);
    if (!batches->recording->chunk->fault)
        jfr_add_events(batches->recording, events);
}

static void add_chunk(struct jfr_reading *jfr, struct worker *worker) {
    struct jfr_chunk *chunk = &worker->chunk;
    struct reading *reading = jfr->reading;
    if (!jfr_contents_add(&jfr->contents, chunk, &worker->plan, jfr->wants.metric))
        jfr_abort(chunk, OUT_OF_MEMORY);
    jfr->undeclared_count += chunk->undeclared_count;
    jfr_begin_chunk(&jfr->recording, chunk, &worker->plan);
    if (worker->plan.needs_batches) {
        struct batches batches = {
            .recording = &jfr->recording,
            .stacks.namer = {.chunk = chunk, .options = reading->options, .builder = reading->builder}};
        jfr_decode_batches(chunk, &worker->plan, jfr->jobs, add_batch, &batches);
        jfr_stacks_destroy(&batches.stacks);
    } else {
        add_prepared_events(&jfr->recording, worker);
    }
    jfr_end_chunk(&jfr->recording);
}

static void count_loss(struct jfr_reading *jfr, const struct jfr_chunk *chunk) {
    struct losses *losses = &jfr->losses;
    if (losses->count++ == 0) {
        losses->first_fault = chunk->fault;
        losses->first_number = jfr->chunk_number;
        losses->first_position = chunk->position;
    }
    losses->bytes += chunk->size;
}

static bool collect_chunk(void *shared, void *argument) {
    struct jfr_reading *jfr = shared;
    struct worker *worker = argument;
    const struct jfr_chunk *chunk = &worker->chunk;
    jfr->chunk_number++;
    if (!chunk->fault)
        add_chunk(jfr, worker);
    if (chunk->is_fatal)
        reading_fail(jfr->reading, "%s", chunk->fault);
    else if (chunk->fault)
        count_loss(jfr, chunk);
    clear_worker(worker);
    return !jfr->reading->failed && !reading_fault(jfr->reading);
}

// ---- At the end

static void free_workers(void *shared, void *const *workers, size_t count) {
    (void)shared;
    for (size_t i = 0; i < count; i++) {
        struct worker *worker = workers[i];
        clear_worker(worker);
        jfr_chunk_destroy(&worker->chunk);
        free(worker->events.items);
    }
}

static const char *grouped(struct reading *reading, uint64_t number) {
    buffer_add_grouped(buffer_clear(&reading->scratch), number, 0);
    return buffer_string(&reading->scratch);
}

static void report_losses(struct reading *reading, const struct losses *losses) {
    struct buffer what = {0};
    if (losses->first_fault == jfr_foreign_bytes)
        buffer_printf(&what, "what begins at byte %" PRIu64 " %s", losses->first_position,
                      losses->first_fault);
    else
        buffer_printf(&what, "chunk %" PRIu64 ", at byte %" PRIu64 ", %s", losses->first_number,
                      losses->first_position, losses->first_fault);
    if (losses->count > 1)
        buffer_printf(&what, ", and %" PRIu64 " more cannot be read either", losses->count - 1);
    const char *bytes = grouped(reading, losses->bytes), *are = losses->bytes == 1 ? "byte is" : "bytes are";
    reading_warn(reading, "%s; %s %s left out", buffer_string(&what), bytes, are);
    reading_note(reading, "Of %s, %s %s left out: %s.", span_basename(span_of(reading->name)).at, bytes, are,
                 buffer_string(&what));
    buffer_destroy(&what);
}

static bool has_wanted_metric(const struct builder *builder) {
    for (uint32_t series = 0; series < builder->profile.series_count; series++)
        if (builder_wants(builder, series))
            return true;
    return false;
}

static bool conclude(struct jfr_reading *jfr) {
    struct reading *reading = jfr->reading;
    if (reading->failed || source_error(reading->source))
        return false;
    if (reading_fault(reading))
        return true;
    if (jfr->contents.chunk_count == 0)
        return reading_fail(reading, "the first chunk %s",
                            jfr->losses.count ? jfr->losses.first_fault : "is missing");
    if (jfr->losses.count)
        report_losses(reading, &jfr->losses);
    if (jfr->undeclared_count)
        reading_warn(reading, "skipped events of types that their chunk does not declare: %s",
                     grouped(reading, jfr->undeclared_count));
    if (jfr->recording.lost_bytes)
        reading_note(reading, "The JVM's buffers overflowed, and it lost %s bytes of events.",
                     grouped(reading, jfr->recording.lost_bytes));
    if (reading->options->describe)
        jfr_contents_describe(&jfr->contents, reading);
    if (has_wanted_metric(reading->builder) || (reading->options->describe && !jfr->wants.metric))
        return true;
    return jfr_fail_absent(&jfr->contents, reading, jfr->wants.metric ? jfr->wants.metric : "cpu");
}

static bool read_jfr(struct reading *reading) {
    static const struct pipeline pipeline = {sizeof(struct worker), take_chunk, prepare_chunk, collect_chunk,
                                             free_workers};
    struct jfr_reading jfr = {.reading = reading,
                              .wants = reading->builder->wants,
                              .jobs = parallel_jobs(reading->options->jobs),
                              .input.source = reading->source,
                              .worker_count = 1,
                              .recording.builder = reading->builder};
    if (!pipeline_run(&pipeline, &jfr, jfr.jobs))
        reading_fail(reading, OUT_OF_MEMORY);
    jfr_end_input(&jfr.recording);
    bool read = conclude(&jfr);
    jfr_contents_destroy(&jfr.contents);
    return read;
}

const struct reader jfr_reader = {
    .format = {"jfr", "Java Flight Recorder, from a JDK or async-profiler"},
    .bid = bid_jfr,
    .read = read_jfr,
    .honours = HONOURS_LINES | HONOURS_SIGNATURES | HONOURS_RETURN_TYPES | HONOURS_ANNOTATE,
    .is_binary = true,
};
