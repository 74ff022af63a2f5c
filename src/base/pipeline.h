// Works through an input that must be cut up in order, on as many threads as it keeps busy.
//
//     thread 1    take  work . . . . .  collect  take  work ...
//     thread 2          take  work . .           collect  take ...
#ifndef FLAMEC_BASE_PIPELINE_H
#define FLAMEC_BASE_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>

enum taken {
    TAKEN_NOTHING, // the input has ended
    TAKEN,
    TAKEN_WANTS_HELP // and another thread should start, so that a small input pays for none
};

// Each step is given what all threads share, and its own thread's worker.
struct pipeline {
    size_t worker_size; // a worker starts as that many zeroed bytes, and is kept from piece to piece

    // Claims the next piece of the input. For one thread at a time.
    enum taken (*take)(void *shared, void *worker);

    // For any number of threads at once. Returns whether more should be taken.
    bool (*work)(void *shared, void *worker);

    // For one piece at a time, in the order of taking. After it returns false, no piece is taken or
    // collected. May be NULL, and then no thread waits for another.
    bool (*collect)(void *shared, void *worker);

    // Called once, when all threads have ended, to free what the workers hold. The first is the caller's.
    void (*finish)(void *shared, void *const *workers, size_t count);
};

// Uses up to `jobs` threads, the caller's included. Returns false if there was no memory to begin.
bool pipeline_run(const struct pipeline *pipeline, void *shared, unsigned jobs);

#endif
