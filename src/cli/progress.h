// A progress bar on standard error, for reading that takes longer than half a second.
#ifndef FLAMEC_CLI_PROGRESS_H
#define FLAMEC_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress_bar {
    double next_time; // in seconds, on the monotonic clock
    bool visible;
};

void progress_bar_init(struct progress_bar *bar);

// Fits flamec_read_options.progress, with the bar as its context.
void progress_bar_update(void *context, uint64_t done, uint64_t total);

// Call before anything else is printed.
void progress_bar_erase(struct progress_bar *bar);

#endif
