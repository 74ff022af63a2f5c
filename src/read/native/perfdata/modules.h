// The distinct files, and other homes of code, that a recording maps.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_MODULES_H
#define FLAMEC_READ_NATIVE_PERFDATA_MODULES_H

#include "read/native/perfdata/header.h"
#include "read/native/perfdata/tasks.h"
#include "symbols/symbols.h"

// For addresses that nothing is mapped at.
enum { NO_MODULE = 0 };

struct mapped_module {
    struct module *symbols;
    const char *shown;    // as `perf script` prints it
    const char *function; // if it is a single one, as a BPF program is; or NULL
    bool has_noted_id;    // its build id is the one that perf noted for the path when it ended
};

// Set the first two, leave the rest zeroed, and call modules_init.
struct modules {
    struct symbols *symbols;
    const struct header *header;

    struct mapped_module *items;
    size_t count, capacity;
    struct dictionary by_identity, first_by_path; // the values are indexes
    struct buffer key, path;
    uint32_t kernel; // NO_MODULE until it is mapped
    bool failed;     // memory ran out
};

void modules_init(struct modules *modules);
void modules_destroy(struct modules *modules);

// Applies a PERF_RECORD_MMAP, _MMAP2 or _KSYMBOL. Returns false if the record is damaged.
bool modules_map(struct modules *modules, struct tasks *tasks, const struct record *record);

#endif
