#include "read/blocks.h"

#include "base/parallel.h"
#include "base/pipeline.h"

// The probe is where the end of a block is looked for first.
enum { PROBE_BYTES = 16 << 10 };

// Part of a plain file that a thread has claimed and has yet to read.
struct claim {
    uint64_t position;
    size_t length;
};

struct worker {
    struct reading *reading; // the first worker's is the caller's; the others' is `own_reading`
    struct reading own_reading;
    struct builder own_builder;
    void *state;
    struct claim claim;
    bool has_block; // whose lines are not counted in the driver yet
};

struct driver {
    const struct block_parser *parser;
    void *shared;
    struct reading *reading;
    unsigned jobs;
    struct wants wants;
    bool keeps_semicolons;

    // For the thread that takes a block.
    struct buffer carry;        // the start of a record, left over from the last block
    struct id_list line_counts; // of each block
};

static void destroy_worker(struct worker *worker) {
    reading_destroy(&worker->own_reading);
    builder_destroy(&worker->own_builder);
    free(worker->state);
    *worker = (struct worker){0};
}

static bool start_worker(const struct driver *driver, struct worker *worker) {
    const struct reading *first = driver->reading;
    worker->own_reading =
        (struct reading){.name = first->name, .options = first->options, .builder = &worker->own_builder};
    worker->reading = driver->line_counts.count == 0 ? driver->reading : &worker->own_reading;
    worker->reading->in_block = true;
    worker->state = calloc(1, driver->parser->state_size);
    if (!worker->state || (worker->reading != first && !builder_init(&worker->own_builder, driver->wants)))
        return reading_fail(worker->reading, OUT_OF_MEMORY);
    worker->own_builder.profile.names.keep_semicolons = driver->keeps_semicolons;
    return true;
}

// ---- Blocks

// In a plain file, returns how many bytes from here end at a boundary, or 0 if a quick look does not tell.
static size_t probe_file(struct driver *driver) {
    const struct source *source = driver->reading->source;
    char probe[PROBE_BYTES];
    size_t skipped = BLOCK_BYTES - PROBE_BYTES;
    if (source_file_left(source) <= BLOCK_BYTES ||
        !source_file_read(source, probe, PROBE_BYTES, source_file_position(source) + skipped))
        return 0;
    size_t boundary = last_boundary((struct span){probe, PROBE_BYTES}, driver->parser->starts_record);
    return boundary ? skipped + boundary : 0;
}

static struct claim claim_block(struct driver *driver, struct reading *reading) {
    struct source *source = driver->reading->source;
    struct buffer *block = buffer_clear(&reading->block);
    buffer_add(block, buffer_span(&driver->carry));
    buffer_clear(&driver->carry);
    struct claim claim = {.length = probe_file(driver)};
    if (claim.length) {
        claim.position = source_file_position(source);
        source_file_claim(source, claim.length);
    } else {
        size_t length = fill_block(reading, source, driver->parser->starts_record);
        buffer_add(&driver->carry, span_from(buffer_span(block), length));
        block->length = length;
    }
    reading->place = (struct place){driver->line_counts.count, 0};
    id_list_push(&driver->line_counts, 0);
    if (driver->carry.failed || driver->line_counts.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    return claim;
}

static void read_claim(const struct source *source, struct reading *reading, struct claim claim) {
    char *room = buffer_reserve(&reading->block, claim.length);
    if (room && source_file_read(source, room, claim.length, claim.position))
        reading->block.length += claim.length;
    else
        reading_fail(reading, room ? "cannot read: the file failed or became shorter" : OUT_OF_MEMORY);
}

static void count_lines(struct driver *driver, struct worker *worker) {
    if (worker->has_block)
        driver->line_counts.ids[worker->reading->place.block] = (uint32_t)worker->reading->place.line;
    worker->has_block = false;
}

static enum taken take_block(void *shared, void *argument) {
    struct driver *driver = shared;
    struct worker *worker = argument;
    if (!worker->reading && !start_worker(driver, worker))
        return TAKEN_NOTHING;
    count_lines(driver, worker);
    worker->claim = claim_block(driver, worker->reading);
    size_t length = worker->reading->block.length + worker->claim.length;
    worker->has_block = !worker->reading->failed && length > 0;
    if (!worker->has_block)
        return TAKEN_NOTHING;
    // A short block is most likely the last.
    return length >= BLOCK_BYTES / 4 * 3 ? TAKEN_WANTS_HELP : TAKEN;
}

static bool parse_block(void *shared, void *argument) {
    const struct driver *driver = shared;
    struct worker *worker = argument;
    struct reading *reading = worker->reading;
    read_claim(driver->reading->source, reading, worker->claim);
    reading_start_block(reading, reading->block.length);
    driver->parser->parse(reading, worker->state, driver->shared);
    stop_on_fault(reading);
    return !reading->failed;
}

// ---- Putting the threads' work together

// Keeps the earliest failure and the earliest skipped line, as one thread would have found them.
static void gather_remarks(struct reading *into, const struct reading *from) {
    if (from->failed && (!into->failed || place_is_earlier(from->failure.place, into->failure.place)))
        into->failure = from->failure;
    into->failed |= from->failed;
    if (from->skipped &&
        (!into->skipped || place_is_earlier(from->first_skipped.place, into->first_skipped.place)))
        into->first_skipped = from->first_skipped;
    into->skipped += from->skipped;
    into->reported_losses += from->reported_losses;
}

struct merge_round {
    struct worker **workers;
    size_t stride;
};

static void merge_pair(void *context, size_t pair) {
    const struct merge_round *round = context;
    struct worker **left = &round->workers[2 * pair * round->stride], **right = left + round->stride;
    builder_merge((*left)->reading->builder, (*right)->reading->builder, NULL);
    destroy_worker(*right);
}

static void merge_workers(const struct driver *driver, struct worker **workers, size_t count) {
    for (size_t stride = 1; stride < count && !driver->reading->failed; stride *= 2) {
        struct merge_round round = {workers, stride};
        parallel_run((count + stride - 1) / (2 * stride), driver->jobs, merge_pair, &round);
    }
}

static void finish_workers(void *shared, void *const *started, size_t started_count) {
    struct driver *driver = shared;
    struct reading *reading = driver->reading;
    struct worker *workers[MAX_JOBS];
    size_t count = 0;
    // A thread that started after the last block was taken has done nothing.
    for (size_t i = 0; i < started_count; i++)
        if (((struct worker *)started[i])->reading)
            workers[count++] = started[i];

    for (size_t i = 0; i < count; i++)
        count_lines(driver, workers[i]);
    for (size_t i = 1; i < count; i++)
        gather_remarks(reading, workers[i]->reading);
    reading->block_lines = driver->line_counts;
    reading->failure.place = reading_place_from_start(reading, reading->failure.place);
    reading->first_skipped.place = reading_place_from_start(reading, reading->first_skipped.place);
    for (size_t i = 0; driver->parser->collect && i < count; i++)
        if (workers[i]->state)
            driver->parser->collect(reading, workers[i]->state, driver->shared);
    merge_workers(driver, workers, count);
    for (size_t i = 0; i < count; i++)
        destroy_worker(workers[i]);
}

bool read_in_parallel(struct reading *reading, const struct block_parser *parser, void *shared) {
    static const struct pipeline pipeline = {sizeof(struct worker), take_block, parse_block, NULL,
                                             finish_workers};
    struct driver driver = {.parser = parser,
                            .shared = shared,
                            .reading = reading,
                            .jobs = parser->needs_order ? 1 : parallel_jobs(reading->options->jobs),
                            .wants = reading->builder->wants,
                            .keeps_semicolons = reading_names(reading)->keep_semicolons};
    if (!pipeline_run(&pipeline, &driver, driver.jobs))
        reading_fail(reading, OUT_OF_MEMORY);
    buffer_destroy(&driver.carry);
    return !reading->failed && !stop_on_fault(reading);
}
