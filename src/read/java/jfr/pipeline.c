#include "read/java/jfr/pipeline.h"

#include "base/parallel.h"
#include "read/java/jfr/input.h"

// Collecting takes turns, so more threads would only wait. Two chunks may be in hand whatever their size.
enum { MAX_WORKERS = 6, CHUNKS_ALWAYS_ALLOWED = 2, BYTES_IN_HAND = 32 << 20 };

struct pipeline {
    struct reading *reading;
    struct jfr_request *request;
    jfr_collector *collect;
    void *context;

    pthread_mutex_t input_lock; // over the source and the members down to the next lock
    uint64_t position, taken;
    bool input_ended;
    pthread_t helpers[MAX_WORKERS];
    unsigned helper_count, helper_limit;

    pthread_mutex_t turn_lock; // over the rest
    pthread_cond_t turn_changed;
    uint64_t collected, collected_bytes;
    bool stopped;
};

static void *work(void *argument);

static bool has_room(const struct pipeline *pipeline) {
    return pipeline->taken - pipeline->collected < CHUNKS_ALWAYS_ALLOWED ||
           pipeline->position - pipeline->collected_bytes < BYTES_IN_HAND;
}

// Returns false if there is no point in taking another chunk.
static bool wait_for_room(struct pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->turn_lock);
    while (!pipeline->stopped && !has_room(pipeline))
        pthread_cond_wait(&pipeline->turn_changed, &pipeline->turn_lock);
    bool stopped = pipeline->stopped;
    pthread_mutex_unlock(&pipeline->turn_lock);
    return !stopped;
}

// Threads start one by one as chunks keep coming. Each keeps a buffer, so none starts that would only wait.
static void add_helper(struct pipeline *pipeline) {
    unsigned workers = pipeline->helper_count + 1;
    bool would_wait =
        workers >= CHUNKS_ALWAYS_ALLOWED && pipeline->position / pipeline->taken * workers >= BYTES_IN_HAND;
    if (pipeline->helper_count < pipeline->helper_limit && !would_wait &&
        parallel_start(&pipeline->helpers[pipeline->helper_count], work, pipeline))
        pipeline->helper_count++;
}

static void take_chunk(struct pipeline *pipeline, struct jfr_chunk *chunk) {
    struct source *source = pipeline->reading->source;
    chunk->position = pipeline->position;
    pipeline->input_ended = !jfr_take_chunk(chunk, source) || source_peek(source, 1).length == 0;
    pipeline->position += chunk->size;
    if (pipeline->taken++ == 0)
        pipeline->request->window = reading_window(pipeline->reading, chunk->clock.start);
    if (!pipeline->input_ended)
        add_helper(pipeline);
}

// Returns false if no chunk is left; otherwise sets the chunk's place in the input's order.
static bool next_chunk(struct pipeline *pipeline, struct jfr_chunk *chunk, uint64_t *turn) {
    pthread_mutex_lock(&pipeline->input_lock);
    bool has_next = !pipeline->input_ended && wait_for_room(pipeline);
    *turn = pipeline->taken;
    if (has_next)
        take_chunk(pipeline, chunk);
    else
        pipeline->input_ended = true;
    pthread_mutex_unlock(&pipeline->input_lock);
    return has_next;
}

static void collect_in_turn(struct pipeline *pipeline, uint64_t turn, const struct jfr_chunk *chunk,
                            struct jfr_harvest *harvest) {
    pthread_mutex_lock(&pipeline->turn_lock);
    while (pipeline->collected != turn)
        pthread_cond_wait(&pipeline->turn_changed, &pipeline->turn_lock);
    bool stopped = pipeline->stopped;
    pthread_mutex_unlock(&pipeline->turn_lock);

    stopped = stopped || !pipeline->collect(pipeline->context, chunk, harvest) || chunk->fault;

    pthread_mutex_lock(&pipeline->turn_lock);
    pipeline->stopped = stopped;
    pipeline->collected++;
    pipeline->collected_bytes += chunk->size;
    pthread_cond_broadcast(&pipeline->turn_changed);
    pthread_mutex_unlock(&pipeline->turn_lock);
}

static void *work(void *argument) {
    struct pipeline *pipeline = argument;
    struct jfr_chunk chunk = {0};
    for (uint64_t turn; next_chunk(pipeline, &chunk, &turn); jfr_chunk_reset(&chunk)) {
        struct jfr_harvest harvest = {0};
        if (!chunk.fault && jfr_open_chunk(&chunk, pipeline->reading->source))
            jfr_harvest(&harvest, &chunk, pipeline->request);
        collect_in_turn(pipeline, turn, &chunk, &harvest);
        jfr_harvest_destroy(&harvest);
    }
    jfr_chunk_destroy(&chunk);
    return NULL;
}

void jfr_run_pipeline(struct reading *reading, struct jfr_request *request, jfr_collector *collect,
                      void *context) {
    unsigned jobs = parallel_jobs(reading->options->jobs);
    struct pipeline pipeline = {.reading = reading,
                                .request = request,
                                .collect = collect,
                                .context = context,
                                .input_lock = PTHREAD_MUTEX_INITIALIZER,
                                .helper_limit = (jobs < MAX_WORKERS ? jobs : MAX_WORKERS) - 1,
                                .turn_lock = PTHREAD_MUTEX_INITIALIZER,
                                .turn_changed = PTHREAD_COND_INITIALIZER};
    work(&pipeline);
    // The input has ended, so no more helpers start.
    for (unsigned i = 0; i < pipeline.helper_count; i++)
        pthread_join(pipeline.helpers[i], NULL);
    pthread_mutex_destroy(&pipeline.input_lock);
    pthread_mutex_destroy(&pipeline.turn_lock);
    pthread_cond_destroy(&pipeline.turn_changed);
}
