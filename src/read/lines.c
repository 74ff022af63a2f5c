#include "read/lines.h"

#include "base/parallel.h"

// A block fits in a core's second-level cache. The probe is where the end of a block is looked for first.
enum { BLOCK_BYTES = 512 << 10, PROBE_BYTES = 16 << 10, BLOCKS_FOR_ONE_THREAD = 1 };

typedef bool record_test(struct span previous_line, struct span line);

// Returns where the line that ends at `end` starts, or 0 if its start is not in sight.
static size_t line_start(struct span text, size_t end) {
    return span_find_last_byte(span_head(text, end - 1), '\n') + 1;
}

static struct span line_between(struct span text, size_t start, size_t end) {
    return span_trim_end(span_from(span_head(text, end), start));
}

// Returns the last place where a record starts, or 0. The text may begin and end in mid-line.
static size_t last_boundary(struct span text, record_test *starts_record) {
    size_t end = span_find_last_byte(text, '\n') + 1;
    if (!starts_record || end == 0)
        return end;
    for (size_t start = line_start(text, end), previous; start > 0; end = start, start = previous) {
        previous = line_start(text, start);
        if (previous > 0 &&
            starts_record(line_between(text, previous, start), line_between(text, start, end)))
            return start;
    }
    return 0;
}

// Adds input to what is in the block until it holds whole records, and returns their length. What is
// left over is the start of the next record.
static size_t fill_block(struct reading *reading, struct source *source, record_test *starts_record) {
    struct buffer *block = &reading->block;
    for (size_t step = BLOCK_BYTES;; step = block->length) {
        if (source_append(source, block, step) < step)
            return source_error(source) ? 0 : block->length;
        size_t boundary = last_boundary(buffer_span(block), starts_record);
        if (boundary)
            return boundary;
        if (block->length >= MAX_RECORD_BYTES)
            return reading_fail(reading, "a line or sample is longer than the limit of %d MiB",
                                MAX_RECORD_BYTES >> 20);
    }
}

static bool stop_on_fault(struct reading *reading) {
    return reading_fault(reading) && !reading_fail(reading, "%s", reading_fault(reading));
}

bool reading_refill(struct reading *reading) {
    if (reading->in_block || stop_on_fault(reading))
        return false;
    struct buffer *block = &reading->block;
    if (block->length) {
        block->length -= (size_t)(reading->unread.at - block->data);
        memmove(block->data, reading->unread.at, block->length);
    }
    size_t length = fill_block(reading, reading->source, NULL);
    reading->unread = span_head(buffer_span(block), length);
    return length > 0;
}

// ---- Several threads

struct worker {
    struct driver *driver;
    struct reading *reading; // the first worker's is the caller's; the others' is `own_reading`
    struct reading own_reading;
    struct profile own_profile;
    void *state;
    pthread_t thread;
};

struct driver {
    const struct block_parser *parser;
    void *shared;
    struct reading *reading;
    unsigned jobs;
    bool ordered;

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
        profile_destroy(&worker->own_profile);
        free(worker->state);
    }
    free(worker);
}

static struct worker *new_worker(struct driver *driver) {
    const struct reading *first = driver->reading;
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker || !(worker->state = calloc(1, driver->parser->state_size)) ||
        !profile_init(&worker->own_profile, driver->ordered)) {
        free_worker(worker);
        return NULL;
    }
    worker->driver = driver;
    worker->own_profile.names.keep_semicolons = first->profile->names.keep_semicolons;
    worker->own_reading =
        (struct reading){.name = first->name, .options = first->options, .profile = &worker->own_profile};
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
        reading->unread = buffer_span(&reading->block);
        driver->parser->parse(reading, worker->state, driver->shared);
        stop_on_fault(reading);

        pthread_mutex_lock(&driver->lock);
        driver->line_counts.ids[reading->place.block] = (uint32_t)reading->place.line;
        driver->stopped |= reading->failed;
    }
    pthread_mutex_unlock(&driver->lock);
    return NULL;
}

static bool is_earlier(struct place a, struct place b) {
    return a.block != b.block ? a.block < b.block : a.line < b.line;
}

// Keeps the earliest failure and the earliest skipped line, as one thread would have found them.
static void gather_remarks(struct reading *into, const struct reading *from) {
    if (from->failed && (!into->failed || is_earlier(from->failure.place, into->failure.place)))
        into->failure = from->failure;
    into->failed |= from->failed;
    if (from->skipped && (!into->skipped || is_earlier(from->first_skipped.place, into->first_skipped.place)))
        into->first_skipped = from->first_skipped;
    into->skipped += from->skipped;
    into->reported_losses += from->reported_losses;
}

static void count_from_start(struct place *place, const struct id_list *line_counts) {
    for (; place->block > 0 && place->line > 0; place->block--)
        place->line += line_counts->ids[place->block - 1];
}

struct merge_round {
    struct worker **workers;
    size_t stride;
};

static void merge_pair(void *context, size_t pair) {
    const struct merge_round *round = context;
    struct worker **left = &round->workers[2 * pair * round->stride], **right = left + round->stride;
    profile_merge((*left)->reading->profile, (*right)->reading->profile, 0);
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
                            .jobs = parallel_jobs(reading->options->jobs),
                            .ordered = reading->profile->tree.ordered,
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
    count_from_start(&reading->failure.place, &driver.line_counts);
    count_from_start(&reading->first_skipped.place, &driver.line_counts);
    for (size_t i = 0; parser->collect && i < driver.worker_count; i++)
        parser->collect(reading, driver.workers[i]->state, shared);
    merge_workers(&driver);

    for (size_t i = 0; i < driver.worker_count; i++)
        free_worker(driver.workers[i]);
    buffer_destroy(&driver.carry);
    free(driver.line_counts.ids);
    pthread_mutex_destroy(&driver.lock);
    return !reading->failed && !stop_on_fault(reading);
}
