#include "base/library.h"

#ifndef LINK_ALL_LIBRARIES

#include <dlfcn.h>
#include <pthread.h>

static bool find_functions(void *library, const char *const *functions, char *pointers) {
    for (; *functions; functions++, pointers += sizeof(void *)) {
        void *address = dlsym(library, *functions);
        if (!address)
            return false;
        memcpy(pointers, &address, sizeof address);
    }
    return true;
}

const char *library_load(const char *file, const char *const *functions, void *pointers, bool *loaded) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *fault = NULL;
    pthread_mutex_lock(&lock);
    if (!*loaded) {
        // It stays open, since the pointers serve every later input.
        void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
        *loaded = library && find_functions(library, functions, pointers);
        fault = *loaded ? NULL : dlerror();
    }
    pthread_mutex_unlock(&lock);
    return fault;
}

#endif
