#include "symbols/elf/functions.h"

#include "symbols/demangle.h"

#include <limits.h>

// Linkers fold equal functions into one, which may then have thousands of names.
enum { MOST_ALIASES = 256 };

bool elf_symbols_open(const struct elf_file *file, const struct elf_section *section,
                      struct elf_symbols *symbols) {
    struct elf_section names;
    if (!elf_section_at(file, section->header.sh_link, &names))
        return false;
    *symbols = (struct elf_symbols){elfutils.elf_getdata(section->handle, NULL), elf_section_bytes(&names)};
    // With a NUL at the end, every name has one.
    return symbols->data && symbols->names.length && span_end(symbols->names)[-1] == '\0';
}

const char *elf_symbol_at(const struct elf_symbols *symbols, size_t index, GElf_Sym *symbol) {
    if (index > INT_MAX || !elfutils.gelf_getsym(symbols->data, (int)index, symbol))
        return NULL;
    return symbol->st_name < symbols->names.length ? symbols->names.at + symbol->st_name : "";
}

static bool names_code(const GElf_Sym *symbol, const char *name) {
    if (symbol->st_name == 0 || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
        return false;
    unsigned type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
    if (type != STT_NOTYPE)
        return type == STT_FUNC || type == STT_GNU_IFUNC;
    // Assembly often gives its functions no type. Hidden labels are annobin's notes, and $x and $d mark code
    // and data on ARM.
    return visibility != STV_HIDDEN && visibility != STV_INTERNAL && name[0] != '$';
}

static uint32_t precedence_of(const GElf_Sym *symbol) {
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    return binding == STB_GLOBAL ? 2 : binding == STB_WEAK ? 0 : 1;
}

void elf_add_functions(const struct elf_file *file, const char *section_name, struct symbol_table *table) {
    struct elf_section section, home;
    struct elf_symbols symbols;
    if (!elf_find_section(file, section_name, &section) || !elf_symbols_open(file, &section, &symbols))
        return;
    symbol_table_expect(table, symbols.data->d_size / sizeof(Elf64_Sym));
    GElf_Sym symbol;
    const char *name;
    for (size_t i = 0; (name = elf_symbol_at(&symbols, i, &symbol)); i++) {
        if (!names_code(&symbol, name))
            continue;
        // On 32-bit ARM the lowest bit says that a function is Thumb code.
        uint64_t start = file->header.e_machine == EM_ARM ? symbol.st_value & ~UINT64_C(1) : symbol.st_value;
        struct symbol function = {start, start + symbol.st_size, name, precedence_of(&symbol),
                                  symbol.st_size == 0};
        if (function.is_unsized) {
            if (!elf_section_at(file, symbol.st_shndx, &home) || !(home.header.sh_flags & SHF_EXECINSTR))
                continue;
            function.end = home.header.sh_addr + home.header.sh_size;
        }
        symbol_table_add(table, function);
    }
}

struct plainness {
    size_t underscores, length;
};

static struct plainness plainness_of(const char *symbol, struct buffer *scratch) {
    struct span text = span_of(symbol);
    const char *name = demangle(&text, false, buffer_clear(scratch)) ? buffer_string(scratch) : symbol;
    return (struct plainness){strspn(name, "_"), strlen(name)};
}

// perf's order for names of one binding: the fewest underscores in front, then the longest.
static bool is_at_least_as_plain(struct symbol_table *table, const char *name, const char *other) {
    if (name == other)
        return true;
    struct buffer scratch = {0};
    struct plainness its = plainness_of(name, &scratch), others = plainness_of(other, &scratch);
    table->failed |= scratch.failed;
    buffer_destroy(&scratch);
    return its.underscores != others.underscores ? its.underscores < others.underscores
                                                 : its.length >= others.length;
}

static bool are_aliases(const struct symbol *a, const struct symbol *b) {
    return a->end == b->end && a->precedence == b->precedence;
}

const char *elf_function_at(struct symbol_table *table, uint64_t address) {
    const struct symbol *found = symbol_table_find(table, address);
    if (!found)
        return NULL;
    size_t last = (size_t)(found - table->symbols), first = last;
    while (first > 0 && last - first < MOST_ALIASES && table->symbols[first - 1].start == found->start)
        first--;
    const char *best = found->name;
    for (size_t i = last; i-- > first;)
        if (are_aliases(&table->symbols[i], found) &&
            is_at_least_as_plain(table, table->symbols[i].name, best))
            best = table->symbols[i].name;
    // They all take that name, so that the choice is made only once.
    for (size_t i = first; i <= last; i++)
        if (are_aliases(&table->symbols[i], found))
            table->symbols[i].name = best;
    return best[0] ? best : NULL;
}
