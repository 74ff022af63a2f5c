// The symbols of the recorded kernel and its modules. Each boot puts them at other addresses, so a list
// serves only if it is of the same build and the same boot.
#ifndef FLAMEC_SYMBOLS_KERNEL_H
#define FLAMEC_SYMBOLS_KERNEL_H

#include "symbols/lists.h"
#include "symbols/symbols.h"

#include <pthread.h>

enum kallsyms_source { KALLSYMS_CACHED, KALLSYMS_RUNNING, KALLSYMS_SOURCES };

// What the kernel's modules share. Any thread may use it.
struct kernel {
    struct search *search;
    const struct module_identity *identity; // NULL until the recording states it
    pthread_mutex_t lock;
    struct kallsyms lists[KALLSYMS_SOURCES];
    bool tried[KALLSYMS_SOURCES], fits[KALLSYMS_SOURCES];
    pthread_t reader;
    bool has_reader;
};

void kernel_init(struct kernel *kernel, struct search *search);
void kernel_destroy(struct kernel *kernel);

// Starts to read the kernel's symbols on a thread of their own, if it has been stated and that has not been
// done.
void kernel_read_ahead(struct kernel *kernel);

// Returns the table for the kernel itself or for one of its modules, or else NULL and the reason.
const struct symbol_table *kernel_symbols(struct kernel *kernel, const struct module_identity *module,
                                          enum symbol_gap *gap);

// Whether the recorded kernel is the build that runs here.
bool kernel_is_running(struct kernel *kernel);

#endif
