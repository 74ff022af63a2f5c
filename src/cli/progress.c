#include "cli/progress.h"

#include <stdio.h>
#include <time.h>

#define FIRST_DELAY 0.5
#define REDRAW_DELAY 0.1
#define ERASE_LINE "\r\033[K"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void progress_bar_init(struct progress_bar *bar) {
    *bar = (struct progress_bar){.next_time = now() + FIRST_DELAY};
}

void progress_bar_update(void *context, uint64_t done, uint64_t total) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    struct progress_bar *bar = context;
    if (now() < bar->next_time)
        return;
    *bar = (struct progress_bar){now() + REDRAW_DELAY, true};
    double share = done < total ? (double)done / (double)total : 1;
    if (total)
        fprintf(stderr, ERASE_LINE "Reading [%-*.*s] %3.0f%% of %.0f MB", width, (int)(share * width), full,
                100 * share, (double)total / 1e6);
    else
        fprintf(stderr, ERASE_LINE "Reading: %.0f MB", (double)done / 1e6);
}

void progress_bar_erase(struct progress_bar *bar) {
    if (bar->visible)
        fputs(ERASE_LINE, stderr);
    bar->visible = false;
}
