// Libraries that few inputs need, and that would take longer to load than a small graph takes to draw. They
// are opened on first use. A build with LINK_ALL_LIBRARIES, as on macOS or for a static program, links them.
//
//     #define FUNCTIONS(ROW) ROW(archive_read_new) ROW(archive_read_free)
//     DEFINE_LIBRARY(libarchive, "libarchive.so.13", FUNCTIONS)
//
// defines `struct libarchive`, which has a pointer to each function, the variable `libarchive`, and
// `const char *libarchive_load(void)`. That returns NULL once the pointers are set, or else the reason.
#ifndef FLAMEC_BASE_LIBRARY_H
#define FLAMEC_BASE_LIBRARY_H

#include "base/span.h"

#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_ADDRESS(function) function,
#define LIBRARY_NAME(function) #function,

#ifdef LINK_ALL_LIBRARIES

#define DEFINE_LIBRARY(name, file, FUNCTIONS)                                                                \
    static const struct name { FUNCTIONS(LIBRARY_POINTER) }(name) = {FUNCTIONS(LIBRARY_ADDRESS)};            \
    static const char *name##_load(void) {                                                                   \
        return NULL;                                                                                         \
    }

#else

#define DEFINE_LIBRARY(name, file, FUNCTIONS)                                                                \
    static struct name { FUNCTIONS(LIBRARY_POINTER) }(name);                                                 \
    static const char *name##_load(void) {                                                                   \
        static const char *const functions[] = {FUNCTIONS(LIBRARY_NAME) NULL};                               \
        static bool loaded;                                                                                  \
        return library_load(file, functions, &(name), &loaded);                                              \
    }

// Fills `pointers` with the addresses of the functions, unless `loaded` says that it has. Any thread may call
// it. Returns NULL, or a reason that is valid until the thread's next call.
const char *library_load(const char *file, const char *const *functions, void *pointers, bool *loaded);

#endif

#endif
