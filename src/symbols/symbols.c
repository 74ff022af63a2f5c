#include "symbols/symbols.h"

#include "symbols/elf/binary.h"
#include "symbols/files.h"
#include "symbols/kernel.h"

#include <sys/stat.h>

struct symbols {
    struct search search;
    struct kernel kernel;
    struct module *newest;
};

struct module {
    struct symbols *symbols;
    struct module *older;
    struct module_identity identity;
    struct buffer texts; // the identity's
    bool is_open;
    enum symbol_gap gap;

    // Once it is open, at most one of these has its symbols.
    struct binary *binary;
    const struct symbol_table *table;
    struct jit_map jit_map;
};

struct symbols *symbols_new(const struct symbol_search *search, const char **fault) {
    if ((*fault = elfutils_load()))
        return NULL;
    struct symbols *symbols = calloc(1, sizeof *symbols);
    if (!symbols) {
        *fault = OUT_OF_MEMORY;
        return NULL;
    }
    symbols->search.given = *search;
    kernel_init(&symbols->kernel, &symbols->search);
    return symbols;
}

void symbols_free(struct symbols *symbols) {
    if (!symbols)
        return;
    kernel_destroy(&symbols->kernel); // first, since its thread may still be reading a module's identity
    for (struct module *module = symbols->newest, *older; module; module = older) {
        older = module->older;
        binary_free(module->binary);
        jit_map_destroy(&module->jit_map);
        buffer_destroy(&module->texts);
        free(module);
    }
    free(symbols);
}

bool symbols_failed(const struct symbols *symbols) {
    return symbols->search.failed;
}

struct module *module_new(struct symbols *symbols, const struct module_identity *identity) {
    struct module *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    *module = (struct module){symbols, symbols->newest, *identity, .gap = GAP_STRIPPED};
    symbols->newest = module;
    paths_add(&module->texts, "%s", identity->path);
    if (identity->anchor)
        paths_add(&module->texts, "%s", identity->anchor);
    size_t position = 0;
    module->identity.path = paths_next(&symbols->search, &module->texts, &position);
    module->identity.anchor = paths_next(&symbols->search, &module->texts, &position);
    if (module->texts.failed)
        return NULL;
    if (identity->kind == MODULE_KERNEL && !symbols->kernel.identity)
        symbols->kernel.identity = &module->identity;
    return module;
}

void symbols_expect_kernel(struct symbols *symbols) {
    kernel_read_ahead(&symbols->kernel);
}

struct module_identity *module_identity(struct module *module) {
    return &module->identity;
}

static void open_jit_map(struct module *module) {
    struct search *search = &module->symbols->search;
    struct buffer paths = {0};
    if (search->given.root)
        paths_add(&paths, "%s%s", search->given.root, module->identity.path);
    paths_add(&paths, "%s", module->identity.path); // where perf looks, whatever the root
    size_t position = 0;
    for (const char *path; !module->table && (path = paths_next(search, &paths, &position));)
        if (jit_map_read(&module->jit_map, search, path))
            module->table = &module->jit_map.table;
    module->gap = module->table ? GAP_STRIPPED : GAP_MISSING;
    buffer_destroy(&paths);
}

static void open_module(struct module *module) {
    if (module->is_open)
        return;
    module->is_open = true;
    struct symbols *symbols = module->symbols;
    const struct module_identity *identity = &module->identity;
    switch (identity->kind) {
    case MODULE_FILE:
        module->binary = binary_open(&symbols->search, identity, &module->gap);
        break;
    case MODULE_VDSO: {
        bool trusts_own = identity->build_id.size == 0 && kernel_is_running(&symbols->kernel);
        module->binary = binary_open_vdso(&symbols->search, identity, trusts_own, &module->gap);
        break;
    }
    case MODULE_JIT:
        open_jit_map(module);
        break;
    case MODULE_KERNEL:
    case MODULE_KERNEL_MODULE:
        module->table = kernel_symbols(&symbols->kernel, identity, &module->gap);
        if (!module->table && identity->kind == MODULE_KERNEL)
            module->binary = binary_open_vmlinux(&symbols->search, identity);
        break;
    case MODULE_NAMELESS:
        break;
    }
}

void module_look_up(struct module *module, uint64_t address, enum detail detail, struct code_frames *frames) {
    open_module(module);
    if (module->binary) {
        binary_look_up(module->binary, address, detail, frames);
    } else if (module->table) {
        const struct symbol *symbol = symbol_table_find(module->table, address);
        // All of the kernel's modules are in one table.
        if (symbol && symbol->start >= module->identity.start)
            code_frames_push(frames, (struct code_frame){.function = symbol->name});
    }
}

void module_look_up_return(struct module *module, uint64_t address, enum detail detail,
                           struct code_frames *frames) {
    open_module(module);
    size_t before = frames->count;
    // A call that never returns may be its function's last instruction. But assembly runs on into a label,
    // and the kernel's chains hold the addresses at which it was interrupted, which may be a function's
    // first.
    bool steps_back =
        module->binary ? !binary_has_label_at(module->binary, address) : module->identity.kind == MODULE_JIT;
    if (steps_back)
        module_look_up(module, address - 1, detail, frames);
    // No call comes before the address that a signal handler, or a new thread, returns to.
    if (frames->count == before)
        module_look_up(module, address, detail, frames);
}

enum symbol_gap module_gap(const struct module *module) {
    return module->binary ? GAP_STRIPPED : module->gap;
}

void module_refresh(struct module *module) {
    struct stat status;
    if (module->identity.kind != MODULE_JIT || stat(module->identity.path, &status) != 0 ||
        (uint64_t)status.st_size == module->jit_map.text.length)
        return;
    jit_map_destroy(&module->jit_map);
    module->table = NULL;
    module->is_open = false;
}

struct unwind_rule *module_unwind_rule(struct module *module, uint64_t address) {
    if (module->identity.kind != MODULE_FILE && module->identity.kind != MODULE_VDSO)
        return NULL;
    open_module(module);
    return module->binary ? binary_unwind_rule(module->binary, address) : NULL;
}
