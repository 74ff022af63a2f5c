// The functions in an ELF file's symbol tables, and the stubs through which it calls other libraries.
#ifndef FLAMEC_SYMBOLS_ELF_FUNCTIONS_H
#define FLAMEC_SYMBOLS_ELF_FUNCTIONS_H

#include "base/dictionary.h"
#include "symbols/elf/elf_file.h"
#include "symbols/table.h"

// A section of symbols, with its names.
struct elf_symbols {
    Elf_Data *data;
    struct span names;
};

bool elf_symbols_open(const struct elf_file *file, const struct elf_section *section,
                      struct elf_symbols *symbols);

// Returns the symbol's name, which may be empty, or NULL if there is none with that index.
const char *elf_symbol_at(const struct elf_symbols *symbols, size_t index, GElf_Sym *symbol);

// Adds the functions of ".symtab" or ".dynsym". Their names live as long as the file.
void elf_add_functions(const struct elf_file *file, const char *section_name, struct symbol_table *table);

// Returns the name of the function at an address, or NULL. Of several it is the one that perf chooses.
const char *elf_function_at(struct symbol_table *table, uint64_t address);

// Whether an address is in a section of stubs.
bool elf_is_in_stub(const struct elf_file *file, uint64_t address);

// Adds `malloc@plt` and the like to an empty table, and keeps their names in `names`. `functions` is the
// file's finished table.
void elf_add_stubs(const struct elf_file *file, struct symbol_table *functions, struct symbol_table *stubs,
                   struct dictionary *names);

#endif
