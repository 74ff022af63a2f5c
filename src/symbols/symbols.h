// From an address in a recorded program to its function, file and line. This knows no profile format.
//
//     struct symbols *symbols = symbols_new(&(struct symbol_search){0}, &fault);
//     struct module *libc = module_new(symbols, &(struct module_identity){MODULE_FILE, path, build_id});
//     module_look_up(libc, file_offset, DETAIL_INLINES, &frames);
//
// A name never comes from other code than what ran: a file must have the recorded build id or, failing one,
// be the recorded inode and unchanged since. Only regular files are opened, and nothing uses the network.
// Files are read on first use. Different threads may use different modules at once.
#ifndef FLAMEC_SYMBOLS_SYMBOLS_H
#define FLAMEC_SYMBOLS_SYMBOLS_H

#include "symbols/build_id.h"

// Its texts are borrowed for as long as the symbols live.
struct symbol_search {
    const char *root;           // in front of every path, or NULL. The user vouches for the files under it
    const char *kernel_release; // of the recording machine, or NULL
    int64_t recorded_by;        // when the recording had ended, in seconds since 1970; 0 if that is not known
};

enum module_kind {
    MODULE_FILE,          // a program or library; addresses are offsets into the file
    MODULE_VDSO,          // the same for the library that the kernel maps into every process
    MODULE_JIT,           // `path` is a perf-PID.map. From here on, addresses are those at run time
    MODULE_KERNEL,        // `anchor` tells one boot from another
    MODULE_KERNEL_MODULE, // `start` does
    MODULE_NAMELESS       // memory that holds no known code
};

// What a recording says of a module. Any part but the first two may be missing, and is then 0.
struct module_identity {
    enum module_kind kind;
    const char *path;
    struct build_id build_id;
    uint64_t inode, inode_generation;
    uint64_t start, end; // where the kernel, or its module, was loaded
    const char *anchor;  // a symbol of the kernel, such as _text
    uint64_t anchor_address;
    bool counts_from_base; // a file's addresses count from where its first segment is loaded
};

// Why a module leaves addresses without a name.
enum symbol_gap {
    GAP_STRIPPED,     // its symbols do not cover them
    GAP_MISSING,      // there is no such file, or no permission to read it
    GAP_DAMAGED,      // the file cannot be read as ELF
    GAP_OTHER_BUILD,  // the file has another build id
    GAP_UNPROVEN,     // there is no build id to go by, and the file is not the one that ran
    GAP_OTHER_KERNEL, // the kernel's symbols are another kernel's, or another boot's
    GAP_HIDDEN_KERNEL // the kernel does not show its addresses to this user
};

enum detail {
    DETAIL_FUNCTION, // needs only a symbol table
    DETAIL_LINE,     // and the file and line, from DWARF
    DETAIL_INLINES   // and the calls that were inlined there
};

// The texts live as long as the module, or until it is refreshed.
struct code_frame {
    const char *function; // mangled
    const char *file;     // or NULL
    uint32_t line;        // or 0
};

// Starts zeroed.
struct code_frames {
    struct code_frame *items;
    size_t count, capacity;
    bool failed; // memory ran out
};

static inline void code_frames_push(struct code_frames *frames, struct code_frame frame) {
    if (ARRAY_RESERVE(frames->items, frames->capacity, frames->count + 1))
        frames->items[frames->count++] = frame;
    else
        frames->failed = true;
}

struct symbols;
struct module;
struct unwind_rule;

// Returns NULL, and sets the reason, if elfutils cannot be loaded or memory has run out.
struct symbols *symbols_new(const struct symbol_search *search, const char **fault);

// Frees its modules too.
void symbols_free(struct symbols *symbols);

// Whether memory has run out, so that names or rules may have been missed.
bool symbols_failed(const struct symbols *symbols);

// Copies the identity. State the kernel before its modules and the vdso are used. Returns NULL when memory
// has run out.
struct module *module_new(struct symbols *symbols, const struct module_identity *identity);

// Says that addresses in the kernel will be looked up. It takes 60 ms to list its symbols, which a thread
// then waits for.
void symbols_expect_kernel(struct symbols *symbols);

// The module's own copy. A change to it counts until the module is first used.
struct module_identity *module_identity(struct module *module);

// Appends the frames at an address, innermost first, so all but the last are inlined; none if it has no name.
void module_look_up(struct module *module, uint64_t address, enum detail detail, struct code_frames *frames);

// The same for a return address, whose frames are those of the call before it.
void module_look_up_return(struct module *module, uint64_t address, enum detail detail,
                           struct code_frames *frames);

// Valid once an address has been looked up.
enum symbol_gap module_gap(const struct module *module);

// Forgets what a JIT's map file held, if the program has added to it since.
void module_refresh(struct module *module);

// Returns how to find the caller of the code at an address (see unwind.h), or NULL. The caller frees it.
struct unwind_rule *module_unwind_rule(struct module *module, uint64_t address);

#endif
