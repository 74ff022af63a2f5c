// Runs independent tasks on several threads.
#ifndef FLAMEC_BASE_PARALLEL_H
#define FLAMEC_BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_JOBS = 256 };

// How many threads to use: those asked for, or for 0 the cores that this process may use.
unsigned parallel_jobs(unsigned asked);

// Starts a thread with a stack that suits our work. Returns false if the system has none to give.
bool parallel_start(pthread_t *thread, void *(*run)(void *), void *argument);

// Calls task(context, index) for every index below `count`, on up to `jobs` threads, the caller's
// included, and returns when all are done. Tasks start in order.
void parallel_run(size_t count, unsigned jobs, void (*task)(void *context, size_t index), void *context);

#endif
