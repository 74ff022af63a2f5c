// A stub in the procedure linkage table has no symbol. It jumps through a slot, and the relocation of that
// slot names the function. Linkers lay stubs out in many ways, so the jump is decoded, not counted.
#include "symbols/elf/functions.h"

#include "base/cursor.h"
#include "base/id_map.h"

struct stub_finder {
    const struct elf_file *file;
    struct symbol_table *functions;
    struct symbol_table *stubs;
    struct dictionary *names;
    struct id_map slots; // from a slot's address to the number of a name
    struct buffer name;
};

static void name_slot(struct stub_finder *finder, uint64_t slot, const char *function) {
    buffer_printf(buffer_clear(&finder->name), "%s@plt", function);
    uint32_t number = dictionary_find_or_add(finder->names, buffer_span(&finder->name), 0);
    if (number != NO_ITEM)
        id_map_insert(&finder->slots, slot, number);
}

static void read_relocations(struct stub_finder *finder, const struct elf_section *section) {
    struct elf_section symbol_section;
    struct elf_symbols symbols;
    bool has_symbols = elf_section_at(finder->file, section->header.sh_link, &symbol_section) &&
                       elf_symbols_open(finder->file, &symbol_section, &symbols);
    Elf_Data *data = elfutils.elf_getdata(section->handle, NULL);
    GElf_Rela relocation;
    for (int i = 0; data && elfutils.gelf_getrela(data, i, &relocation); i++) {
        uint64_t type = GELF_R_TYPE(relocation.r_info);
        GElf_Sym symbol;
        const char *function = NULL;
        // The first kind is for a function of this file that has a version for each processor, like memcpy.
        if (type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE)
            function = elf_function_at(finder->functions, (uint64_t)relocation.r_addend);
        else if (has_symbols &&
                 (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT))
            function = elf_symbol_at(&symbols, GELF_R_SYM(relocation.r_info), &symbol);
        if (function && function[0])
            name_slot(finder, relocation.r_offset, function);
    }
}

// `jmp *slot(%rip)`, perhaps after `endbr64` and with the prefix `bnd`. Returns the slot, or 0.
static uint64_t x86_slot(struct span code, uint64_t address) {
    const char *start = code.at;
    span_skip(&code, "\xf3\x0f\x1e\xfa");
    span_skip(&code, "\xf2");
    if (!span_skip(&code, "\xff\x25"))
        return 0;
    struct cursor operand = cursor_over(code);
    int32_t distance = (int32_t)cursor_little_endian(&operand, 4);
    return address + (uint64_t)((const char *)operand.at - start) + (uint64_t)(int64_t)distance;
}

// `adrp x16, page; ldr x17, [x16, offset]`. Returns the slot, or 0.
static uint64_t arm64_slot(struct span code, uint64_t address) {
    struct cursor words = cursor_over(code);
    uint64_t adrp = cursor_little_endian(&words, 4), ldr = cursor_little_endian(&words, 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return 0;
    uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), sign = 1 << 20;
    uint64_t page = (address & ~UINT64_C(0xfff)) + (((pages ^ sign) - sign) << 12);
    return page + (ldr >> 10 & 0xfff) * 8;
}

static void read_stubs(struct stub_finder *finder, const struct elf_section *section) {
    enum { STUB_BYTES = 16, X86_ALIGNMENT = 8, ARM_ALIGNMENT = 4 };
    bool is_x86 = finder->file->header.e_machine == EM_X86_64;
    struct span code = elf_section_bytes(section);
    for (size_t at = 0; at < code.length; at += is_x86 ? X86_ALIGNMENT : ARM_ALIGNMENT) {
        uint64_t address = section->header.sh_addr + at;
        struct span stub = span_head(span_from(code, at), STUB_BYTES);
        uint64_t slot = is_x86 ? x86_slot(stub, address) : arm64_slot(stub, address);
        const struct id_map_entry *named = slot ? id_map_find(&finder->slots, slot) : NULL;
        if (named) {
            const char *name = dictionary_key(finder->names, (uint32_t)named->value).at;
            symbol_table_add(finder->stubs,
                             (struct symbol){address, address + stub.length, name, .is_unsized = true});
        }
    }
}

static bool holds_stubs(const struct elf_section *section) {
    return span_starts(span_of(section->name), ".plt") || strcmp(section->name, ".iplt") == 0;
}

bool elf_is_in_stub(const struct elf_file *file, uint64_t address) {
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (address - section.header.sh_addr < section.header.sh_size && holds_stubs(&section))
            return true;
    return false;
}

void elf_add_stubs(const struct elf_file *file, struct symbol_table *functions, struct symbol_table *stubs,
                   struct dictionary *names) {
    if (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_AARCH64)
        return;
    struct stub_finder finder = {.file = file, .functions = functions, .stubs = stubs, .names = names};
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (section.header.sh_type == SHT_RELA)
            read_relocations(&finder, &section);
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (holds_stubs(&section))
            read_stubs(&finder, &section);
    stubs->failed |= finder.slots.failed || finder.name.failed || names->failed;
    id_map_destroy(&finder.slots);
    buffer_destroy(&finder.name);
}
