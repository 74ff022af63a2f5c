// The files that symbols come from. Their paths come from a recording, which anyone may have written.
#ifndef FLAMEC_SYMBOLS_FILES_H
#define FLAMEC_SYMBOLS_FILES_H

#include "symbols/symbols.h"

#include <stdatomic.h>

// What all that look for symbols share.
struct search {
    struct symbol_search given;
    atomic_bool failed; // memory ran out, so whatever was not found may yet be there
};

// Returns zeroed memory, or notes the failure and returns NULL.
void *search_allocate(struct search *search, size_t size);

// Appends all of a regular file, and a NUL that is not counted. Returns false if there is none to read.
bool symbol_file_read(struct search *search, const char *path, struct buffer *out);

// Paths at which to look for a file, each followed by a NUL.
void paths_add(struct buffer *paths, const char *format, ...) PRINTF_LIKE(2);

// Adds the places where perf's build-id cache may have that file of a build: "elf", "debug", "vdso" or
// "kallsyms".
void paths_add_cached(struct buffer *paths, struct search *search, const struct build_id *id,
                      const char *file);

// Returns the path at `*position` and moves that on, or returns NULL after the last.
const char *paths_next(struct search *search, const struct buffer *paths, size_t *position);

static inline const char *search_root(struct search *search) {
    return search->given.root ? search->given.root : "";
}

#endif
