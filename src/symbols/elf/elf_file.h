// One ELF file, and its sections.
#ifndef FLAMEC_SYMBOLS_ELF_ELF_FILE_H
#define FLAMEC_SYMBOLS_ELF_ELF_FILE_H

#include "symbols/elf/elfutils.h"
#include "symbols/files.h"

#include <sys/stat.h>

struct elf_file {
    Elf *elf;
    char *image; // what `elf` reads, if that is memory of ours
    GElf_Ehdr header;
    struct build_id build_id;
    struct stat status;
    uint64_t inode_generation; // 0 if the file system does not tell

    bool has_read_frames;
    Dwarf_CFI *frames;
    Elf *without_sections;
};

struct elf_section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
};

// Returns NULL if there is no such regular file, or if it is not sound ELF; then it sets `is_damaged`. The
// file holds no descriptor, so there may be thousands.
struct elf_file *elf_file_open(struct search *search, const char *path, bool *is_damaged);

// Takes over memory from malloc, also when it returns NULL.
struct elf_file *elf_file_from_image(struct search *search, char *image, size_t size);

void elf_file_close(struct elf_file *file);

// Steps through the sections. Start with a zeroed one.
bool elf_next_section(const struct elf_file *file, struct elf_section *section);

bool elf_section_at(const struct elf_file *file, size_t index, struct elf_section *section);

// Finds a section that has content in this file. A debug file has only the headers of the others.
bool elf_find_section(const struct elf_file *file, const char *name, struct elf_section *section);

bool elf_has_section(const struct elf_file *file, const char *name);

// The same for a section of DWARF, such as "info", which old linkers compress under another name.
bool elf_has_debug_section(const struct elf_file *file, const char *name);

static inline bool elf_has_symbol_table(const struct elf_file *file) {
    return elf_has_section(file, ".symtab");
}

// Empty if it cannot be read.
struct span elf_section_bytes(const struct elf_section *section);

// Returns the call frame information in .eh_frame, which the file owns, or NULL.
Dwarf_CFI *elf_frames(struct elf_file *file);

// Turns an offset into the file into the address that symbols and DWARF use for it.
bool elf_address_at(const struct elf_file *file, uint64_t offset, uint64_t *address);

// The address of the first segment that is loaded.
uint64_t elf_base_address(const struct elf_file *file);

#endif
