#include "symbols/elf/elfutils.h"

#include <pthread.h>

// libdw needs libelf, so its functions are found there too.
DEFINE_LIBRARY(libdw, "libdw.so.1", ELFUTILS_FUNCTIONS)

struct elfutils elfutils;

static void publish(void) {
#define COPY(function) elfutils.function = libdw.function;
    ELFUTILS_FUNCTIONS(COPY)
    elfutils.elf_version(EV_CURRENT);
}

const char *elfutils_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *fault = libdw_load();
    if (!fault)
        pthread_once(&once, publish);
    return fault;
}
