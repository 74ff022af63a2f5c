// The two lists of symbols that are text: a JIT's perf-PID.map, and the kernel's kallsyms.
#ifndef FLAMEC_SYMBOLS_LISTS_H
#define FLAMEC_SYMBOLS_LISTS_H

#include "base/buffer.h"
#include "base/dictionary.h"
#include "symbols/files.h"
#include "symbols/table.h"

// Both start zeroed. Their tables point into `text`.
struct jit_map {
    struct buffer text;
    struct symbol_table table;
};

struct kallsyms {
    struct buffer text;
    struct symbol_table kernel, modules;
    struct dictionary module_names; // the value is the module's index in `module_starts`
    uint64_t *module_starts;        // the address of each one's first function
    size_t module_capacity;
    uint64_t text_end, data_end; // _etext and _edata; 0 if they are not listed
    bool is_hidden;              // all addresses are 0, as kptr_restrict has it
};

// Both return false if there is no such file.
bool jit_map_read(struct jit_map *map, struct search *search, const char *path);
bool kallsyms_read(struct kallsyms *list, struct search *search, const char *path);

void jit_map_destroy(struct jit_map *map);
void kallsyms_destroy(struct kallsyms *list);

// Returns the address of the first function of a loadable module, such as `xfs`, or 0.
uint64_t kallsyms_module_start(const struct kallsyms *list, struct span name);

#endif
