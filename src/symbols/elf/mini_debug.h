// MiniDebugInfo: Fedora and its kin leave a stripped file's symbols in it, as a small ELF file packed with
// xz.
#ifndef FLAMEC_SYMBOLS_ELF_MINI_DEBUG_H
#define FLAMEC_SYMBOLS_ELF_MINI_DEBUG_H

#include "symbols/elf/elf_file.h"

// Returns the file in .gnu_debugdata, or NULL.
struct elf_file *mini_debug_open(struct search *search, const struct elf_file *file);

#endif
