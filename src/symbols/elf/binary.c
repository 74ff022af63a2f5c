// Each part is read when it is first needed: debug information can take a hundred times as long as symbols.
#include "symbols/elf/binary.h"

#include "symbols/elf/frame_rules.h"
#include "symbols/elf/functions.h"
#include "symbols/elf/mini_debug.h"
#include "symbols/elf/scopes.h"
#include "symbols/elf/search.h"

struct binary {
    struct search *search;
    const char *path;
    struct elf_file *code;
    bool counts_from_base;
    bool is_kernel; // addresses are those at run time, and `shift` above those in the file
    uint64_t shift;

    bool has_read_symbols, has_read_stubs;
    struct elf_file *symbol_file; // NULL if `code` has the symbols, or nothing has
    struct symbol_table functions, stubs;
    struct dictionary stub_names;

    bool has_read_dwarf;
    struct elf_file *debug_file, *shared_file; // as `symbol_file`
    Dwarf *dwarf, *shared_dwarf;
    struct scopes *scopes;

    bool has_sought_debug_frames;
    Dwarf_CFI *debug_frames; // `dwarf` owns them
};

static struct binary *binary_new(struct search *search, const struct module_identity *identity,
                                 struct elf_file *code) {
    struct binary *binary = code ? search_allocate(search, sizeof *binary) : NULL;
    if (binary)
        *binary = (struct binary){.search = search,
                                  .path = identity->path,
                                  .code = code,
                                  .counts_from_base = identity->counts_from_base};
    else
        elf_file_close(code);
    return binary;
}

struct binary *binary_open(struct search *search, const struct module_identity *identity,
                           enum symbol_gap *gap) {
    return binary_new(search, identity, search_code(search, identity, gap));
}

struct binary *binary_open_vdso(struct search *search, const struct module_identity *identity,
                                bool trusts_own, enum symbol_gap *gap) {
    *gap = GAP_OTHER_KERNEL;
    return binary_new(search, identity, search_vdso(search, identity, trusts_own));
}

void binary_free(struct binary *binary) {
    if (!binary)
        return;
    scopes_free(binary->scopes);
    elfutils.dwarf_end(binary->dwarf);
    elfutils.dwarf_end(binary->shared_dwarf);
    symbol_table_destroy(&binary->functions);
    symbol_table_destroy(&binary->stubs);
    dictionary_destroy(&binary->stub_names);
    elf_file_close(binary->shared_file);
    elf_file_close(binary->debug_file);
    elf_file_close(binary->symbol_file);
    elf_file_close(binary->code);
    free(binary);
}

// ---- Symbols

static void read_symbols(struct binary *binary) {
    if (binary->has_read_symbols)
        return;
    binary->has_read_symbols = true;
    const struct elf_file *file = binary->code;
    if (!elf_has_symbol_table(file))
        file = binary->symbol_file =
            search_debug_file(binary->search, binary->path, file, elf_has_symbol_table);
    if (!file) {
        elf_add_functions(binary->code, ".dynsym", &binary->functions);
        // That has only the functions that are not exported.
        file = binary->symbol_file = mini_debug_open(binary->search, binary->code);
    }
    if (file)
        elf_add_functions(file, ".symtab", &binary->functions);
    symbol_table_finish(&binary->functions);
}

struct binary *binary_open_vmlinux(struct search *search, const struct module_identity *identity) {
    if (!identity->anchor || identity->anchor_address == 0)
        return NULL;
    struct binary *binary = binary_new(search, identity, search_vmlinux(search, identity));
    if (!binary)
        return NULL;
    read_symbols(binary);
    for (size_t i = 0; i < binary->functions.count; i++) {
        if (strcmp(binary->functions.symbols[i].name, identity->anchor) == 0) {
            binary->is_kernel = true;
            binary->shift = identity->anchor_address - binary->functions.symbols[i].start;
            return binary;
        }
    }
    binary_free(binary);
    return NULL;
}

// Turns an address as the module's user knows it into the one that symbols and DWARF have.
static bool translate(const struct binary *binary, uint64_t *address) {
    if (binary->counts_from_base) {
        *address += elf_base_address(binary->code);
        return true;
    }
    if (!binary->is_kernel)
        return elf_address_at(binary->code, *address, address);
    *address -= binary->shift;
    return true;
}

bool binary_has_label_at(struct binary *binary, uint64_t address) {
    read_symbols(binary);
    const struct symbol *symbol =
        translate(binary, &address) ? symbol_table_find(&binary->functions, address) : NULL;
    return symbol && symbol->is_unsized && symbol->start == address;
}

static const char *symbol_at(struct binary *binary, uint64_t address) {
    read_symbols(binary);
    const char *function = elf_function_at(&binary->functions, address);
    if (function)
        return function;
    if (!binary->has_read_stubs) {
        binary->has_read_stubs = true;
        elf_add_stubs(binary->code, &binary->functions, &binary->stubs, &binary->stub_names);
        symbol_table_finish(&binary->stubs);
    }
    const struct symbol *stub = symbol_table_find(&binary->stubs, address);
    return stub ? stub->name : NULL;
}

// ---- DWARF

// libdw takes the names that `dwz --dwarf-5` has moved to a supplementary file from the wrong place.
static bool has_debug_information(const struct elf_file *file) {
    return elf_has_debug_section(file, "info") && !elf_has_debug_section(file, "sup");
}

// Left to itself, libdw would open the shared file that dwz names, whatever that is.
static bool attach_shared_dwarf(struct binary *binary) {
    const char *path;
    const void *bytes;
    ssize_t size = elfutils.dwelf_dwarf_gnu_debugaltlink(binary->dwarf, &path, &bytes);
    if (size <= 0)
        return size == 0;
    struct build_id id = build_id_from((struct span){bytes, (size_t)size});
    binary->shared_file = search_shared_debug_file(binary->search, path, &id);
    if (!binary->shared_file || elf_has_section(binary->shared_file, ".gnu_debugaltlink"))
        return false;
    binary->shared_dwarf = elfutils.dwarf_begin_elf(binary->shared_file->elf, DWARF_C_READ, NULL);
    elfutils.dwarf_setalt(binary->dwarf, binary->shared_dwarf);
    return binary->shared_dwarf;
}

static void read_dwarf(struct binary *binary) {
    if (binary->has_read_dwarf)
        return;
    binary->has_read_dwarf = true;
    const struct elf_file *file = binary->code;
    if (!has_debug_information(file))
        file = binary->debug_file =
            search_debug_file(binary->search, binary->path, file, has_debug_information);
    // A binary may have .debug_frame and nothing else.
    binary->dwarf = elfutils.dwarf_begin_elf((binary->debug_file ? binary->debug_file : binary->code)->elf,
                                             DWARF_C_READ, NULL);
    if (file && binary->dwarf && attach_shared_dwarf(binary) && !(binary->scopes = scopes_new(binary->dwarf)))
        binary->search->failed = true;
}

// Leaves the frames from `first` on with what was asked for, and a name for the outermost.
static void settle_frames(struct code_frames *frames, size_t first, enum detail detail, const char *symbol) {
    if (frames->count == first) {
        if (symbol)
            code_frames_push(frames, (struct code_frame){.function = symbol});
        return;
    }
    struct code_frame outermost = frames->items[frames->count - 1];
    frames->count = detail == DETAIL_INLINES ? frames->count - 1 : first;
    // perf too takes the name from DWARF only when it shows inlined frames.
    if (symbol && (detail != DETAIL_INLINES || !outermost.function))
        outermost.function = symbol;
    if (outermost.function)
        code_frames_push(frames, outermost);
    else
        frames->count = first;
}

void binary_look_up(struct binary *binary, uint64_t address, enum detail detail, struct code_frames *frames) {
    if (!translate(binary, &address))
        return;
    const char *symbol = symbol_at(binary, address);
    frames->failed |= binary->functions.failed || binary->stubs.failed;
    size_t first = frames->count;
    if (detail != DETAIL_FUNCTION) {
        read_dwarf(binary);
        if (binary->scopes)
            scopes_look_up(binary->scopes, address, frames);
    }
    settle_frames(frames, first, detail, symbol);
}

// ---- Unwinding

static bool has_debug_frames(const struct elf_file *file) {
    return elf_has_debug_section(file, "frame");
}

// Go, and C that is built without unwind tables, have their rules only among the debug information.
static void seek_debug_frames(struct binary *binary) {
    binary->has_sought_debug_frames = true;
    if (!has_debug_frames(binary->code)) {
        struct elf_file *file =
            search_debug_file(binary->search, binary->path, binary->code, has_debug_frames);
        if (!file)
            return;
        elf_file_close(file);
    }
    read_dwarf(binary);
    binary->debug_frames = elfutils.dwarf_getcfi(binary->dwarf);
}

struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset) {
    uint64_t address;
    if (!elf_address_at(binary->code, offset, &address))
        return NULL;
    unsigned machine = binary->code->header.e_machine;
    struct unwind_rule *rule = frame_rule_at(binary->search, elf_frames(binary->code), machine, address);
    // Only GNU ld for x86 writes rules for stubs.
    if (!rule && elf_is_in_stub(binary->code, address))
        return frame_rule_at_entry(binary->search, machine);
    if (!rule && !binary->has_sought_debug_frames)
        seek_debug_frames(binary);
    return rule ? rule : frame_rule_at(binary->search, binary->debug_frames, machine, address);
}
