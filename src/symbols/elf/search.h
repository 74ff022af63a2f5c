// Finds the files of a binary: the one that ran, and those with its symbols and debug information.
#ifndef FLAMEC_SYMBOLS_ELF_SEARCH_H
#define FLAMEC_SYMBOLS_ELF_SEARCH_H

#include "symbols/elf/elf_file.h"
#include "symbols/symbols.h"

// Each returns NULL if no file is proven to be the one that was recorded.
struct elf_file *search_code(struct search *search, const struct module_identity *identity,
                             enum symbol_gap *gap);
struct elf_file *search_vmlinux(struct search *search, const struct module_identity *identity);

// With `trusts_own`, the vdso of this process serves even without a build id to compare.
struct elf_file *search_vdso(struct search *search, const struct module_identity *identity, bool trusts_own);

// Returns another file of the same build that passes the test, or NULL. `path` is the one that was recorded.
struct elf_file *search_debug_file(struct search *search, const char *path, const struct elf_file *code,
                                   bool (*is_of_use)(const struct elf_file *file));

// Returns the file into which dwz has moved what several debug files share, or NULL.
struct elf_file *search_shared_debug_file(struct search *search, const char *path, const struct build_id *id);

#endif
