#include "base/pipeline.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

struct run {
    const struct pipeline *pipeline;
    void *shared;
    unsigned jobs;
    atomic_bool has_ended; // nothing more is to be taken

    pthread_mutex_t input_lock; // over `take` and the members down to the next lock
    uint64_t taken;
    void *workers[MAX_JOBS];
    pthread_t threads[MAX_JOBS]; // but for the first worker
    size_t started, introduced;  // how many workers there are, and how many of them have their thread

    pthread_mutex_t turn_lock; // over the rest
    pthread_cond_t turn_changed;
    uint64_t collected;
    bool stops_collecting;
};

static void *run_thread(void *argument);

// If the system has no thread or memory to give, those that there are do the work.
static void start_helper(struct run *run) {
    void *worker = calloc(1, run->pipeline->worker_size);
    if (worker && parallel_start(&run->threads[run->started], run_thread, run))
        run->workers[run->started++] = worker;
    else
        free(worker);
}

// Returns false if there is nothing to take, and else sets the piece's place in the order.
static bool take(struct run *run, void *worker, uint64_t *turn) {
    pthread_mutex_lock(&run->input_lock);
    enum taken taken = run->has_ended ? TAKEN_NOTHING : run->pipeline->take(run->shared, worker);
    if (taken == TAKEN_NOTHING)
        run->has_ended = true;
    else
        *turn = run->taken++;
    if (taken == TAKEN_WANTS_HELP && run->started < run->jobs)
        start_helper(run);
    pthread_mutex_unlock(&run->input_lock);
    return taken != TAKEN_NOTHING;
}

static void collect_in_turn(struct run *run, void *worker, uint64_t turn) {
    pthread_mutex_lock(&run->turn_lock);
    while (run->collected != turn)
        pthread_cond_wait(&run->turn_changed, &run->turn_lock);
    pthread_mutex_unlock(&run->turn_lock);

    if (!run->stops_collecting && !run->pipeline->collect(run->shared, worker)) {
        run->stops_collecting = true;
        run->has_ended = true;
    }

    pthread_mutex_lock(&run->turn_lock);
    run->collected++;
    pthread_cond_broadcast(&run->turn_changed);
    pthread_mutex_unlock(&run->turn_lock);
}

static void *run_thread(void *argument) {
    struct run *run = argument;
    pthread_mutex_lock(&run->input_lock);
    void *worker = run->workers[run->introduced++];
    pthread_mutex_unlock(&run->input_lock);

    for (uint64_t turn; take(run, worker, &turn);) {
        if (!run->pipeline->work(run->shared, worker))
            run->has_ended = true;
        if (run->pipeline->collect)
            collect_in_turn(run, worker, turn);
    }
    return NULL;
}

bool pipeline_run(const struct pipeline *pipeline, void *shared, unsigned jobs) {
    struct run run = {.pipeline = pipeline,
                      .shared = shared,
                      .jobs = jobs,
                      .input_lock = PTHREAD_MUTEX_INITIALIZER,
                      .workers = {calloc(1, pipeline->worker_size)},
                      .started = 1,
                      .turn_lock = PTHREAD_MUTEX_INITIALIZER,
                      .turn_changed = PTHREAD_COND_INITIALIZER};
    if (!run.workers[0])
        return false;
    run_thread(&run);
    // The input has ended, so no more threads start.
    for (size_t i = 1; i < run.started; i++)
        pthread_join(run.threads[i], NULL);

    pipeline->finish(shared, run.workers, run.started);
    for (size_t i = 0; i < run.started; i++)
        free(run.workers[i]);
    pthread_mutex_destroy(&run.input_lock);
    pthread_mutex_destroy(&run.turn_lock);
    pthread_cond_destroy(&run.turn_changed);
    return true;
}
