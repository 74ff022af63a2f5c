//     7f4e2c0102a0 1c0 java.lang.String::hashCode     a JIT's map: start, size, name
//     ffffffffc0a01000 t xfs_iget	[xfs]               kallsyms: start, type, name, module
#include "symbols/lists.h"

// kallsyms has no sizes, and the last function before a gap must not claim all of it.
enum { LONGEST_KERNEL_FUNCTION = 1 << 18 };

enum { USUAL_KALLSYMS_LINE = 40 }; // in bytes

static inline bool take_address(struct span *line, uint64_t *address) {
    span_skip(line, "0x");
    uint64_t value = 0;
    size_t length = 0;
    // Digits and letters alternate at random, so this has no branch that tells them apart.
    for (; length < line->length &&
           (is_digit(line->at[length]) | ((unsigned)(line->at[length] | 0x20) - 'a' < 6));
         length++) {
        unsigned code = (unsigned char)line->at[length];
        value = value << 4 | ((code & 0xf) + 9 * (code >> 6));
    }
    *address = value;
    *line = span_from(*line, length);
    return length && span_take(line, is_space).length;
}

// Ends a name within the text with a NUL.
static const char *terminate(struct buffer *text, struct span name) {
    text->data[span_end(name) - text->data] = '\0';
    return name.at;
}

bool jit_map_read(struct jit_map *map, struct search *search, const char *path) {
    if (!symbol_file_read(search, path, &map->text))
        return false;
    struct span unread = buffer_span(&map->text);
    uint64_t start, size;
    for (struct span line; span_next_line(&unread, &line);) {
        if (!take_address(&line, &start) || !take_address(&line, &size))
            continue;
        // A JIT reuses memory, and the map has no times. The code that came last is the best guess.
        symbol_table_add(&map->table, (struct symbol){start, start + size, terminate(&map->text, line),
                                                      .precedence = (uint32_t)map->table.count});
    }
    symbol_table_finish(&map->table);
    if (map->table.failed)
        search->failed = true;
    return true;
}

void jit_map_destroy(struct jit_map *map) {
    buffer_destroy(&map->text);
    symbol_table_destroy(&map->table);
}

static void note_module(struct kallsyms *list, struct span name, uint64_t address) {
    uint32_t index = dictionary_value(&list->module_names, name);
    if (index == NO_ITEM) {
        index = (uint32_t)list->module_names.count;
        list->module_names.failed |= !ARRAY_RESERVE(list->module_starts, list->module_capacity, index + 1);
        if (list->module_names.failed || dictionary_add(&list->module_names, name, index) == NO_ITEM)
            return;
        list->module_starts[index] = address;
    }
    if (address < list->module_starts[index])
        list->module_starts[index] = address;
}

static void add_kernel_symbol(struct kallsyms *list, uint64_t address, char type, struct span line) {
    struct span name = span_cut(&line, '\t'), module = line;
    if (span_is(name, "_etext"))
        list->text_end = address;
    if (span_is(name, "_edata"))
        list->data_end = address;
    bool is_code = type == 't' || type == 'T' || type == 'w' || type == 'W';
    if (!is_code || name.length == 0 || name.at[0] == '$') // $x and $d mark code and data on ARM
        return;
    bool in_module = span_skip(&module, "[") && span_skip_last(&module, "]");
    if (in_module)
        note_module(list, module, address);
    symbol_table_add(in_module ? &list->modules : &list->kernel,
                     (struct symbol){address, address + LONGEST_KERNEL_FUNCTION, terminate(&list->text, name),
                                     .is_unsized = true});
}

bool kallsyms_read(struct kallsyms *list, struct search *search, const char *path) {
    if (!symbol_file_read(search, path, &list->text))
        return false;
    struct span unread = buffer_span(&list->text);
    symbol_table_expect(&list->kernel, unread.length / USUAL_KALLSYMS_LINE);
    uint64_t address;
    for (struct span line; span_next_line(&unread, &line);)
        if (take_address(&line, &address) && address && line.length > 2)
            add_kernel_symbol(list, address, line.at[0], span_from(line, 2));
    list->is_hidden = list->kernel.count == 0;
    symbol_table_finish(&list->kernel);
    symbol_table_finish(&list->modules);
    if (list->kernel.failed || list->modules.failed || list->module_names.failed)
        search->failed = true;
    return true;
}

void kallsyms_destroy(struct kallsyms *list) {
    buffer_destroy(&list->text);
    symbol_table_destroy(&list->kernel);
    symbol_table_destroy(&list->modules);
    dictionary_destroy(&list->module_names);
    free(list->module_starts);
}

uint64_t kallsyms_module_start(const struct kallsyms *list, struct span name) {
    uint32_t index = dictionary_value(&list->module_names, name);
    return index == NO_ITEM ? 0 : list->module_starts[index];
}
