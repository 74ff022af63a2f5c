#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

// Nothing recurses on the input, and a small stack fits under a cap on address space.
enum { STACK_BYTES = 1 << 20 };

static long usable_cores(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned parallel_jobs(unsigned asked) {
    long jobs = asked ? (long)asked : usable_cores();
    return jobs < 1 ? 1 : jobs > MAX_JOBS ? MAX_JOBS : (unsigned)jobs;
}

// In a virtual machine, Linux may leave a new thread queued behind its busy creator, since an idle core looks
// unavailable to it. This moves the thread once, and then leaves it free.
static void move_to_another_core(pthread_t thread) {
#ifdef CPU_COUNT
    cpu_set_t allowed, others;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR(own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

bool parallel_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        move_to_another_core(*thread);
    return started;
}

struct queue {
    atomic_size_t next;
    size_t count;
    void (*task)(void *context, size_t index);
    void *context;
};

static void *work(void *argument) {
    struct queue *queue = argument;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->task(queue->context, index);
    return NULL;
}

void parallel_run(size_t count, unsigned jobs, void (*task)(void *context, size_t index), void *context) {
    struct queue queue = {.count = count, .task = task, .context = context};
    pthread_t helpers[MAX_JOBS];
    size_t wanted = jobs < count ? jobs : count;
    size_t started = 0;
    while (started + 1 < wanted && parallel_start(&helpers[started], work, &queue))
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
