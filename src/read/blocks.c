#include "read/blocks.h"

#include "base/parallel.h"

// The probe is where the end of a block is looked for first.
enum { PROBE_BYTES = 16 << 10, BLOCKS_FOR_ONE_THREAD = 1 };

struct worker {
    struct driver *driver;
    struct reading *reading; // the first worker's is the caller's; the others' is `own_reading`
    struct reading own_reading;
    struct builder own_builder;
    void *state;
    pthread_t thread;
};

struct driver {
    const struct block_parser *parser;
    void *shared;
    struct reading *reading;
    unsigned jobs;
    struct wants wants;
    bool keeps_semicolons;

    pthread_mutex_t lock;       // over the source and all below
    struct buffer carry;        // the start of a record, left over from the last block
    struct id_list line_counts; // of each block
    bool stopped;
    struct worker *workers[MAX_JOBS];
    size_t worker_count;
};

static void *work(void *argument);

static void free_worker(struct worker *worker) {
    if (worker) {
        reading_destroy(&worker->own_reading);
        builder_destroy(&worker->own_builder);
        free(worker->state);
    }
    free(worker);
}

static struct worker *new_worker(struct driver *driver) {
    const struct reading *first = driver->reading;
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker || !(worker->state = calloc(1, driver->parser->state_size)) ||
        !builder_init(&worker->own_builder, driver->wants)) {
        free_worker(worker);
        return NULL;
    }
    worker->driver = driver;
    worker->own_builder.profile.names.keep_semicolons = driver->keeps_semicolons;
    worker->own_reading =
        (struct reading){.name = first->name, .options = first->options, .builder = &worker->own_builder};
    worker->reading = &worker->own_reading;
    return worker;
}

// Threads start one by one as blocks keep coming, so a small input pays for none.
static void add_worker(struct driver *driver) {
    if (driver->line_counts.count < BLOCKS_FOR_ONE_THREAD * driver->worker_count ||
        driver->worker_count == driver->jobs)
        return;
    struct worker *worker = new_worker(driver);
    if (worker && parallel_start(&worker->thread, work, worker))
        driver->workers[driver->worker_count++] = worker;
    else
        free_worker(worker);
}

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

// Part of a plain file that a thread has claimed and has yet to read.
struct claim {
    uint64_t position;
    size_t length;
};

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

static void *work(void *argument) {
    struct worker *worker = argument;
    struct driver *driver = worker->driver;
    struct reading *reading = worker->reading;
    reading->in_block = true;
    pthread_mutex_lock(&driver->lock);
    while (!driver->stopped) {
        struct claim claim = claim_block(driver, reading);
        driver->stopped = reading->failed || reading->block.length + claim.length == 0;
        if (driver->stopped)
            break;
        add_worker(driver);
        pthread_mutex_unlock(&driver->lock);

        read_claim(driver->reading->source, reading, claim);
        reading_start_block(reading, reading->block.length);
        driver->parser->parse(reading, worker->state, driver->shared);
        stop_on_fault(reading);

        pthread_mutex_lock(&driver->lock);
        driver->line_counts.ids[reading->place.block] = (uint32_t)reading->place.line;
        driver->stopped |= reading->failed;
    }
    pthread_mutex_unlock(&driver->lock);
    return NULL;
}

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
    free_worker(*right);
    *right = NULL;
}

static void merge_workers(struct driver *driver) {
    size_t count = driver->worker_count;
    for (size_t stride = 1; stride < count && !driver->reading->failed; stride *= 2) {
        struct merge_round round = {driver->workers, stride};
        parallel_run((count + stride - 1) / (2 * stride), driver->jobs, merge_pair, &round);
    }
}

bool read_in_parallel(struct reading *reading, const struct block_parser *parser, void *shared) {
    struct driver driver = {.parser = parser,
                            .shared = shared,
                            .reading = reading,
                            .jobs = parser->needs_order ? 1 : parallel_jobs(reading->options->jobs),
                            .wants = reading->builder->wants,
                            .keeps_semicolons = reading_names(reading)->keep_semicolons,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    struct worker *first = new_worker(&driver);
    if (!first)
        return reading_fail(reading, OUT_OF_MEMORY);
    first->reading = reading;
    driver.workers[driver.worker_count++] = first;
    work(first);

    for (size_t i = 1; i < driver.worker_count; i++) {
        pthread_join(driver.workers[i]->thread, NULL);
        gather_remarks(reading, driver.workers[i]->reading);
    }
    reading->block_lines = driver.line_counts;
    reading->failure.place = reading_place_from_start(reading, reading->failure.place);
    reading->first_skipped.place = reading_place_from_start(reading, reading->first_skipped.place);
    for (size_t i = 0; parser->collect && i < driver.worker_count; i++)
        parser->collect(reading, driver.workers[i]->state, shared);
    merge_workers(&driver);

    for (size_t i = 0; i < driver.worker_count; i++)
        free_worker(driver.workers[i]);
    buffer_destroy(&driver.carry);
    pthread_mutex_destroy(&driver.lock);
    return !reading->failed && !stop_on_fault(reading);
}
